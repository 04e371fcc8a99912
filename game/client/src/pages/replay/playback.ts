import { Field, type Move } from "../../engine/rules.ts";
import type { Neighbours } from "../../engine/surface.ts";

/** The moves made on the way to a position, from the start if it lay behind, and what they opened. */
export interface Passage {
  moves: readonly Move[];
  opened: number[];
}

/** A replay's position at any moment. */
export class Playback {
  field: Field;
  ms = 0;
  /** How many moves have been made, looks included. */
  played = 0;

  /** `Rules` is the kind of field that the game was played on, such as a daily's. */
  constructor(
    private readonly neighbours: Neighbours,
    private readonly mines: readonly number[],
    readonly moves: readonly Move[],
    private readonly Rules = Field,
  ) {
    this.field = new Rules(neighbours, mines);
  }

  get duration(): number {
    return this.moves[this.moves.length - 1].ms;
  }

  /** Whether every move has been made. Moves that share a moment can be made one at a time. */
  get ended(): boolean {
    return this.played === this.moves.length;
  }

  /** Goes to a moment, and makes every move up to and including it. */
  seek(ms: number): Passage {
    const within = Math.max(0, Math.min(ms, this.duration));
    const passage = this.goTo(this.moves.findLastIndex((move) => move.ms <= within) + 1);
    this.ms = within;
    return passage;
  }

  /** Makes the next dig, flag or chord, or takes back the last. The first dig always stands. */
  step(direction: 1 | -1): Passage {
    const made = this.moves.flatMap(({ action }, index) => (action === "look" ? [] : [index + 1]));
    return this.goTo(
      direction > 0
        ? (made.find((count) => count > this.played) ?? this.moves.length)
        : (made.filter((count) => count <= this.played).at(-2) ?? 1),
    );
  }

  /** Goes to just after this many moves. */
  goTo(count: number): Passage {
    const wanted = Math.max(1, Math.min(count, this.moves.length));
    if (wanted < this.played) {
      this.field = new this.Rules(this.neighbours, this.mines);
      this.played = 0;
    }
    const moves = this.moves.slice(this.played, wanted);
    const opened = moves.flatMap(({ action, cell }) => [...this.field.apply(action, cell)]);
    this.played = wanted;
    this.ms = this.moves[wanted - 1].ms;
    return { moves, opened };
  }
}
