/** The daily's trust ladder: the server's rungs, in the server's order. */

import { type Daily, makeDaily } from "../engine/daily/board.ts";
import { beginsAt, dailyValue, FIRST_DATE, isDailyDate } from "../engine/daily/calendar.ts";
import { DailyReferee } from "../engine/daily/rules.ts";
import { BadReplay } from "../engine/errors.ts";
import { judgeReplay } from "../engine/judge.ts";
import type { Move } from "../engine/rules.ts";
import { isImpossiblyFast } from "../engine/speed.ts";
import { parseDetail } from "./detail.ts";
import { readReplay } from "./replay.ts";
import type { ScoreFields } from "./score.ts";
import { heldDown, type Reason, type RecordVerdict } from "./verdict.ts";

/** Anyone can rehearse a shared board, so no witness lifts a result. */
export async function climbDailyLadder(
  score: ScoreFields,
  replay: unknown,
): Promise<RecordVerdict> {
  if (!isDailyDate(score.game) || score.game < FIRST_DATE) return heldDown("no-checker");
  if (score.created < beginsAt(score.game)) return heldDown("too-early");
  const daily = await makeDaily(score.game);
  const { mesh, bbbv } = daily;
  try {
    const moves = readReplay(replay);
    if (typeof moves !== "string") return watch(score, daily, moves);
  } catch (error) {
    if (error instanceof BadReplay) return heldDown("bad-replay");
    throw error;
  }
  const reason = isImpossiblyFast(bbbv, score.value) ? "impossible-speed" : "no-replay";
  return { ...heldDown(reason), mesh, bbbv };
}

function watch(score: ScoreFields, daily: Daily, moves: readonly Move[]): RecordVerdict {
  const { surface, mines, first, mesh, bbbv } = daily;
  const referee = new DailyReferee(surface.neighbours, mines);
  const { ending, undecided } = judgeReplay(surface.neighbours, mines, first, moves, { referee });
  if (undecided.length > 0) return { ...heldDown("undecided"), mesh };
  const { guesses } = referee;
  const { ms } = moves[moves.length - 1];
  const faults: [Reason, boolean][] = [
    ["not-cleared", ending !== "won"],
    ["time-mismatch", dailyValue(ms, guesses) !== score.value],
    ["guess-mismatch", (parseDetail(score.detail).guesses ?? guesses) !== guesses],
    ["impossible-speed", isImpossiblyFast(bbbv, ms)],
  ];
  const reason = faults.find(([, holds]) => holds)?.[0] ?? null;
  const trust = reason ? "rejected" : "replayed";
  return { trust, reason, flags: [], mesh, bbbv, guesses, cracked: null };
}
