/** Reads the history. Whatever is damaged is left out, and takes nothing else with it. */

import { findGame, type Game } from "../../engine/catalog.ts";
import { isDailyDate } from "../../engine/daily/calendar.ts";
import { BadReplay } from "../../engine/errors.ts";
import { checkFits } from "../../engine/judge.ts";
import { decodeReplay } from "../../engine/replay.ts";
import type { Move } from "../../engine/rules.ts";
import { historyKeys, isObject, Stored } from "../../shell/storage.ts";
import { bytesOf } from "../../verify/json.ts";
import { clearedAt, type Kind } from "./keep.ts";

/** What is kept of a game for longest. */
export interface Summary {
  id: string;
  game: Game;
  kind: Kind;
  /** A daily's own date. */
  date?: string;
  /** For a try, the time of the position that it played on from. */
  triedFrom?: number;
  won: boolean;
  /** Unix time in milliseconds. */
  endedAt: number;
  /** On the clock, and so without a daily's penalties. */
  ms: number;
  bbbv: number;
  /** The fatal one included. */
  guesses: number;
  hinted: boolean;
}

/** What it takes to replay a game. */
export interface Played {
  seed: string;
  mesh: string;
  first: number;
  mines: number[];
  hardTotal: number;
  moves: Move[];
}

const KINDS: readonly Kind[] = ["fresh", "practice", "race", "daily"];
/** Centuries from now, but still a time that `Date` can hold. */
const LATEST_MS = 2 ** 43;
/** About what one game takes. */
const PROBE_SIZE = 2000;

const isCount = (value: unknown, limit = LATEST_MS): value is number =>
  typeof value === "number" && Number.isInteger(value) && value >= 0 && value < limit;

const readPart = (part: "summary" | "moves", id: string) =>
  new Stored(`history.${part}.${id}`, 1, isObject).read();

/** Newest first. */
function idsOf(part: "summary" | "moves"): string[] {
  try {
    return historyKeys(part)
      .flatMap((key) => /\.(\w+)\.v1$/.exec(key)?.[1] ?? [])
      .reverse();
  } catch {
    return []; // storage is blocked
  }
}

export function readSummary(id: string): Summary | undefined {
  const { site, date, triedFrom, won, endedAt, ms, bbbv, guesses, hinted, ...names } =
    readPart("summary", id) ?? {};
  const game =
    typeof site === "string" && typeof names.game === "string" && findGame(site, names.game);
  const kind = KINDS.find((each) => each === names.kind);
  if (!game || !kind || typeof won !== "boolean" || typeof hinted !== "boolean") return undefined;
  if (!isCount(endedAt) || !isCount(ms) || !isCount(bbbv) || !isCount(guesses)) return undefined;
  const summary = { id, game, kind, won, endedAt, ms, bbbv, guesses, hinted };
  if (kind !== "daily") return isCount(triedFrom) ? { ...summary, triedFrom } : summary;
  return isDailyDate(date) ? { ...summary, date } : undefined;
}

/** The games, newest first, and how many more could not be read. */
export function readHistory(): { games: Summary[]; damaged: number } {
  const ids = idsOf("summary");
  const games = ids.flatMap((id) => readSummary(id) ?? []);
  return { games, damaged: ids.length - games.length };
}

export const idsWithMoves = () => new Set(idsOf("moves"));

/** Undefined if the moves have been dropped, or are damaged. */
export function readPlayed({ id, game }: Summary): Played | undefined {
  const { seed, mesh: named, mines, hardTotal, replay } = readPart("moves", id) ?? {};
  const mesh = game.meshes.find((each) => each === named);
  const bytes = bytesOf({ $bytes: replay });
  if (typeof seed !== "string" || !mesh || !bytes || !isCount(hardTotal)) return undefined;
  if (!Array.isArray(mines) || !mines.every((cell) => isCount(cell, game.cells))) return undefined;
  if (mines.length !== game.mines || new Set(mines).size !== game.mines) return undefined;
  try {
    const moves = decodeReplay(bytes);
    const first = moves.at(0)?.cell ?? 0;
    checkFits(moves, game.cells, first);
    return { seed, mesh, first, mines, hardTotal, moves };
  } catch (error) {
    if (error instanceof BadReplay) return undefined;
    throw error;
  }
}

export function clearHistory(): void {
  for (const key of historyKeys()) localStorage.removeItem(key);
  clearedAt.write(Date.now());
}

/** What stands in the way of keeping another game, if anything does. */
export function storageTrouble(): "blocked" | "full" | undefined {
  try {
    historyKeys();
  } catch {
    return "blocked";
  }
  try {
    localStorage.setItem("orbview.probe", " ".repeat(PROBE_SIZE));
    localStorage.removeItem("orbview.probe");
    return undefined;
  } catch {
    return "full";
  }
}
