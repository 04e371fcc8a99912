/** Plays a replay on a board view: the clock, the timeline and their keys. */

import type { BoardView } from "../../board/view.ts";
import type { Judgement } from "../../engine/judge.ts";
import type { Move } from "../../engine/rules.ts";
import { choice } from "../../panels/choice.ts";
import { el, fill, icon, iconButton, setText } from "../../shell/dom.ts";
import { wantsStillness } from "../../shell/theme.ts";
import { formatTime } from "../../shell/time.ts";
import type { Playback } from "./playback.ts";

const PLAY = "M8 5.5v13l11-6.5z";
const PAUSE = "M7.5 6h2v12h-2zM14.5 6h2v12h-2z";
const AGAIN = "M5 12a7 7 0 107-7 7 7 0 00-5.5 2.7M6 4v4h4";
const BACK = "M17 6.5l-7 5.5 7 5.5M7 6v12";
const FORWARD = "M7 6.5l7 5.5-7 5.5M17 6v12";
const SPEEDS = ["0.5", "1", "2", "4", "8", "16"].map((speed) => [speed, `${speed}×`] as const);
/** A tab that comes back from the background carries on where it was left. */
const LONGEST_FRAME_MS = 250;

export class Transport {
  readonly element: HTMLElement;
  /** Lies over the board. */
  readonly caption = el("div", { class: "replay-caption" });
  private speed = 1;
  private frame: number | null = null;
  private readonly toggle = el("button", { class: "button primary square" });
  private readonly clock = el("span", { class: "figure" });
  private readonly minesLeft = el("span", { class: "badge muted" });
  private readonly moment = el("span", { class: "badge moment" });
  private readonly follow = el("input", { type: "checkbox", checked: true });
  private readonly slider: HTMLInputElement;

  constructor(
    private readonly view: BoardView,
    private readonly playback: Playback,
    private readonly judgement: Judgement,
  ) {
    const { duration } = playback;
    this.slider = el("input", { type: "range", max: duration, "aria-label": "Time in the replay" });
    this.slider.oninput = () => this.jump(this.slider.valueAsNumber);
    this.toggle.onclick = () => this.playOrPause();
    fill(this.caption, this.minesLeft, this.moment);
    this.element = el(
      "div",
      { class: "transport" },
      el("div", { class: "timeline" }, el("div", { class: "marks" }, ...this.marks()), this.slider),
      this.toggle,
      iconButton("Previous move", BACK, () => this.step(-1)),
      iconButton("Next move", FORWARD, () => this.step(1)),
      el("span", { class: "time" }, this.clock, el("span", {}, ` / ${formatTime(duration)}`)),
      el("label", { title: "Turn the board as the player did" }, this.follow, "Follow"),
      choice("Speed", SPEEDS, "1", (speed) => (this.speed = Number(speed))),
    );
    document.addEventListener("keydown", (event) => this.onKey(event));
    this.jump(0);
    if (wantsStillness()) this.pause();
    else this.play();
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

  private onKey(event: KeyboardEvent): void {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target instanceof HTMLSelectElement) return;
    const pressesControl = target instanceof HTMLButtonElement || target === this.follow;
    if (key === "k" || (key === " " && !pressesControl)) this.playOrPause();
    else if (key === "ArrowLeft") this.step(-1);
    else if (key === "ArrowRight") this.step(1);
    else return;
    event.preventDefault();
  }

  private get ended(): boolean {
    return this.playback.ms >= this.playback.duration;
  }

  private playOrPause(): void {
    if (this.frame === null) this.play();
    else this.pause();
  }

  private play(): void {
    if (this.ended) this.jump(0);
    let last = performance.now();
    const tick = () => {
      const now = performance.now();
      this.advance(this.playback.ms + this.speed * Math.min(now - last, LONGEST_FRAME_MS));
      last = now;
      if (this.ended) this.pause();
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

  private step(direction: 1 | -1): void {
    const ms = this.playback.adjacentMove(direction);
    if (direction > 0) this.advance(ms);
    else this.jump(ms);
    this.pause();
  }

  /** Goes forward, animating the moves on the way. */
  private advance(ms: number): void {
    const { moves, opened } = this.playback.seek(ms);
    const made = moves.filter(({ action }) => action !== "look");
    if (made.length > 0) this.view.show(this.playback.field, opened);
    for (const { cell } of made.slice(-3)) this.view.pulse(cell);
    this.followMoves(moves);
    this.showMoment();
  }

  private jump(ms: number): void {
    this.followMoves(this.playback.seek(ms).moves);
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
    const { ms, field, moves, duration } = this.playback;
    this.slider.valueAsNumber = Math.round(ms);
    this.slider.setAttribute("aria-valuetext", formatTime(ms, 0));
    this.slider.style.setProperty("--played", String(ms / (duration || 1)));
    setText(this.clock, formatTime(ms));
    const left = field.state === "won" ? 0 : field.mineCount - field.flags;
    setText(this.minesLeft, field.state === "won" ? "Cleared" : `Mines left: ${left}`);
    const { hardMoments, guesses } = this.judgement;
    const hard = hardMoments.findIndex(({ from, to }) => from <= ms && ms < to);
    const guessed = guesses.some((index) => moves[index].ms <= ms && ms < moves[index].ms + 1500);
    const hardText = hard < 0 ? "" : `Hard moment ${hard + 1} of ${hardMoments.length}`;
    setText(this.moment, guessed ? "That was a guess" : hardText);
    this.moment.classList.toggle("problem", guessed);
  }

  private showToggle(): void {
    const [label, path] =
      this.frame !== null ? ["Pause", PAUSE] : this.ended ? ["Watch again", AGAIN] : ["Play", PLAY];
    this.toggle.title = this.toggle.ariaLabel = label;
    fill(this.toggle, icon(path));
  }
}
