/** "Try this position again": a saved practice game, which the game's own page then resumes. */

import type { Move } from "../../engine/rules.ts";
import { Clock } from "../../play/clock.ts";
import type { Moment } from "../../play/history/moments.ts";
import { Memory } from "../../play/memory.ts";
import { permalink } from "../../play/permalink.ts";
import { SavedGames } from "../../play/saved-games.ts";
import { isTry, Session } from "../../play/session.ts";
import { fieldClassOf, type Reviewed } from "./reviewed.ts";

/** Returns the address at which to play on, or undefined if storage has refused the game. */
export function tryAgain(reviewed: Reviewed, moment: Moment): string | undefined {
  const { summary, seed, mesh, first, mines, hardTotal, surface } = reviewed;
  const { game } = summary;
  const board = { game, seed, mesh, first, mines, hardTotal, discarded: 0 };
  const deal = { ...board, run: null, practice: true, triedFrom: moment.at, review: summary.id };
  const session = new Session(deal, surface, new Clock(Date.now() - moment.at));
  for (const move of movesBefore(reviewed, moment)) session.apply(move);

  const saves = new SavedGames(game.site);
  // An earlier try is left as a restart leaves a game, so that tries do not pile up in the list.
  const earlier = saves.latest("practice");
  if (earlier && isTry(earlier)) saves.leave(earlier);
  saves.save(session);
  if (saves.refused) return undefined;
  // With no camera stored, the game opens where the player last looked.
  new Memory(game.site).poses.practice.write(undefined);
  return `${permalink(deal)}&review=${summary.id}`;
}

/** The moves that lead to a moment by the usual rules, where a daily's hit must become a flag. */
function movesBefore({ summary, surface, mines, moves }: Reviewed, { played }: Moment): Move[] {
  const field = new (fieldClassOf(summary))(surface.neighbours, mines);
  return moves.slice(0, played).flatMap((move): Move[] => {
    if (move.action === "flag" && field.exploded.includes(move.cell)) return [];
    const targets = field.targets(move.action, move.cell);
    field.apply(move.action, move.cell);
    if (!targets.some((cell) => field.mine[cell])) return [move];
    return targets.map((cell) => ({ ...move, cell, action: field.mine[cell] ? "flag" : "dig" }));
  });
}
