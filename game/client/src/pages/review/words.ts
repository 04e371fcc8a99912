import type { Move } from "../../engine/rules.ts";
import type { Explanation } from "../../play/explanation.ts";
import type { Moment } from "../../play/history/moments.ts";
import { formatSpan } from "../../shell/time.ts";
import type { Reviewed } from "./reviewed.ts";

/** The glossary of patterns, which is kept out of the games' first load. */
export const PATTERNS: Record<NonNullable<Explanation["pattern"]>, string> = {
  "1-1":
    "All of one 1's hidden cells touch another 1. The same mine fills both, so the second's other cells are safe.",
  "1-2":
    "A 2 has just one hidden cell that a 1 does not touch. That cell is a mine, and the 1's cells away from the 2 are safe.",
  "1-2-1":
    "A 2 makes a 1-2 with each of two 1s. That places both of its mines, so its other cells are safe.",
  "1-2-2-1":
    "Two 1-2s whose mines touch both 2s. That fills all four numbers, so their other cells are safe.",
  "Mine count":
    "The numbers alone settle nothing, but only some ways to fit them use exactly the mines that are left.",
};

export const MOMENT_NAMES: Record<Moment["kind"], string> = {
  fatal: "Fatal move",
  stall: "Stall",
  guess: "Guess",
};

const spoken = (ms: number) => formatSpan(ms, 1, 0);

/** How long a stall lasted, or when a guess came. */
export const lengthOf = ({ kind, at, next }: Moment, moves: readonly Move[]) =>
  kind === "stall" ? spoken(moves[next].ms - at) : `at ${spoken(at)}`;

export function storyOf(moment: Moment, { moves, mines }: Reviewed): string {
  const { kind, at, next } = moment;
  const { action, cell } = moves[next];
  if (kind === "stall") return `No dig for ${lengthOf(moment, moves)}, from ${spoken(at)}.`;
  if (action === "chord")
    return kind === "fatal" ? "A chord dug a mine." : "Nothing proved that chord safe.";
  return mines.includes(cell) ? "You dug a mine." : "Nothing proved the red cell safe.";
}
