/** A score's replay, in the public viewer's own parts. The evidence does not wait for it. */

import { retryButton } from "../../panels/notice.ts";
import { type Child, el, fill } from "../../shell/dom.ts";
import { canReload } from "../../shell/missing-code.ts";
import { recordingOf } from "../replay/recording.ts";
import { showStage } from "../replay/stage.ts";

type Published = Parameters<typeof recordingOf>[0];

export async function showReplay(
  score: Published,
  host: HTMLElement,
  rhythm: HTMLElement,
): Promise<void> {
  const note = (text: string, action?: Child) =>
    fill(host, el("div", { class: "card stack" }, el("p", { role: "status" }, text), action));
  note("Loading the replay…");
  let recording;
  try {
    recording = await recordingOf(score);
  } catch {
    // A browser remembers a script that failed to load, so only a new page can try again.
    const again = retryButton(async () => {
      if (await canReload()) location.reload();
    });
    note("The replay could not be loaded.", again);
    return;
  }
  if (!recording) {
    note("There is nothing to watch: it names no board that this server can make.");
    return;
  }
  const stage = el("div");
  fill(host, stage);
  showStage(stage, recording, (card) => fill(rhythm, card));
}
