/** Puts finished games in the history. It is in a game's first load, so that none is missed. */

import type { Game } from "../../engine/catalog.ts";
import { encodeReplay } from "../../engine/replay.ts";
import type { Field, Move } from "../../engine/rules.ts";
import { recordKeyOf, toBase64 } from "../../network/record.ts";
import { historyKeys, isObject, Stored } from "../../shell/storage.ts";

/** What the history needs of a game that is over. A `Session` has all of it. */
export interface Finished {
  deal: {
    game: Game;
    seed: string;
    mesh: string;
    mines: readonly number[];
    hardTotal: number;
    practice: boolean;
    triedFrom?: number;
  };
  clock: { startedAt: number };
  moves: readonly Move[];
  bbbv: number;
  hinted: boolean;
  referee: { guesses: number };
  field: Pick<Field, "state">;
}

/** `fresh` is a board that the player had not seen, and `practice` one from a link or a retry. */
export type Kind = "fresh" | "practice" | "race" | "daily";

/** The most characters that all summaries may take, keys included; and the same for all moves. */
export const PART_LIMIT = 500_000;

/** When the history was last cleared, so that a game still on some page does not come back. */
export const clearedAt = new Stored("history-cleared", 1, (at) => typeof at === "number");

export const reviewAddress = (id: string) => `/review/?game=${id}`;

/**
 * Keeps a game, once however often it is called. Returns the address of its review, or undefined
 * if storage is blocked or full. `date` is a daily's.
 */
export function keepGame(finished: Finished, kind?: Kind, date?: string): string | undefined {
  const { deal, moves, bbbv, hinted } = finished;
  const { game, seed, mesh, mines, hardTotal } = deal;
  const { ms } = moves[moves.length - 1];
  const endedAt = finished.clock.startedAt + ms;
  // The id follows from the game alone, and sorts by time.
  const id = recordKeyOf({ seed, wonAt: endedAt });
  const cleared = clearedAt.read() ?? 0;
  if (endedAt < cleared && cleared <= Date.now()) return reviewAddress(id);

  const replay = encodeReplay(moves);
  if (replay) keepPart("moves", id, { seed, mesh, mines, hardTotal, replay: toBase64(replay) });
  const kept = keepPart("summary", id, {
    site: game.site,
    game: game.id,
    kind: kind ?? (deal.practice ? "practice" : "fresh"),
    date,
    triedFrom: deal.triedFrom,
    won: finished.field.state === "won",
    endedAt,
    ms,
    bbbv,
    guesses: finished.referee.guesses,
    hinted,
  });
  return kept ? reviewAddress(id) : undefined;
}

/** Each part of each game has its own key: two tabs that rewrote one list could drop a game. */
function keepPart(part: "moves" | "summary", id: string, value: Record<string, unknown>): boolean {
  const stored = new Stored(`history.${part}.${id}`, 1, isObject);
  if (stored.read()) return true;
  if (!stored.write(value)) return false;
  let size = 0;
  // This game comes first even if the clock has been set back, and then the newest.
  for (const key of new Set([stored.key, ...historyKeys(part).reverse()])) {
    size += key.length + (localStorage.getItem(key)?.length ?? 0);
    if (size > PART_LIMIT) localStorage.removeItem(key);
  }
  return true;
}
