/** From a published score to the board it names and the moves made on it. */

import { findGame, type Game } from "../../engine/catalog.ts";
import { makeDaily } from "../../engine/daily/board.ts";
import { DAILY_SITE, isDailyDate } from "../../engine/daily/calendar.ts";
import { DailyReferee } from "../../engine/daily/rules.ts";
import { BadReplay, NoBoard, Undecided } from "../../engine/errors.ts";
import { type Judgement, judging } from "../../engine/judge.ts";
import type { Move } from "../../engine/rules.ts";
import type { Mesh, Surface } from "../../engine/surface.ts";
import type { FullScore } from "../../network/api.ts";
import { Forge } from "../../play/forge.ts";
import { inSlices } from "../../play/slices.ts";
import { parseDetail } from "../../verify/detail.ts";
import { readReplay } from "../../verify/replay.ts";

export interface Recording {
  game: Game;
  seed: string;
  first: number;
  mesh: Mesh;
  surface: Surface;
  mines: readonly number[];
  /** The moves and how they went, or why there are none to show. */
  replay: { moves: Move[]; judgement: Judgement } | string;
  /** Present if it was played under the daily's rules. */
  daily?: { date: string; minesHit: number };
}

type Published = Pick<FullScore, "site" | "game" | "detail" | "mesh" | "record">;

const forge = new Forge();

/** Null when the score names no board that this engine can make. Rejects with `NotLoaded`. */
export async function recordingOf(score: Published): Promise<Recording | null> {
  if (score.site === DAILY_SITE && isDailyDate(score.game)) return dailyRecording(score);
  const game = findGame(score.site, score.game);
  const { seed, first, mesh: named } = parseDetail(score.detail);
  if (!game || seed === null || first === null || first < 0 || first >= game.cells) return null;
  const mesh = score.mesh ?? named ?? game.defaultMesh;
  if (!game.meshes.includes(mesh)) return null;

  const surface = await forge.surface({ game, seed, mesh });
  try {
    const { mines } = await forge.board({ game, surface, seed, first });
    const replay = await judged(score.record.replay, (moves) =>
      inSlices(judging(surface.neighbours, mines, first, moves)),
    );
    return { game, seed, first, mesh, surface, mines, replay };
  } catch (error) {
    if (error instanceof Undecided || error instanceof NoBoard) return null;
    throw error;
  }
}

async function dailyRecording({ game: date, record }: Published): Promise<Recording> {
  const { game, seed, first, mesh, surface, mines } = await makeDaily(date, forge);
  const referee = new DailyReferee(surface.neighbours, mines);
  const replay = await judged(record.replay, (moves) =>
    inSlices(judging(surface.neighbours, mines, first, moves, { referee })),
  );
  const daily = { date, minesHit: referee.field.exploded.length };
  return { game, seed, first, mesh, surface, mines, replay, daily };
}

/** Whether `later`, a newer answer about the score, has other moves or another board. */
export function outdates(later: Published, score: Published, recording: Recording | null): boolean {
  const hasOtherMesh = recording !== null && later.mesh !== null && later.mesh !== recording.mesh;
  return hasOtherMesh || JSON.stringify(later.record) !== JSON.stringify(score.record);
}

async function judged(
  replay: unknown,
  judge: (moves: Move[]) => Promise<Judgement>,
): Promise<Recording["replay"]> {
  try {
    const moves = readReplay(replay);
    if (moves === "absent") return "This score was posted without its moves.";
    if (moves === "unknown-version")
      return "This score's moves are in a format that we do not know.";
    return { moves, judgement: await judge(moves) };
  } catch (error) {
    if (error instanceof BadReplay) return `The replay cannot be shown: ${error.message}.`;
    throw error;
  }
}
