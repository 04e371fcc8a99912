import type { Field } from "../engine/rules.ts";

/** What a hint or a loss points out. */
export interface Marks {
  /** Hidden cells that are certainly safe. */
  safe?: readonly number[];
  /** The mines that a proof rests on. */
  mines?: readonly number[];
  /** More cells that are certainly mines, shown with less emphasis. */
  otherMines?: readonly number[];
  /** Open numbers to light up. */
  numbers?: readonly number[];
  /** Safe cells that were dug with nothing to prove it. */
  guessed?: readonly number[];
  ringed?: number;
}

export const Mark = { NONE: 0, SAFE: 1, MINE: 2, OTHER_MINE: 3, LIT: 4, GUESSED: 5 } as const;

/** A pointer resting on a cell. */
export interface Press {
  cell: number;
  /** When a hold began, if one is under way and would do something. */
  holdingSince: number | null;
}

const OPEN_MS = 220;
const FLAG_MS = 170;
const PULSE_MS = 520;
const WIN_MS = 420;

/** Everything that is drawn, and how far each change has got in its animation. */
export class Scene {
  field: Field | null = null;
  readonly marks: Uint8Array;
  ringed = -1;
  hovered = -1;
  press: Press | null = null;
  pulses: { cell: number; at: number }[] = [];
  now = 0;
  private readonly changedAt: Float64Array;
  private readonly wasFlagged: Uint8Array;
  private animatedUntil = 0;

  constructor(cells: number) {
    this.marks = new Uint8Array(cells);
    this.wasFlagged = new Uint8Array(cells);
    this.changedAt = new Float64Array(cells).fill(-Infinity);
  }

  get animating(): boolean {
    return this.now < this.animatedUntil || Boolean(this.press?.holdingSince);
  }

  /** Shows a position at once. */
  jumpTo(field: Field | null): void {
    this.field = field;
    this.changedAt.fill(-Infinity);
    if (field) this.wasFlagged.set(field.flagged);
  }

  /** Shows a position one move on; `delayOf` staggers the cells into a ripple. */
  moveTo(field: Field, opened: readonly number[], delayOf: (cell: number) => number): void {
    this.field = field;
    const now = performance.now();
    const start = (cell: number, delay: number) => {
      this.changedAt[cell] = now + delay;
      this.animatedUntil = Math.max(this.animatedUntil, now + delay + WIN_MS);
    };
    field.flagged.forEach((flag, cell) => {
      if (flag && !this.wasFlagged[cell]) start(cell, 0);
      else if (field.state === "won" && field.mine[cell]) start(cell, 2 * delayOf(cell));
    });
    this.wasFlagged.set(field.flagged);
    for (const cell of opened) start(cell, delayOf(cell));
  }

  mark({
    safe = [],
    mines = [],
    otherMines = [],
    numbers = [],
    guessed = [],
    ringed = -1,
  }: Marks): void {
    this.marks.fill(Mark.NONE);
    for (const cell of safe) this.marks[cell] = Mark.SAFE;
    for (const cell of otherMines) this.marks[cell] = Mark.OTHER_MINE;
    for (const cell of mines) this.marks[cell] = Mark.MINE;
    for (const cell of numbers) this.marks[cell] = Mark.LIT;
    for (const cell of guessed) this.marks[cell] = Mark.GUESSED;
    this.ringed = ringed;
  }

  pulse(cell: number): void {
    const at = performance.now();
    this.pulses = [...this.pulses.filter((pulse) => at - pulse.at < PULSE_MS), { cell, at }];
    this.animatedUntil = Math.max(this.animatedUntil, at + PULSE_MS);
  }

  // Each of these runs from 0 or less, before the change, to 1 or more once it is over.

  opening(cell: number): number {
    return (this.now - this.changedAt[cell]) / OPEN_MS;
  }

  flagging(cell: number): number {
    return (this.now - this.changedAt[cell]) / FLAG_MS;
  }

  celebrating(cell: number): number {
    return (this.now - this.changedAt[cell]) / WIN_MS;
  }

  pulsing(at: number): number {
    return (this.now - at) / PULSE_MS;
  }
}
