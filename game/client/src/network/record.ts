/** Writing `com.minomobi.lab.score` records. */

import type { Game } from "../engine/catalog.ts";
import { encodeReplay } from "../engine/replay.ts";
import type { Move } from "../engine/rules.ts";
import { Stream } from "../engine/streams.ts";

export const COLLECTION = "com.minomobi.lab.score";

/** A pure win. */
export interface Clear {
  game: Game;
  seed: string;
  first: number;
  ms: number;
  /** Unix time in milliseconds. */
  wonAt: number;
  /** The last is the winning move, at `ms`. */
  moves: readonly Move[];
  bbbv: number;
  cracked: number;
  hardTotal: number;
  /** The witnessed run that dealt the board, if one did. */
  run: string | null;
}

export interface ScoreRecord {
  $type: typeof COLLECTION;
  site: string;
  game: string;
  value: number;
  unit: "ms";
  higherIsBetter: false;
  detail: string;
  createdAt: string;
  replay?: { version: 1; moves: { $bytes: string } };
}

/** The unsigned record of a clear. A game too long for the limits has no replay. */
export function recordOf(clear: Clear): ScoreRecord {
  const { game } = clear;
  const words = [`seed=${clear.seed}`, `first=${clear.first}`, "guesses=0"];
  if (game.hard) words.push(`cracked=${clear.cracked}/${clear.hardTotal}`);
  if (game.meshes.length > 1) words.push(`mesh=${game.defaultMesh}`);
  const replay = encodeReplay(clear.moves);
  return {
    $type: COLLECTION,
    site: game.site,
    game: game.id,
    value: clear.ms,
    unit: "ms",
    higherIsBetter: false,
    detail: words.join(" "),
    createdAt: new Date(clear.wonAt).toISOString(),
    ...(replay && { replay: { version: 1, moves: { $bytes: toBase64(replay) } } }),
  };
}

export function toBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")).replace(/=+$/, "");
}

const TID_DIGITS = "234567abcdefghijklmnopqrstuvwxyz";

/**
 * A timestamp identifier: microseconds, then ten more bits, in sortable base 32. It follows from
 * the clear alone, so two tabs that see one win choose one key.
 */
export function recordKeyOf({ seed, wonAt }: Pick<Clear, "seed" | "wonAt">): string {
  const stream = new Stream(seed, "key");
  const value = (BigInt(wonAt * 1000 + stream.below(1000)) << 10n) | BigInt(stream.below(1024));
  return tidOf(value);
}

export function tidOf(value: bigint): string {
  const digits = value.toString(32).padStart(13, "0");
  return digits.replace(/./g, (digit) => TID_DIGITS[parseInt(digit, 32)]);
}

export const scoreUri = (did: string, rkey: string) => `at://${did}/${COLLECTION}/${rkey}`;
