/** What the kit may ask for. The confirm page applies the same rules, since anyone can link to it. */

import { brokenRule, COLLECTION } from "../../verify/fields.ts";
import { hasLoneSurrogate, isJsonObject } from "../../verify/json.ts";
import type { ScoreRecord } from "../public.d.ts";
import { KitError } from "./errors.ts";

const OPTIONS = ["site", "game", "value", "unit", "higherIsBetter", "detail"];
const OUR_SITES = ["orb", "quarry", "orb-daily"];
/** A record travels in an address, and browsers limit those. */
const MAX_RECORD_BYTES = 16_000;
const MAX_DEPTH = 16;

const invalid = (why: string) => new KitError("invalid", why);
const quoted = (text: string) => JSON.stringify(text.slice(0, 40));

/** The record for what a game passed to `submit`: a score's fields, or a whole record. */
export function recordFor(given: unknown, createdAt: string): ScoreRecord {
  if (!isJsonObject(given)) throw invalid("`submit` takes an object, such as {site, game, value}.");
  if ("$type" in given) return checkRecord(given);
  if ("signatures" in given) throw invalid("A signed record must be whole, with its `$type`.");
  checkOptions(given, OPTIONS);
  const fields = Object.fromEntries(OPTIONS.map((name) => [name, given[name]]));
  return checkRecord({ $type: COLLECTION, ...fields, createdAt });
}

/** The site in what a game passed to `identify`. */
export function siteFor(given: unknown): string {
  if (!isJsonObject(given)) throw invalid("`identify` takes an object: {site}.");
  checkOptions(given, ["site"]);
  return checkRecord({ $type: COLLECTION, ...given, value: 0, createdAt: new Date().toJSON() })
    .site;
}

/** A copy that later changes to the original cannot reach. Throws `KitError`. */
export function checkRecord(record: unknown): ScoreRecord {
  if (!isJsonObject(record)) throw invalid("The record must be an object.");
  const fault =
    faultOfValue(record.value) ??
    brokenRule({ ...record, $type: record.$type ?? null }) ??
    faultOfSite(record.site as string) ??
    faultOfData(record, "", 0);
  if (fault) throw invalid(fault);
  const text = JSON.stringify(record);
  if (new TextEncoder().encode(text).length > MAX_RECORD_BYTES) {
    throw invalid(`The record is over ${MAX_RECORD_BYTES} bytes.`);
  }
  return JSON.parse(text) as ScoreRecord;
}

function checkOptions(given: object, known: string[]): void {
  const unknown = Object.keys(given).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw invalid(`There is no option ${quoted(unknown)}. The options are ${known.join(", ")}.`);
}

function faultOfValue(value: unknown): string | null {
  if (value === undefined) return "`value` is missing.";
  if (typeof value === "string")
    return `\`value\` must be a number, not the text ${quoted(value)}.`;
  if (typeof value !== "number") return "`value` must be a number.";
  if (!Number.isFinite(value)) return `\`value\` must be a whole number, not ${value}.`;
  if (!Number.isInteger(value)) {
    return `\`value\` must be a whole number, not ${value}. Round it, or count in a smaller unit.`;
  }
  return Number.isSafeInteger(value) ? null : "`value` is too large to be exact: 2^53 or more.";
}

/** The index compares names exactly, but a player would take a near spelling for ours too. */
function faultOfSite(site: string): string | null {
  const plain = site.normalize("NFKC").replace(/[\s\p{C}\p{DI}]/gu, "");
  if (!plain) return "`site` is empty.";
  if (!OUR_SITES.includes(plain.toLowerCase())) return null;
  return `The site ${quoted(site)} is one of this leaderboard's own games. Choose another name.`;
}

/** What JSON would quietly change, or a PDS refuse, anywhere in a record. */
function faultOfData(data: unknown, path: string, depth: number): string | null {
  const name = quoted(path);
  if (depth > MAX_DEPTH) return `${name} is nested too deeply.`;
  if (data === null || data === undefined || typeof data === "boolean") return null;
  if (typeof data === "string") {
    return hasLoneSurrogate(data) ? `${name} holds a lone surrogate.` : null;
  }
  if (typeof data === "number") {
    return Number.isSafeInteger(data) ? null : `${name} must be a whole number, not ${data}.`;
  }
  if (!/Object|Array/.test(Object.prototype.toString.call(data)) || ArrayBuffer.isView(data)) {
    return `${name} must be plain JSON.`;
  }
  for (const [key, inner] of Object.entries(data)) {
    const fault = faultOfData(inner, path ? `${path}.${key}` : key, depth + 1);
    if (fault) return fault;
  }
  return null;
}
