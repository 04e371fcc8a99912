/** The moments of a game that are worth a second look. */

import type { Judgement } from "../../engine/judge.ts";
import type { Field, Move } from "../../engine/rules.ts";

export interface Moment {
  kind: "fatal" | "stall" | "guess";
  /** How many moves, looks included, lead to its position. */
  played: number;
  /** When a stall began, or when a guess was made. */
  at: number;
  /** The index of the guess, or of the move that ended the stall. */
  next: number;
}

const STALLS_SHOWN = 3;
const GUESSES_SHOWN = 3;

/**
 * Every stall, the longest first: the time from one move that dug something to the next. Flags,
 * looks and clicks that dig nothing leave the position as it was. `field` must be unplayed.
 * The time before `from` is no part of any.
 */
function stallsOf(field: Field, moves: readonly Move[], from: number): Moment[] {
  const digs = moves.flatMap(({ action, cell }, index) => {
    const dug = field.targets(action, cell).length > 0;
    field.apply(action, cell);
    return dug ? [index] : [];
  });
  const length = ({ at, next }: Moment) => moves[next].ms - at;
  return digs
    .slice(1)
    .map((next, i): Moment => {
      const at = Math.max(moves[digs[i]].ms, from);
      return { kind: "stall", played: digs[i] + 1, at, next };
    })
    .filter((stall) => length(stall) > 0)
    .sort((a, b) => length(b) - length(a));
}

/**
 * The fatal move, the longest stalls, and the first guesses that were survived. A try has only
 * those after `triedFrom`, since the earlier ones belong to the game that it was made from.
 */
export function momentsOf(
  field: Field,
  moves: readonly Move[],
  { ending, guesses: allGuesses }: Pick<Judgement, "ending" | "guesses">,
  triedFrom = -1,
): Moment[] {
  const guesses = allGuesses.filter((index) => moves[index].ms > triedFrom);
  const moment = (kind: Moment["kind"]) => (index: number) => ({
    kind,
    played: index,
    at: moves[index].ms,
    next: index,
  });
  const survived = ending === "lost" ? guesses.slice(0, -1) : guesses;
  return [
    ...guesses.slice(survived.length).map(moment("fatal")),
    ...stallsOf(field, moves, triedFrom).slice(0, STALLS_SHOWN),
    ...survived.slice(0, GUESSES_SHOWN).map(moment("guess")),
  ];
}
