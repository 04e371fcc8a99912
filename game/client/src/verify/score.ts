/** The rules of a score record. A PDS enforces none of them. */

import { isPostableTime, isSite } from "../engine/catalog.ts";
import { DAILY_SITE } from "../engine/daily/calendar.ts";
import { hasLoneSurrogate, integerOf, type JsonObject } from "./json.ts";

export const COLLECTION = "com.minomobi.lab.score";

/** What the ladder needs of a record that keeps the rules. */
export interface ScoreFields {
  site: string;
  game: string | null;
  /** Exact on our own sites, whose times are bounded. */
  value: number;
  detail: string | null;
  /** Unix time in milliseconds, cut to the second. */
  created: number;
}

const MAX_BYTES = { site: 32, game: 64, unit: 32, detail: 1000 };
const DAILY_MS = { least: 1000, most: 365 * 86_400_000 };
const MAX_DETAIL_GRAPHEMES = 100;
const DATETIME =
  /^(\d{4}-\d\d-\d\d)T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z|(?!-00:00)[+-](?:[01]\d|2[0-3]):[0-5]\d)$/;

/** Null if the record breaks a rule. Unknown fields are fine. */
export function readScore(record: JsonObject): ScoreFields | null {
  const { $type = COLLECTION, higherIsBetter = true } = record;
  const value = integerOf(record.value);
  if ($type !== COLLECTION || typeof higherIsBetter !== "boolean") return null;
  if (value === null || BigInt.asIntN(64, value) !== value) return null;
  const created = readDatetime(record.createdAt);
  if (created === null || !hasSoundTexts(record)) return null;
  const { site, game = null, unit, detail = null } = record;
  if (site === undefined || isTooLong(detail ?? "")) return null;
  if (isSite(site) || site === DAILY_SITE) {
    const ms = Number(value);
    const counts = isSite(site)
      ? isPostableTime({ site }, ms)
      : ms >= DAILY_MS.least && ms <= DAILY_MS.most;
    if (!counts || unit !== "ms" || higherIsBetter) return null;
  }
  return { site, game, value: Number(value), detail, created };
}

function hasSoundTexts(
  record: JsonObject,
): record is JsonObject & Partial<Record<keyof typeof MAX_BYTES, string>> {
  return Object.entries(MAX_BYTES).every(([field, most]) => {
    const text = record[field];
    if (text === undefined) return true;
    if (typeof text !== "string" || text.includes("\0") || hasLoneSurrogate(text)) return false;
    return new TextEncoder().encode(text).length <= most;
  });
}

function isTooLong(detail: string): boolean {
  if (detail.length <= MAX_DETAIL_GRAPHEMES) return false;
  return [...new Intl.Segmenter().segment(detail)].length > MAX_DETAIL_GRAPHEMES;
}

function readDatetime(text: unknown): number | null {
  const match = typeof text === "string" && DATETIME.exec(text);
  if (!match) return null;
  // `Date` turns 30 February into a day of March, so the date must come back as it was written.
  const midnight = new Date(match[1]);
  if (isNaN(midnight.getTime()) || !midnight.toISOString().startsWith(match[1])) return null;
  const time = Date.parse(match[0].replace(/\.\d+/, ""));
  return time >= Date.parse("0000-01-01") ? time : null;
}
