import type { Game } from "./catalog.ts";
import { climb, dealNormal, type Progress } from "./orb-boards.ts";
import { dealQuarry } from "./quarry-boards.ts";
import type { Surface } from "./surface.ts";

export type { Progress };

export interface Board {
  mines: readonly number[];
  hardTotal: number;
  /** Quarry deals thrown away before this one; 0 for Orb. */
  discarded: number;
}

/**
 * The board that a game, seed and first cell name. `onProgress` hears each step of forging a hard
 * one. Throws `Undecided` at the solver's step limit.
 */
export function makeBoard(
  game: Game,
  surface: Surface,
  seed: string,
  first: number,
  onProgress?: (progress: Progress) => void,
): Board {
  if (!Number.isInteger(first) || first < 0 || first >= surface.cells) {
    throw new RangeError(`${game.id} has no cell ${first}`);
  }
  if (surface.kind === "grid") return dealQuarry(surface, game.mines, seed, first);
  const { neighbours } = surface;
  const normal = dealNormal(neighbours, game.mines, seed, first);
  const board = game.hard
    ? climb(neighbours, normal, seed, first, game.climbSteps, onProgress)
    : normal;
  return { ...board, discarded: 0 };
}
