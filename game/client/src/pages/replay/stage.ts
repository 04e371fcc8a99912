import { Cabinet } from "../../board/solids/cabinet.ts";
import { BoardView } from "../../board/view.ts";
import { dateOfSeed } from "../../engine/daily/calendar.ts";
import { DailyField } from "../../engine/daily/rules.ts";
import type { Judgement } from "../../engine/judge.ts";
import { Field } from "../../engine/rules.ts";
import type { Surface } from "../../engine/surface.ts";
import { el } from "../../shell/dom.ts";
import { unlessSpoiling } from "./daily/spoiler.ts";
import { listenToKeys } from "./keys.ts";
import { Playback } from "./playback.ts";
import type { Recording } from "./recording.ts";
import "./replay.css";
import { Transport } from "./transport.ts";

/**
 * Shows a recording in `stage`, which must be in the page already, since the board measures it.
 * The card about the game's rhythm, if it has one, goes to `place`.
 */
export function showStage(
  stage: HTMLElement,
  recording: Recording,
  place: (rhythm: HTMLElement) => void,
): void {
  unlessSpoiling(dateOfSeed(recording.seed), stage, () => {
    const rhythm = showRecording(stage, recording);
    if (rhythm) place(rhythm);
  });
}

function showRecording(
  stage: HTMLElement,
  { surface, mines, first, replay, daily }: Recording,
): HTMLElement | null {
  if (typeof replay === "string") {
    const { view } = showBoard(stage, surface);
    const field = new Field(surface.neighbours, mines);
    field.apply("dig", first);
    view.show(field);
    view.lookAt(first);
    stage.append(el("p", { class: "transport muted" }, `${replay} This is how its board began.`));
    return null;
  }
  const playback = new Playback(
    surface.neighbours,
    mines,
    replay.moves,
    daily ? DailyField : Field,
  );
  return showPlayback(stage, surface, playback, replay.judgement).transport.rhythm;
}

/** The same for any game's moves. `onMoment` is called whenever the replay has moved. */
export function showPlayback(
  stage: HTMLElement,
  surface: Surface,
  playback: Playback,
  judgement: Judgement,
  onMoment?: () => void,
): { view: BoardView; transport: Transport } {
  const { view, opening } = showBoard(stage, surface);
  const cabinet = new Cabinet(view.canvas, opening, false);
  const transport = new Transport(view, playback, judgement, () => {
    cabinet.follow({ surface, field: playback.field });
    onMoment?.();
  });
  stage.append(transport.caption, transport.element);
  listenToKeys(transport);
  return { view, transport };
}

function showBoard(stage: HTMLElement, surface: Surface) {
  const opening = el("div", { class: "opening" });
  stage.classList.add("replay-stage");
  stage.append(opening);
  const view = new BoardView(stage, opening);
  view.setSurface(surface);
  view.reticle = false;
  return { view, opening };
}
