/** What a player can know from what is on the board. */

import { Chase, MINE, SAFE } from "./chase.ts";
import { Undecided } from "../errors.ts";
import { solveExactly } from "./exact.ts";
import type { Neighbours } from "../surface.ts";

export const HIDDEN = -1;

/** The board as the player sees it. Flags play no part. */
export interface Position {
  neighbours: Neighbours;
  /** Each cell's number, or HIDDEN. */
  numbers: Int8Array;
  mineCount: number;
  /** Hidden cells that were shown to be mines, as a daily shows those that are hit. */
  knownMines?: readonly number[];
}

export interface Certainty {
  /** Ascending, as is `mines`. */
  safe: readonly number[];
  mines: readonly number[];
  /** The single-number rule finds no safe cell, yet there is one. */
  hardMoment: boolean;
}

/** The single-number rule, chased to its end from the open numbers. */
export function chasePosition({ neighbours, numbers, knownMines = [] }: Position): Chase {
  const chase = new Chase(neighbours);
  for (const cell of knownMines) chase.settle(cell, MINE);
  for (let cell = 0; cell < numbers.length; cell++) {
    if (numbers[cell] !== HIDDEN) chase.show(cell, numbers[cell]);
  }
  chase.run();
  return chase;
}

/** The hidden cells that a chase has settled as safe, or as mines. */
export function settledCells(chase: Chase, as: typeof SAFE | typeof MINE): number[] {
  const cells = [];
  for (let cell = 0; cell < chase.known.length; cell++) {
    if (chase.known[cell] === as && !chase.shown[cell]) cells.push(cell);
  }
  return cells;
}

/** Every hidden cell that is certain, or null if the search reaches its step limit. */
export const certainCells = (position: Position) => searchPosition(position)?.certain ?? null;

/** The same, with the steps that it took. */
export function searchPosition(position: Position): { certain: Certainty; steps: number } | null {
  const chase = chasePosition(position);
  const easy = settledCells(chase, SAFE);
  try {
    const { safe, mines, steps } = solveExactly(chase, position.mineCount);
    const certain = {
      safe: [...easy, ...safe].sort((a, b) => a - b),
      mines: [...settledCells(chase, MINE), ...mines].sort((a, b) => a - b),
      hardMoment: easy.length === 0 && safe.length > 0,
    };
    return { certain, steps };
  } catch (error) {
    if (error instanceof Undecided) return null;
    throw error;
  }
}
