/** Plays a replay's moves on its board and says how the game went. */

import { BadReplay } from "./errors.ts";
import { Referee } from "./referee.ts";
import type { Move } from "./rules.ts";
import { atOnce, type Steps } from "./steps.ts";
import type { Neighbours } from "./surface.ts";

export interface Judgement {
  /** `went-on` is a win followed by more moves. */
  ending: "won" | "lost" | "stopped-short" | "went-on";
  /** Indexes of the moves that were guesses, that cracked a hard moment, and that went unjudged. */
  guesses: number[];
  cracks: number[];
  undecided: number[];
  /** The spells of time in which the position was a hard moment. */
  hardMoments: { from: number; to: number }[];
}

/** Throws `BadReplay` unless the moves begin by digging `first` and stay on the board. */
export function checkFits(moves: readonly Move[], cells: number, first: number): void {
  const opening = moves.at(0);
  if (opening?.ms !== 0 || opening.action !== "dig" || opening.cell !== first) {
    throw new BadReplay(`it does not start with a dig of cell ${first}`);
  }
  const stray = moves.find((move) => move.cell >= cells);
  if (stray) throw new BadReplay(`the board has no cell ${stray.cell}`);
}

/**
 * Throws as `checkFits` does. With `stopAtDoubt`, judging ends at the first move that is a guess
 * or undecided, which is much cheaper, and the ending is still that of all the moves. A fresh
 * `referee` brings other rules, such as the daily's.
 */
export const judgeReplay = (...game: Parameters<typeof judging>) => atOnce(judging(...game));

/** The same, a move at a time. */
export function* judging(
  neighbours: Neighbours,
  mines: readonly number[],
  first: number,
  moves: readonly Move[],
  { stopAtDoubt = false, referee = new Referee(neighbours, mines) } = {},
): Steps<Judgement> {
  checkFits(moves, neighbours.length, first);
  const judgement: Judgement = {
    ending: "stopped-short",
    guesses: [],
    cracks: [],
    undecided: [],
    hardMoments: [],
  };
  let since = 0;
  for (const [index, { ms, action, cell }] of moves.entries()) {
    if (stopAtDoubt && judgement.guesses.length + judgement.undecided.length > 0) {
      referee.field.apply(action, cell);
    } else {
      const ruling = referee.play(action, cell);
      if (ruling.guess) judgement.guesses.push(index);
      if (ruling.undecided) judgement.undecided.push(index);
      if (ruling.cracked) {
        judgement.cracks.push(index);
        judgement.hardMoments.push({ from: since, to: ms });
      }
      if (ruling.opened.length > 0 || ruling.guess) since = ms;
    }
    const { state } = referee.field;
    if (state !== "playing") {
      judgement.ending = state === "won" && index < moves.length - 1 ? "went-on" : state;
      break;
    }
    yield;
  }
  return judgement;
}
