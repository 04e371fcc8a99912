/** "Show me why": a few numbers that prove a cell safe, and the sentence that goes with them. */

import { Chase, MINE, SAFE } from "./solver/chase.ts";
import { Undecided } from "./errors.ts";
import { solveExactly } from "./solver/exact.ts";
import {
  certainCells,
  chasePosition,
  HIDDEN,
  type Position,
  settledCells,
} from "./solver/certain.ts";

export interface Proof {
  /**
   * `single`: one number is filled by mines that the others plainly show. `pair`: two numbers
   * share cells. `chain`: three or more work together. `count`: the mine count is needed.
   */
  kind: "single" | "pair" | "chain" | "count";
  /** The cell proved safe. */
  cell: number;
  /** The open cells to light up. None of them can be left out. */
  numbers: readonly number[];
  /** Mines that those numbers force; for `count`, all that the single-number rule finds. */
  mines: readonly number[];
  usesMineCount: boolean;
}

/** How many safe cells are tried for a short proof when no two numbers give one. */
const CANDIDATES = 16;

/**
 * The shortest proof found for any safe cell, ties going to the cell closest to `near`.
 * With `only`, for one of those cells. Null when none is certain or the position is undecided.
 */
export function prove(position: Position, near = 0, only?: readonly number[]): Proof | null {
  const chase = chasePosition(position);
  const safe = new Set(certainCells(position)?.safe ?? settledCells(chase, SAFE));
  const candidates = nearestFirst(position, near).filter(
    (cell) => safe.has(cell) && (only?.includes(cell) ?? true),
  );
  if (candidates.length === 0) return null;
  for (const cell of candidates) {
    const proof = proveByTwo(position, cell);
    if (proof) return proof;
  }

  const trial = new Trial(position);
  const byNumbers = trial.forced([...position.numbers.keys()]).safe;
  const proofs = candidates
    .filter((cell) => byNumbers.includes(cell))
    .slice(0, CANDIDATES)
    .map((cell) => proveByNumbers(trial, cell));
  if (proofs.length === 0) return proveByCount(position, chase, candidates[0]);
  return proofs.reduce((best, proof) =>
    proof.numbers.length < best.numbers.length ? proof : best,
  );
}

const hiddenAround = ({ neighbours, numbers }: Position, cell: number) =>
  neighbours[cell].filter((other) => numbers[other] === HIDDEN);

const openAround = ({ neighbours, numbers }: Position, cell: number) =>
  neighbours[cell].filter((other) => numbers[other] !== HIDDEN);

/** Everything reachable from `start`, nearest first. */
function spread(start: readonly number[], next: (cell: number) => readonly number[]): number[] {
  const reached = new Set(start);
  for (const cell of reached) for (const other of next(cell)) reached.add(other);
  return [...reached];
}

/** Every cell of the board, by its distance from `start`. */
export const nearestFirst = ({ neighbours }: Position, start: number) =>
  spread([start], (cell) => neighbours[cell]);

/** One number must put so many mines in the cells it shares with another that this one is full. */
function proveByTwo(position: Position, cell: number): Proof | null {
  const { numbers } = position;
  let pair: Proof | null = null;
  for (const filled of openAround(position, cell)) {
    const own = hiddenAround(position, filled);
    for (const filler of new Set(own.flatMap((hidden) => openAround(position, hidden)))) {
      const theirs = hiddenAround(position, filler);
      const outside = theirs.filter((hidden) => !own.includes(hidden));
      if (theirs.includes(cell) || numbers[filler] - outside.length !== numbers[filled]) continue;
      const proof = { cell, numbers: [filled, filler], usesMineCount: false };
      if (theirs.length === numbers[filler]) return { ...proof, kind: "single", mines: theirs };
      pair ??= { ...proof, kind: "pair", mines: outside };
    }
  }
  return pair;
}

function proveByNumbers(trial: Trial, cell: number): Proof {
  const { position } = trial;
  const linked = spread(openAround(position, cell), (number) =>
    hiddenAround(position, number).flatMap((hidden) => openAround(position, hidden)),
  );
  const numbers = trial.pare(linked, cell);
  const { mines } = trial.forced(numbers);
  // Only mines that a daily has shown can fill a number with no help from another.
  if (numbers.length === 1) return { kind: "single", cell, numbers, mines, usesMineCount: false };

  const shownPlainly = (hidden: number) =>
    openAround(position, hidden).some(
      (number) =>
        numbers.includes(number) &&
        hiddenAround(position, number).length === position.numbers[number],
    );
  const filled = numbers.find((number) => {
    const own = hiddenAround(position, number);
    return own.includes(cell) && own.filter(shownPlainly).length === position.numbers[number];
  });
  if (filled === undefined) return { kind: "chain", cell, numbers, mines, usesMineCount: false };
  const filledFirst = [filled, ...numbers.filter((number) => number !== filled)];
  return { kind: "single", cell, numbers: filledFirst, mines, usesMineCount: false };
}

function proveByCount(position: Position, chase: Chase, cell: number): Proof {
  const mines = settledCells(chase, MINE);
  const live = nearestFirst(position, cell).filter(
    (other) => chase.shown[other] && chase.loose[other] > 0,
  );
  const numbers = new Trial(position, mines).pare(live, cell);
  return { kind: "count", cell, numbers, mines, usesMineCount: true };
}

/** Asks what a position forces when only some of its numbers may be read. */
class Trial {
  private readonly chase: Chase;

  /** With `granted`, those mines and the mine count may be used too. */
  constructor(
    readonly position: Position,
    private readonly granted?: readonly number[],
  ) {
    this.chase = new Chase(position.neighbours);
  }

  /** A subset of `numbers` that proves `cell`, and would not with any one left out. Earlier ones are preferred. */
  pare(numbers: readonly number[], cell: number): number[] {
    const proves = (some: readonly number[]) => this.forced(some).safe.includes(cell);
    let enough = 4;
    while (enough < numbers.length && !proves(numbers.slice(0, enough))) enough *= 2;
    let kept = numbers.slice(0, enough);
    for (const number of [...kept].reverse()) {
      const rest = kept.filter((other) => other !== number);
      if (proves(rest)) kept = rest;
    }
    return kept;
  }

  forced(readable: readonly number[]): { safe: number[]; mines: number[] } {
    const { chase, granted } = this;
    const { numbers, mineCount, knownMines } = this.position;
    chase.forget();
    for (let cell = 0; cell < numbers.length; cell++) {
      if (numbers[cell] !== HIDDEN) chase.settle(cell, SAFE);
    }
    for (const cell of granted ?? knownMines ?? []) chase.settle(cell, MINE);
    for (const cell of readable) if (numbers[cell] !== HIDDEN) chase.show(cell, numbers[cell]);
    chase.run();

    const safe = settledCells(chase, SAFE).filter((cell) => numbers[cell] === HIDDEN);
    const mines = settledCells(chase, MINE);
    try {
      const deeper = solveExactly(chase, granted ? mineCount : null);
      return { safe: [...safe, ...deeper.safe], mines: [...mines, ...deeper.mines] };
    } catch (error) {
      if (error instanceof Undecided) return { safe, mines };
      throw error;
    }
  }
}

const mineOrMines = (count: number) => `${count} ${count === 1 ? "mine" : "mines"}`;

/** The proof in a sentence, for a board that lights its numbers, marks its mines, rings its cell. */
export function explain(position: Position, proof: Proof): string {
  const [filled, filler] = proof.numbers.map((cell) => position.numbers[cell]);
  const full = `the ${filled} beside the ringed cell`;
  switch (proof.kind) {
    case "single": {
      if (proof.numbers.length === 1) {
        return `What you have hit already fills ${full}, so the ringed cell is safe.`;
      }
      const source =
        proof.numbers.length > 2
          ? "The other lit numbers have just enough hidden neighbours, so the marked cells are mines"
          : filler === 1
            ? "One lit 1 has a single hidden neighbour, so that is a mine"
            : `One lit ${filler} has just ${filler} hidden neighbours, so they are mines`;
      return `${source}. That fills ${full}, so the ringed cell is safe.`;
    }
    case "pair": {
      const room =
        proof.mines.length === 0
          ? `Every hidden neighbour of one lit ${filler} also touches ${full}`
          : `One lit ${filler} can keep only ${mineOrMines(proof.mines.length)} away from ${full}`;
      return `${room}. The cells they share fill that ${filled}, so the ringed cell is safe.`;
    }
    case "chain":
      return `Take the ${proof.numbers.length} lit numbers together: with a mine in the ringed cell they cannot all be right, so it is safe.`;
    case "count": {
      const left = position.mineCount - proof.mines.length;
      if (left === 0) {
        return "The mine count decides it: the marked mines are all there are, so the ringed cell is safe.";
      }
      const besides = proof.mines.length > 0 ? "besides the marked mines " : "";
      return `The mine count decides it: ${besides}there ${left === 1 ? "is" : "are"} ${left} left, and every way to fit ${left === 1 ? "it" : "them"} to the lit numbers leaves the ringed cell safe.`;
    }
  }
}
