/** A kept game, made ready to be looked at. */

import { DailyField, DailyReferee } from "../../engine/daily/rules.ts";
import { type Judgement, judging } from "../../engine/judge.ts";
import { Referee } from "../../engine/referee.ts";
import { Field } from "../../engine/rules.ts";
import type { Surface } from "../../engine/surface.ts";
import { type Explanation, explainGuess, explainPosition } from "../../play/explanation.ts";
import { Forge } from "../../play/forge.ts";
import type { Played, Summary } from "../../play/history/games.ts";
import { type Moment, momentsOf } from "../../play/history/moments.ts";
import { inSlices } from "../../play/slices.ts";

export interface Reviewed extends Played {
  summary: Summary;
  surface: Surface;
  judgement: Judgement;
  moments: Moment[];
}

export const fieldClassOf = ({ kind }: Summary) => (kind === "daily" ? DailyField : Field);

function refereeOf({ kind }: Summary, surface: Surface, mines: readonly number[]): Referee {
  return new (kind === "daily" ? DailyReferee : Referee)(surface.neighbours, mines);
}

/** Rejects with `NotLoaded`. */
export async function reviewOf(
  summary: Summary,
  played: Played,
  forge: Pick<Forge, "surface"> = new Forge(),
): Promise<Reviewed> {
  const { seed, mesh, mines, first, moves } = played;
  const surface = await forge.surface({ game: summary.game, seed, mesh });
  const referee = refereeOf(summary, surface, mines);
  const judgement = await inSlices(judging(surface.neighbours, mines, first, moves, { referee }));
  const { field } = refereeOf(summary, surface, mines);
  const moments = momentsOf(field, moves, judgement, summary.triedFrom);
  return { ...played, summary, surface, judgement, moments };
}

/** What was provable at a moment, with the board on which to show it. */
export function lessonOf(
  { summary, surface, mines, moves }: Reviewed,
  { kind, played, next }: Moment,
): Explanation & { field: Field; hard: boolean } {
  const referee = refereeOf(summary, surface, mines);
  const { field } = referee;
  for (const move of moves.slice(0, played)) field.apply(move.action, move.cell);
  const [before, hard] = [referee.position(), referee.hardMoment()];
  const { action, cell } = moves[next];
  // The proof is sought where the player went on, which is where they were most likely looking.
  if (kind === "stall") return { ...explainPosition(before, field, cell), field, hard };

  const targets = field.targets(action, cell);
  const hit = targets.filter((target) => field.mine[target]);
  if (kind === "fatal") field.state = "lost";
  field.exploded = [...field.exploded, ...hit];
  const found = explainGuess({ before, cell, index: next }, field);
  const guessed = hit.length > 0 ? [] : targets.filter((one) => !found.marks.safe?.includes(one));
  return { ...found, marks: { ...found.marks, guessed }, field, hard };
}
