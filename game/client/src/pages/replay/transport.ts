/** Plays a replay on a board view: the clock, the timeline and their buttons. */

import type { BoardView } from "../../board/view.ts";
import { DailyField } from "../../engine/daily/rules.ts";
import type { Judgement } from "../../engine/judge.ts";
import type { Move } from "../../engine/rules.ts";
import { choice } from "../../panels/choice.ts";
import { penalty } from "../../panels/guesses.ts";
import { el, fill, icon, iconButton, setText } from "../../shell/dom.ts";
import { wantsStillness } from "../../shell/theme.ts";
import { formatTime } from "../../shell/time.ts";
import { Bookmark, type Position, SPEEDS } from "./bookmark.ts";
import type { Passage, Playback } from "./playback.ts";
import { rhythmCard, rhythmStrip } from "./rhythm-view.ts";
import { rhythmOf } from "./rhythm.ts";

const PLAY = "M8 5.5v13l11-6.5z";
const PAUSE = "M7.5 6h2v12h-2zM14.5 6h2v12h-2z";
const AGAIN = "M5 12a7 7 0 107-7 7 7 0 00-5.5 2.7M6 4v4h4";
const BACK = "M17 6.5l-7 5.5 7 5.5M7 6v12";
const FORWARD = "M7 6.5l7 5.5-7 5.5M17 6v12";
/** A tab that comes back from the background carries on where it was left. */
const LONGEST_FRAME_MS = 250;

export class Transport {
  readonly element: HTMLElement;
  /** Lies over the board. */
  readonly caption = el("div", { class: "replay-caption" });
  /** The facts of the pacing, for the page to place beside the board. */
  readonly rhythm: HTMLElement | null;
  private speed: number;
  private held = false;
  private readonly bookmark = new Bookmark();
  private frame: number | null = null;
  private readonly toggle = el("button", { class: "button primary square" });
  private readonly clock = el("span", { class: "figure" });
  private readonly count = el("span", { class: "move-count" });
  private readonly minesLeft = el("span", { class: "badge muted" });
  private readonly moment = el("span", { class: "badge moment" });
  private readonly follow = el("input", { type: "checkbox", checked: true });
  private readonly slider: HTMLInputElement;

  constructor(
    private readonly view: BoardView,
    private readonly playback: Playback,
    private readonly judgement: Judgement,
    private readonly onMoment: () => void,
  ) {
    const { duration } = playback;
    const { t, move, speed } = this.bookmark.read();
    this.speed = speed;
    const speeds = SPEEDS.map((each) => [String(each), `${each}×`] as const);
    this.slider = el("input", { type: "range", max: duration, "aria-label": "Time in the replay" });
    this.slider.oninput = () => this.scrub(this.slider.valueAsNumber);
    this.slider.onpointerdown = ({ button }) => {
      if (button === 0) this.hold();
    };
    this.toggle.onclick = () => this.playOrPause();
    fill(this.caption, this.minesLeft, this.moment);
    const rhythm = rhythmOf(playback.moves);
    this.rhythm = rhythmCard(rhythm, judgement, (ms) => this.showAt(ms));
    const marks = el("div", { class: "marks" }, ...this.marks());
    this.element = el(
      "div",
      { class: "transport" },
      el("div", { class: "timeline" }, rhythmStrip(rhythm, duration), marks, this.slider),
      this.toggle,
      iconButton("Previous move", BACK, () => this.step(-1)),
      iconButton("Next move", FORWARD, () => this.step(1)),
      el("span", { class: "time" }, this.clock, el("span", {}, ` / ${formatTime(duration)}`)),
      this.count,
      el("label", { title: "Turn the board as the player did" }, this.follow, "Follow"),
      choice("Speed", speeds, String(speed), (chosen) => {
        this.speed = Number(chosen);
        this.bookmark.note(this.position, this.frame === null);
      }),
    );
    this.jump(move || t === undefined ? playback.goTo(move ?? 1) : playback.seek(t));
    if (t === undefined && !wantsStillness()) this.play();
  }

  private marks(): HTMLElement[] {
    const { moves, duration } = this.playback;
    const mark = (kind: string, from: number, to: number) => {
      const element = el("i", { class: kind });
      element.style.left = `${(100 * from) / (duration || 1)}%`;
      element.style.width = `${(100 * (to - from)) / (duration || 1)}%`;
      return element;
    };
    return [
      ...this.judgement.hardMoments.map(({ from, to }) => mark("hard", from, to)),
      ...this.judgement.guesses.map((index) => mark("guess", moves[index].ms, moves[index].ms)),
    ];
  }

  /** Holds the clock, without pausing, for as long as a pointer holds the slider. */
  private hold(): void {
    this.held = true;
    const released = new AbortController();
    const release = () => {
      this.held = false;
      released.abort();
    };
    for (const type of ["pointerup", "touchend", "touchcancel", "blur"]) {
      addEventListener(type, release, { signal: released.signal });
    }
  }

  playOrPause(): void {
    if (this.frame === null) {
      this.play();
      return;
    }
    this.pause();
    this.bookmark.note(this.position, true);
  }

  step(direction: 1 | -1): void {
    this.pause();
    const passage = this.playback.step(direction);
    if (direction > 0) this.advance(passage);
    else this.jump(passage);
    this.bookmark.note(this.position, true);
  }

  /** Stops after this many moves, with the clock at `ms`, which must not be past the next. */
  stopAfter(count: number, ms: number): void {
    this.pause();
    const passage = this.playback.goTo(count);
    this.playback.ms = ms;
    this.jump(passage);
    this.bookmark.note(this.position, false);
  }

  private showAt(ms: number): void {
    this.pause();
    this.scrub(ms);
    this.view.canvas.scrollIntoView({ block: "nearest" });
  }

  private scrub(ms: number): void {
    this.jump(this.playback.seek(ms));
    this.bookmark.note(this.position, this.frame === null);
  }

  private get position(): Position {
    const { ms, played, moves } = this.playback;
    const isAmidMoment = played < moves.length && moves[played].ms <= ms;
    return { t: Math.floor(ms), move: isAmidMoment ? played : undefined, speed: this.speed };
  }

  private play(): void {
    if (this.playback.ended) this.jump(this.playback.goTo(1));
    let last = performance.now();
    const tick = () => {
      const now = performance.now();
      const passed = this.speed * Math.min(now - last, LONGEST_FRAME_MS);
      last = now;
      if (!this.held) {
        this.advance(this.playback.seek(this.playback.ms + passed));
        this.bookmark.note(this.position, false);
      }
      if (this.playback.ended && !this.held) this.pause();
      else this.frame = requestAnimationFrame(tick);
    };
    this.frame = requestAnimationFrame(tick);
    this.showToggle();
  }

  private pause(): void {
    if (this.frame !== null) cancelAnimationFrame(this.frame);
    this.frame = null;
    this.showToggle();
  }

  /** Shows a way forward, animating its moves. */
  private advance({ moves, opened }: Passage): void {
    const made = moves.filter(({ action }) => action !== "look");
    if (made.length > 0) this.view.show(this.playback.field, opened);
    for (const { cell } of made.slice(-3)) this.view.pulse(cell);
    this.followMoves(moves);
    this.showMoment();
    if (this.frame === null) this.showToggle();
  }

  private jump({ moves }: Passage): void {
    this.followMoves(moves);
    this.view.show(this.playback.field);
    this.showMoment();
    this.showToggle();
  }

  /** Turns as the player did, and further if a move would be out of sight on this screen. */
  private followMoves(moves: readonly Move[]): void {
    if (!this.follow.checked) return;
    const last = moves.at(-1);
    if (!last) return;
    if (last.action === "look" || last.ms === 0) this.view.lookAt(last.cell);
    else this.view.reveal(last.cell);
  }

  private showMoment(): void {
    const { ms, field, moves, played, duration } = this.playback;
    this.slider.valueAsNumber = Math.round(ms);
    this.slider.setAttribute("aria-valuetext", formatTime(ms, 0));
    this.slider.style.setProperty("--played", String(ms / (duration || 1)));
    setText(this.clock, formatTime(ms));
    const made = (count: number) =>
      moves.slice(0, count).filter(({ action }) => action !== "look").length;
    setText(this.count, `Move ${made(played)} of ${made(moves.length)}`);
    const left = field.state === "won" ? 0 : field.mineCount - field.flags;
    const { hardMoments, guesses } = this.judgement;
    const charged = field instanceof DailyField && guesses.filter((index) => index < played).length;
    const state = field.state === "won" ? "Cleared" : `Mines left: ${left}`;
    setText(this.minesLeft, charged ? `${state} · ${penalty(charged)}` : state);
    const hard = hardMoments.findIndex(({ from, to }) => from <= ms && ms < to);
    const guessed = guesses.some((index) => index < played && ms < moves[index].ms + 1500);
    const hardText = hard < 0 ? "" : `Hard moment ${hard + 1} of ${hardMoments.length}`;
    const guessText = charged ? `A guess: ${penalty(1)}` : "That was a guess";
    setText(this.moment, guessed ? guessText : hardText);
    this.moment.classList.toggle("problem", guessed);
    this.onMoment();
  }

  private showToggle(): void {
    const [label, path] =
      this.frame !== null
        ? ["Pause", PAUSE]
        : this.playback.ended
          ? ["Watch again", AGAIN]
          : ["Play", PLAY];
    this.toggle.title = this.toggle.ariaLabel = label;
    fill(this.toggle, icon(path));
  }
}
