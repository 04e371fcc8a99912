import type { Board } from "../engine/board.ts";
import { type Game, LONGEST_MS } from "../engine/catalog.ts";
import { Referee, type Ruling } from "../engine/referee.ts";
import { type Action, bbbv, Field, type Move } from "../engine/rules.ts";
import type { Position } from "../engine/solver/certain.ts";
import type { Mesh, Surface } from "../engine/surface.ts";
import type { Clear } from "../network/record.ts";
import { Clock } from "./clock.ts";

/** A board that has been dealt, and where it came from. */
export interface Deal extends Board {
  game: Game;
  seed: string;
  mesh: Mesh;
  first: number;
  /** The witnessed run that dealt it; null for a local board. */
  run: string | null;
  /** From a permalink or a retry, so the player may have seen it before. */
  practice: boolean;
  /** Only for a try: the time of the reviewed position that it plays on from. */
  triedFrom?: number;
  /** Only for a try: the id of the reviewed game. */
  review?: string;
  /** Only for a race, as in its permalink. */
  race?: string;
}

export const isTry = ({ triedFrom }: Pick<Deal, "triedFrom">) => triedFrom !== undefined;

export interface Guess {
  cell: number;
  before: Position;
  /** How many moves came before it. */
  index: number;
}

/** While the board turns, looks are recorded no closer together than this. */
const LOOK_GAP_MS = 250;

/** Tells one game from all others, in any tab. A retry has the same seed, but a later start. */
export const sessionId = (seed: string, startedAt: number) => `${startedAt} ${seed}`;

/** One game, from its first dig: the position, the clock and the record of moves. */
export class Session {
  readonly referee: Referee;
  readonly moves: Move[] = [];
  readonly bbbv: number;
  hinted = false;
  lastGuess: Guess | null = null;
  /** Where the player looks now, if that has not been recorded yet. */
  private unrecordedLook: Move | null = null;
  private lastLookMs = -Infinity;
  private facing = -1;

  constructor(
    readonly deal: Deal,
    readonly surface: Surface,
    readonly clock = new Clock(),
  ) {
    this.referee = new Referee(surface.neighbours, deal.mines);
    this.bbbv = bbbv(surface.neighbours, deal.mines);
  }

  get id(): string {
    return sessionId(this.deal.seed, this.clock.startedAt);
  }

  get field(): Field {
    return this.referee.field;
  }

  get over(): boolean {
    return this.field.state !== "playing";
  }

  get ms(): number {
    return this.over ? this.moves[this.moves.length - 1].ms : this.clock.read();
  }

  /** No guess and no hint, so far. A try begins with its review's proof, and so is never pure. */
  get pure(): boolean {
    return this.referee.guesses === 0 && !this.hinted && !isTry(this.deal);
  }

  /** Whether no win could be posted. The guess that loses a game does not make it practice. */
  get isPractice(): boolean {
    const fatal = this.field.state === "lost" ? 1 : 0;
    return (
      this.deal.practice || this.hinted || this.referee.guesses > fatal || this.ms > LONGEST_MS
    );
  }

  /** A pure clear of a board that the player had not seen. */
  get counts(): boolean {
    return this.field.state === "won" && this.pure && !this.deal.practice;
  }

  /** Digs, flags and chords, whether or not they changed anything. */
  get clicks(): number {
    return this.moves.filter((move) => move.action !== "look").length;
  }

  /** The game as a score is made from it. */
  get clear(): Clear {
    const { game, seed, first, hardTotal, run } = this.deal;
    const { ms, moves, bbbv, clock } = this;
    const { cracked } = this.referee;
    const wonAt = clock.startedAt + ms;
    return { game, seed, first, ms, wonAt, moves, bbbv, cracked, hardTotal, run };
  }

  play(action: Action, cell: number): Ruling {
    const ms = this.moves.length ? this.clock.read() : 0;
    this.recordLook();
    return this.apply({ ms, action, cell });
  }

  /** Notes that a cell now faces the player. */
  look(cell: number): void {
    if (this.over || cell === this.facing) return;
    this.facing = cell;
    const ms = this.clock.read();
    // The look before a pause is where the board came to rest, so it is always kept.
    if (this.unrecordedLook && ms - this.unrecordedLook.ms >= LOOK_GAP_MS) this.recordLook();
    this.unrecordedLook = { ms, action: "look", cell };
    if (ms - this.lastLookMs >= LOOK_GAP_MS) this.recordLook();
  }

  /** Makes a move whose time is known, as when a saved game is played through again. */
  apply(move: Move): Ruling {
    const ruling = this.referee.play(move.action, move.cell);
    if (ruling.before) {
      this.lastGuess = { cell: move.cell, before: ruling.before, index: this.moves.length };
    }
    this.moves.push(move);
    return ruling;
  }

  /** The board as it stood when a guess was made. */
  fieldBefore(guess: Guess): Field {
    const field = new Field(this.surface.neighbours, this.deal.mines);
    for (const { action, cell } of this.moves.slice(0, guess.index)) field.apply(action, cell);
    return field;
  }

  /** The same for a fatal guess, with the mines that it hit but not the cells that a chord opened. */
  fieldAtLoss(guess: Guess): Field {
    const field = this.fieldBefore(guess);
    field.state = "lost";
    field.exploded = this.field.exploded;
    return field;
  }

  private recordLook(): void {
    if (!this.unrecordedLook) return;
    this.moves.push(this.unrecordedLook);
    this.lastLookMs = this.unrecordedLook.ms;
    this.unrecordedLook = null;
  }
}
