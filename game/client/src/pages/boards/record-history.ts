import { findGame, type Game, SITES } from "../../engine/catalog.ts";
import {
  describeFailure,
  getRecordTimes,
  type LeaderboardKey,
  type Score,
} from "../../network/api.ts";
import { Chart } from "../../panels/chart/chart.ts";
import { formatDate, nameOf } from "../../panels/figures.ts";
import { replayUrl } from "../../panels/links.ts";
import { verifiedName } from "../../panels/people.ts";
import { el, fill, setText } from "../../shell/dom.ts";
import { formatTime } from "../../shell/time.ts";

const TITLE = "How the witnessed record fell";
const LISTED = 8;
const REFRESH_GAP_MS = 3000;

export class RecordHistory {
  private game: Game | undefined;
  private timer: number | undefined;
  private shown = "";
  private readonly chart = new Chart(
    TITLE,
    (score) =>
      `${formatTime(score.value)} by ${verifiedName(score)}, ${formatDate(score.createdAt)}`,
  );
  private readonly list = el("ol");
  private readonly note = el("p", { class: "muted" });
  private readonly play = el("a", { class: "button primary" });
  readonly element = el(
    "section",
    { class: "card records" },
    el("h2", {}, TITLE),
    this.chart.element,
    this.list,
    this.note,
    this.play,
  );

  /** Only our own games are witnessed, so for any other there is nothing to show. */
  show(key: LeaderboardKey | null): void {
    const game = key ? findGame(key.site, key.game) : undefined;
    const before = this.game;
    this.game = game;
    this.element.hidden = !game;
    if (!game || game === before) return;
    this.play.href = `${SITES[game.site].page}?size=${game.size}${game.hard ? "&hard=1" : ""}`;
    setText(this.play, `Play ${nameOf(game)}`);
    this.render([], "Loading…");
    void this.load();
  }

  refresh(): void {
    this.timer ??= window.setTimeout(() => {
      this.timer = undefined;
      void this.load();
    }, REFRESH_GAP_MS);
  }

  private async load(): Promise<void> {
    const { game } = this;
    if (!game) return;
    try {
      const { records } = await getRecordTimes(game.site, game.id);
      const none = "Nobody has posted a witnessed time yet. The first one is the record.";
      if (game === this.game) this.render(records, records.length ? "" : none);
    } catch (error) {
      if (game === this.game) this.render([], describeFailure(error));
    }
  }

  private render(records: readonly Score[], note: string): void {
    const content = JSON.stringify([records, note]);
    if (content === this.shown) return;
    this.shown = content;
    this.chart.show(records, { unit: "ms", higherIsBetter: false });
    setText(this.note, note);
    const items = records.map((score, index) => {
      const gain = index > 0 && `−${formatTime(records[index - 1].value - score.value)}`;
      return el(
        "li",
        {},
        el(
          "a",
          { href: replayUrl(score.uri) },
          el("span", { class: "figure" }, formatTime(score.value)),
          el("span", { class: "gain" }, gain),
          el("span", { class: "clip" }, verifiedName(score)),
          el("span", { class: "muted" }, formatDate(score.createdAt)),
        ),
      );
    });
    fill(this.list, ...items.reverse().slice(0, LISTED));
  }
}
