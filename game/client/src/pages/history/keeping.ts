import { button } from "../../panels/buttons.ts";
import { exportOf } from "../../play/history/export.ts";
import { clearHistory, readHistory } from "../../play/history/games.ts";
import { PART_LIMIT } from "../../play/history/keep.ts";
import { el, fill } from "../../shell/dom.ts";

const LIMITS =
  `Your history is in this browser and nowhere else, and takes at most ${(2 * PART_LIMIT) / 1e6} MB. ` +
  "That holds the moves of your last few hundred games, and the figures of about 2,500. The oldest go first.";
/** Long enough for any browser to have begun the download. */
const DOWNLOAD_MS = 60_000;

/** How much is kept, with the buttons that export it and clear it. */
export class Keeping {
  private readonly actions = el("div", { class: "keeping-actions" });
  readonly element = el(
    "section",
    { class: "card" },
    el("h2", {}, "Storage"),
    el("p", { class: "muted" }, LIMITS),
    this.actions,
  );

  constructor(private readonly onCleared: () => void) {
    this.offer();
  }

  private offer(): HTMLElement {
    const clear = button("Clear history", "", () => this.ask());
    fill(this.actions, button("Export as JSON", "", download), clear);
    return clear;
  }

  private ask(): void {
    const question =
      "Clear every game from your history, for good? Your posted scores, best times, unposted times and streak stay.";
    const keep = button("Keep", "", () => this.offer().focus());
    const confirm = button("Clear", "grave", () => {
      clearHistory();
      this.offer();
      this.onCleared();
    });
    fill(this.actions, el("p", { role: "alert" }, question), keep, confirm);
    keep.focus();
  }
}

function download(): void {
  const file = exportOf(readHistory().games);
  const href = URL.createObjectURL(new Blob([JSON.stringify(file)], { type: "application/json" }));
  el("a", { href, download: `orbview-history-${file.exportedAt.slice(0, 10)}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
