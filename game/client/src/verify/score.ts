/** The rules of a score record. A PDS enforces none of them. */

import { isPostableTime, isSite } from "../engine/catalog.ts";
import { DAILY_MS, DAILY_SITE } from "../engine/daily/calendar.ts";
import { keepsRules, readDatetime } from "./fields.ts";
import type { JsonObject } from "./json.ts";

export { COLLECTION } from "./fields.ts";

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

/** Null if the record breaks a rule. Unknown fields are fine. */
export function readScore(record: JsonObject): ScoreFields | null {
  const created = readDatetime(record.createdAt);
  if (created === null || !keepsRules(record)) return null;
  const { site, game = null, value, unit, higherIsBetter = true, detail = null } = record;
  if (isSite(site) || site === DAILY_SITE) {
    const ms = Number(value);
    const counts = isSite(site)
      ? isPostableTime({ site }, ms)
      : ms >= DAILY_MS.least && ms <= DAILY_MS.most;
    if (!counts || unit !== "ms" || higherIsBetter) return null;
  }
  return { site, game, value: Number(value), detail, created };
}
