import { Field, type Move } from "../../engine/rules.ts";
import type { Neighbours } from "../../engine/surface.ts";

/** A replay's position at any moment. */
export class Playback {
  field: Field;
  ms = 0;
  private played = 0;

  constructor(
    private readonly neighbours: Neighbours,
    private readonly mines: readonly number[],
    readonly moves: readonly Move[],
  ) {
    this.field = new Field(neighbours, mines);
  }

  get duration(): number {
    return this.moves[this.moves.length - 1].ms;
  }

  /** Goes to a moment. Returns the moves made on the way, from the start if it lies behind. */
  seek(ms: number): { moves: readonly Move[]; opened: number[] } {
    this.ms = Math.max(0, Math.min(ms, this.duration));
    if (this.played > 0 && this.moves[this.played - 1].ms > this.ms) {
      this.field = new Field(this.neighbours, this.mines);
      this.played = 0;
    }
    const from = this.played;
    const opened = [];
    while (this.played < this.moves.length && this.moves[this.played].ms <= this.ms) {
      const { action, cell } = this.moves[this.played++];
      opened.push(...this.field.apply(action, cell));
    }
    return { moves: this.moves.slice(from, this.played), opened };
  }

  /** When the next dig, flag or chord comes, or the last one came; else the end or the start. */
  adjacentMove(direction: 1 | -1): number {
    const times = this.moves.filter(({ action }) => action !== "look").map(({ ms }) => ms);
    return direction > 0
      ? (times.find((ms) => ms > this.ms) ?? this.duration)
      : (times.findLast((ms) => ms < this.ms) ?? 0);
  }
}
