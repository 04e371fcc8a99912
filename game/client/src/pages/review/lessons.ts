import type { BoardView } from "../../board/view.ts";
import { button } from "../../panels/buttons.ts";
import { definedWord } from "../../panels/glossary.ts";
import { litCells, OUT_OF_SIGHT } from "../../play/explanation.ts";
import type { Moment } from "../../play/history/moments.ts";
import { recall, remember } from "../../shell/address.ts";
import { el, fill, setText } from "../../shell/dom.ts";
import { Playback } from "../replay/playback.ts";
import { showPlayback } from "../replay/stage.ts";
import type { Transport } from "../replay/transport.ts";
import { fieldClassOf, lessonOf, type Reviewed } from "./reviewed.ts";
import { tryAgain } from "./try-again.ts";
import { lengthOf, MOMENT_NAMES, PATTERNS, storyOf } from "./words.ts";

const CHOOSE = "Choose a moment to see what was provable then.";
const NONE = "This game has no stall and no guess to look at.";
const NOT_SAVED = "Storage is blocked or full, so the position cannot be set up.";

/** The replay, and a button for each of its moments, which shows what was provable then. */
export class Lessons {
  readonly element = el("section", { class: "lessons", "aria-label": "Moments" });
  readonly watchButton = button("Watch from the start", "", () => this.watch());
  private readonly lesson = el("div", { class: "lesson", "aria-live": "polite" });
  private readonly buttons: HTMLElement[];
  private readonly playback: Playback;
  private readonly view: BoardView;
  private readonly transport: Transport;
  private shown: Moment | undefined;

  constructor(
    stage: HTMLElement,
    private readonly reviewed: Reviewed,
  ) {
    const { summary, surface, mines, moves, judgement, moments } = reviewed;
    this.playback = new Playback(surface.neighbours, mines, moves, fieldClassOf(summary));
    const viewer = showPlayback(stage, surface, this.playback, judgement, () => this.leave());
    [this.view, this.transport] = [viewer.view, viewer.transport];
    this.buttons = moments.map((moment) =>
      el(
        "button",
        { class: `moment-button ${moment.kind}`, onclick: () => this.choose(moment) },
        el("span", { class: "label" }, MOMENT_NAMES[moment.kind]),
        " ",
        el("span", { class: "figure" }, lengthOf(moment, moves)),
      ),
    );
    fill(this.element, el("div", { class: "moment-buttons" }, ...this.buttons), this.lesson);

    // Back and a reload return to the moment, or to where the replay had got to.
    const moment = moments.find((_, index) => String(index) === (recall("moment") ?? "0"));
    if (moment) this.show(moment);
    else this.select(undefined);
  }

  private choose(moment: Moment): void {
    this.show(moment);
    this.view.canvas.scrollIntoView({ block: "nearest" });
  }

  private show(moment: Moment): void {
    const { view, reviewed } = this;
    this.transport.stopAfter(moment.played, moment.at);
    const { field, marks, sentence, pattern, hard } = lessonOf(reviewed, moment);
    const { cell } = reviewed.moves[moment.next];
    const centre = marks.ringed ?? cell;
    // A guess stays in sight beside what was safe instead, if the board is small enough for both.
    const both = view.planFraming(centre, [centre, cell, ...litCells(marks)]);
    const { zoom, unseen } =
      moment.kind !== "stall" && both.unseen === 0
        ? both
        : view.planFraming(centre, [centre, ...litCells(marks)]);
    view.show(field);
    view.mark(marks);
    view.lookWider(centre, zoom);
    if (moment.kind !== "stall") view.pulse(cell);

    this.select(moment);
    const problem = el("p", { class: "problem" });
    const again = () => {
      const address = tryAgain(reviewed, moment);
      if (address) location.assign(address);
      else setText(problem, NOT_SAVED);
    };
    const isDaily = reviewed.summary.kind === "daily";
    fill(
      this.lesson,
      el(
        "p",
        { class: "story" },
        el("b", {}, storyOf(moment, reviewed)),
        hard && el("span", { class: "badge hard" }, "Hard moment"),
        pattern && el("span", { class: "badge pattern" }, definedWord(pattern, PATTERNS[pattern])),
      ),
      el("p", {}, unseen > 0 ? sentence + OUT_OF_SIGHT : sentence),
      button("Try this position again", "primary", again),
      el(
        "small",
        { class: "muted" },
        "It is practice, with hints, and cannot be posted.",
        isDaily && " A mine ends it, and one that you had hit is only a flag.",
      ),
      problem,
    );
  }

  /** Takes the lesson off the board, once the replay has moved away from it. */
  private leave(): void {
    if (!this.shown) return;
    this.view.mark({});
    this.view.restoreZoom();
    this.view.show(this.playback.field);
    this.select(undefined);
  }

  private select(moment: Moment | undefined): void {
    const { moments } = this.reviewed;
    this.shown = moment;
    this.buttons.forEach((each, index) => (each.ariaPressed = String(moments[index] === moment)));
    remember("moment", moment ? String(moments.indexOf(moment)) : "");
    if (!moment) fill(this.lesson, el("p", { class: "muted" }, moments.length ? CHOOSE : NONE));
  }

  private watch(): void {
    this.transport.stopAfter(1, 0);
    this.transport.playOrPause();
    this.view.canvas.scrollIntoView({ block: "nearest" });
  }
}
