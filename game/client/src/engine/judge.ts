/** Plays a replay's moves on its board and says how the game went. */

import { BadReplay } from "./errors.ts";
import { Referee } from "./referee.ts";
import type { Move } from "./rules.ts";
import type { Neighbours } from "./surface.ts";

export interface Judgement {
  /** `overrun` is a win followed by more moves. */
  ending: "won" | "lost" | "unfinished" | "overrun";
  /** Indexes of the moves that were guesses, that cracked a hard moment, and that went unjudged. */
  guesses: number[];
  cracks: number[];
  undecided: number[];
  /** The spells of time in which the position was a hard moment. */
  hardMoments: { from: number; to: number }[];
}

/** Throws `BadReplay` unless the moves begin by digging `first` and stay on the board. */
export function judgeReplay(
  neighbours: Neighbours,
  mines: readonly number[],
  first: number,
  moves: readonly Move[],
): Judgement {
  const opening = moves.at(0);
  if (opening?.ms !== 0 || opening.action !== "dig" || opening.cell !== first) {
    throw new BadReplay(`it does not start with a dig of cell ${first}`);
  }
  const stray = moves.find((move) => move.cell >= neighbours.length);
  if (stray) throw new BadReplay(`the board has no cell ${stray.cell}`);

  const referee = new Referee(neighbours, mines);
  const judgement: Judgement = {
    ending: "unfinished",
    guesses: [],
    cracks: [],
    undecided: [],
    hardMoments: [],
  };
  let since = 0;
  for (const [index, { ms, action, cell }] of moves.entries()) {
    const ruling = referee.play(action, cell);
    if (ruling.guess) judgement.guesses.push(index);
    if (ruling.undecided) judgement.undecided.push(index);
    if (ruling.cracked) {
      judgement.cracks.push(index);
      judgement.hardMoments.push({ from: since, to: ms });
    }
    if (ruling.opened.length > 0) since = ms;
    const { state } = referee.field;
    if (state !== "playing") {
      judgement.ending = state === "won" && index < moves.length - 1 ? "overrun" : state;
      break;
    }
  }
  return judgement;
}
