/** Holds a request against the rules of a record and of its site's manifest. */

import type { ScoreRecord } from "../../kit/public.d.ts";
import { KitError } from "../../kit/submit/errors.ts";
import { checkRecord, siteFor } from "../../kit/submit/rules.ts";
import { type GameRules, getManifest, post, type SiteManifest } from "../../network/api.ts";
import { pause } from "../../shell/time.ts";

/** What the player is shown, and what a press agrees to. */
export interface Terms {
  site: string;
  /** Null if the game asks only who the player is. */
  record: ScoreRecord | null;
  siteTitle?: string;
  gameTitle?: string;
  decimals?: number;
}

type Rules = Pick<SiteManifest, "manifest" | "game">;

const FETCH_MS = 5000;

/** Throws `KitError`. */
export function readAsk(ask: Record<string, unknown>): Terms {
  if (ask.record === undefined) return { site: siteFor({ site: ask.site }), record: null };
  const record = checkRecord(ask.record);
  return { site: record.site, record };
}

/** Throws `ApiError`. */
export async function fetchRules({ site, record }: Terms): Promise<Rules> {
  const read = () => getManifest(site, record?.game ?? "");
  let rules = await read();
  if (!rules.fetch || rules.manifest) return rules;
  // A domain's first score comes before anything else has made the instance look there.
  await post("/api/manifest/refresh", { site }).catch(() => undefined);
  const deadline = Date.now() + FETCH_MS;
  // A domain that had none before is not waited for at every score.
  const isNew = !rules.fetch.checkedAt;
  while (isNew && Date.now() < deadline) {
    await pause(300);
    rules = await read();
    if (!rules.fetch?.waiting) break;
  }
  return rules;
}

/** The terms with what the manifest adds. Throws `KitError` if it forbids them. */
export function applyRules(terms: Terms, origin: string | null, { manifest, game }: Rules): Terms {
  const origins = manifest?.origins;
  if (origins && (origin === null || !origins.includes(origin))) {
    const who = origin === "null" ? "a page with an opaque origin" : (origin ?? "an unknown page");
    const why = `The manifest of ${terms.site} does not list ${who} among those that may submit.`;
    throw new KitError("refused-origin", why);
  }
  const titled = { ...terms, siteTitle: manifest?.title };
  if (!terms.record || !game) return titled;
  const record = terms.record.signatures === undefined ? filled(terms.record, game) : terms.record;
  const fault = faultOf(record, game);
  if (fault) throw new KitError("invalid", `The manifest of ${terms.site} says that ${fault}.`);
  return { ...titled, record, gameTitle: game.title, decimals: game.decimals };
}

function filled(record: ScoreRecord, game: GameRules): ScoreRecord {
  const { unit = game.unit, higherIsBetter = game.higherIsBetter } = record;
  return checkRecord({ ...record, unit, higherIsBetter });
}

function faultOf({ value, unit, higherIsBetter = true }: ScoreRecord, game: GameRules) {
  if (value < (game.min ?? value))
    return `\`value\` must be at least ${String(game.min)}, not ${value}`;
  if (value > (game.max ?? value))
    return `\`value\` must be at most ${String(game.max)}, not ${value}`;
  if (unit && unit !== (game.unit ?? unit)) {
    return `\`unit\` must be ${JSON.stringify(game.unit)}, not ${JSON.stringify(unit)}`;
  }
  const wanted = game.higherIsBetter ?? higherIsBetter;
  return higherIsBetter === wanted ? null : `\`higherIsBetter\` must be ${String(wanted)}`;
}
