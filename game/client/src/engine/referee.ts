import { SAFE } from "./solver/chase.ts";
import { type Action, Field } from "./rules.ts";
import {
  chasePosition,
  HIDDEN,
  type Position,
  searchPosition,
  settledCells,
} from "./solver/certain.ts";
import { LIMITS } from "./solver/graph.ts";
import type { Neighbours } from "./surface.ts";

export interface Ruling {
  /** False for a move whose conditions were not met. */
  changed: boolean;
  opened: readonly number[];
  guess: boolean;
  cracked: boolean;
  /** The solver reached a step limit, so the move is counted as neither guess nor crack. */
  undecided: boolean;
  /** After a guess, fatal or not: the position in which it was made. */
  before: Position | null;
}

/** A field whose every move is judged against what was provable at that moment. */
export class Referee {
  readonly field: Field;
  guesses = 0;
  cracked = 0;
  /** Cells found certainly safe so far. Opening more never makes one uncertain again. */
  private readonly proven: Uint8Array;
  /** What has been worked out about the current position; null until asked for. */
  private chaseFindsSafe: boolean | null = null;
  private searchSteps: number | null = null;
  /** Steps spent on judging moves. Past the limit for one game, no more searches judge one. */
  private gameSteps = 0;

  constructor(neighbours: Neighbours, mines: readonly number[]) {
    this.field = new Field(neighbours, mines);
    this.proven = new Uint8Array(neighbours.length);
  }

  position(): Position {
    const { neighbours, numbers, open, mineCount } = this.field;
    const visible = new Int8Array(numbers).map((number, cell) => (open[cell] ? number : HIDDEN));
    return { neighbours, numbers: visible, mineCount };
  }

  hardMoment(): boolean {
    const { field } = this;
    if (field.state !== "playing" || !field.started || this.chase()) return false;
    this.search();
    return this.proven.some((proven, cell) => proven && !field.open[cell]);
  }

  play(action: Action, cell: number): Ruling {
    const { field } = this;
    const targets = field.targets(action, cell);
    const standing = targets.length > 0 && field.started ? this.judge(targets) : null;
    const guess = standing === "guess";
    const cracked = standing === "certain" && !this.chase();
    const before = guess ? this.position() : null;
    if (guess) this.guesses++;
    if (cracked) this.cracked++;

    const { flags } = field;
    const opened = field.apply(action, cell);
    if (targets.length > 0) this.chaseFindsSafe = this.searchSteps = null;
    const changed = targets.length > 0 || field.flags !== flags;
    return { changed, opened, guess, cracked, undecided: standing === "undecided", before };
  }

  private judge(targets: readonly number[]): "certain" | "guess" | "undecided" {
    if (targets.some((cell) => this.field.mine[cell])) return "guess";
    const proven = () => targets.every((cell) => this.proven[cell]);
    this.chase();
    if (proven()) return "certain";
    if (this.gameSteps > LIMITS.gameSteps) return "undecided";
    const steps = this.search();
    // A search that gave up is charged the most it can have cost, so a game's work stays bounded.
    this.gameSteps += Math.min(steps, LIMITS.positionSteps);
    if (steps === Infinity || this.gameSteps > LIMITS.gameSteps) return "undecided";
    return proven() ? "certain" : "guess";
  }

  /** Whether the single-number rule finds a safe cell. */
  private chase(): boolean {
    if (this.chaseFindsSafe === null) {
      const safe = settledCells(chasePosition(this.position()), SAFE);
      for (const cell of safe) this.proven[cell] = 1;
      this.chaseFindsSafe = safe.length > 0;
    }
    return this.chaseFindsSafe;
  }

  /** Runs the complete search and returns its steps: Infinity if it gave up. */
  private search(): number {
    if (this.searchSteps === null) {
      const found = searchPosition(this.position());
      for (const cell of found?.certain.safe ?? []) this.proven[cell] = 1;
      this.searchSteps = found?.steps ?? Infinity;
    }
    return this.searchSteps;
  }
}
