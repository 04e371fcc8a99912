import { el, iconButton, setText } from "../../../shell/dom.ts";
import { ICONS } from "../icons.ts";

/** Cut and never rounded up, so that 100% is a cleared board. */
export const percent = (share: number) => `${Math.floor(100 * share)}%`;

class Lane {
  readonly element: HTMLElement;
  private readonly bar = el("span", { class: "bar", "aria-hidden": "true" });
  private readonly figure = el("span", { class: "figure" });

  constructor(kind: string, name: string) {
    const label = el("span", { class: "label" }, name);
    this.element = el("p", { class: `lane ${kind}` }, label, " ", this.bar, this.figure);
  }

  show(share: number | undefined): void {
    this.bar.style.setProperty("--share", String(share ?? 0));
    setText(this.figure, share === undefined ? "no replay" : percent(share));
  }
}

/** The player's progress above the ghost's. A screen reader hears each quarter of the ghost's. */
export class Track {
  readonly element: HTMLElement;
  private readonly own = new Lane("own", "You");
  private readonly ghost = new Lane("ghost", "Ghost");
  private readonly retry: HTMLElement;
  private readonly spoken = el("p", { class: "visually-hidden", role: "status" });
  private quartersTold = 0;

  constructor(onRetry: () => void) {
    this.retry = iconButton("Start the race again", ICONS.again, onRetry);
    const lanes = el("div", { class: "lanes" }, this.own.element, this.ghost.element);
    this.element = el("div", { class: "track", hidden: true }, lanes, this.retry, this.spoken);
  }

  reset(): void {
    this.quartersTold = 0;
    setText(this.spoken, "");
  }

  /** `ghost` is undefined on the way, if only its time is known. */
  show(own: number, ghost: number | undefined, playing: boolean): void {
    this.own.show(own);
    this.ghost.show(ghost);
    // Offered only once the race cannot be won, so that no slip of a finger ends one that can.
    this.retry.hidden = !playing || ghost !== 1;
    const quarters = Math.floor(4 * (ghost ?? 0));
    if (!playing || !ghost || quarters <= this.quartersTold) return;
    this.quartersTold = quarters;
    const news = ghost === 1 ? "has finished" : `is at ${percent(ghost)}`;
    setText(this.spoken, `The ghost ${news}. You are at ${percent(own)}.`);
  }
}
