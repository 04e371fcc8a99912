/** The rules that a score keeps on any site. Small, since the kit carries them too. */

import { hasLoneSurrogate, integerOf, type JsonObject } from "./json.ts";

export const COLLECTION = "com.minomobi.lab.score";

const MAX_BYTES = { site: 32, game: 64, unit: 32, detail: 1000 };
const MAX_DETAIL_GRAPHEMES = 100;
const DATETIME =
  /^(\d{4}-\d\d-\d\d)T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z|(?!-00:00)[+-](?:[01]\d|2[0-3]):[0-5]\d)$/;

/** The fields of a record that breaks no rule, but for its value. */
export interface SoundFields extends JsonObject {
  site: string;
  game?: string;
  unit?: string;
  higherIsBetter?: boolean;
  detail?: string;
  createdAt: string;
}

/** The first rule that the record breaks, as a sentence; null if none. Unknown fields are fine. */
export function brokenRule(record: JsonObject): string | null {
  const { $type = COLLECTION, higherIsBetter = true, detail } = record;
  if ($type !== COLLECTION) return `\`$type\` must be ${COLLECTION}.`;
  if (record.site === undefined) return "`site` is missing.";
  for (const [field, most] of Object.entries(MAX_BYTES)) {
    const fault = record[field] !== undefined && faultOfText(record[field], most);
    if (fault) return `\`${field}\` ${fault}.`;
  }
  if (typeof detail === "string" && isTooLong(detail)) {
    return `\`detail\` is over ${MAX_DETAIL_GRAPHEMES} characters.`;
  }
  const value = integerOf(record.value);
  if (value === null || BigInt.asIntN(64, value) !== value) {
    return "`value` must be a 64-bit integer.";
  }
  if (typeof higherIsBetter !== "boolean") return "`higherIsBetter` must be true or false.";
  if (readDatetime(record.createdAt) === null)
    return "`createdAt` must be like 2026-12-01T10:00:00.000Z.";
  return null;
}

export const keepsRules = (record: JsonObject): record is SoundFields => !brokenRule(record);

function faultOfText(text: unknown, most: number): string | null {
  if (typeof text !== "string") return "must be text";
  if (text.includes("\0")) return "holds U+0000";
  if (hasLoneSurrogate(text)) return "holds a lone surrogate";
  const { length } = new TextEncoder().encode(text);
  return length > most ? `is over ${most} bytes (it has ${length})` : null;
}

function isTooLong(detail: string): boolean {
  if (detail.length <= MAX_DETAIL_GRAPHEMES) return false;
  return [...new Intl.Segmenter().segment(detail)].length > MAX_DETAIL_GRAPHEMES;
}

/** Unix time in milliseconds, cut to the second; null if the text is no datetime. */
export function readDatetime(text: unknown): number | null {
  const match = typeof text === "string" && DATETIME.exec(text);
  if (!match) return null;
  // `Date` turns 30 February into a day of March, so the date must come back as it was written.
  const midnight = new Date(match[1]);
  if (isNaN(midnight.getTime()) || !midnight.toISOString().startsWith(match[1])) return null;
  const time = Date.parse(match[0].replace(/\.\d+/, ""));
  return time >= Date.parse("0000-01-01") ? time : null;
}
