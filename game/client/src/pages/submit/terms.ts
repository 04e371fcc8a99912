/** Holds a request against the rules of a record and of its site's manifest. */

import type { ScoreRecord } from "../../kit/public.d.ts";
import { KitError } from "../../kit/submit/errors.ts";
import { checkRecord, siteFor } from "../../kit/submit/rules.ts";
import {
  type GameRules,
  getLeaderboard,
  getManifest,
  post,
  type SiteManifest,
} from "../../network/api.ts";
import { pause } from "../../shell/time.ts";
import { brokenBound } from "../../verify/bounds.ts";

/** What the player is shown, and what a press agrees to. */
export interface Terms {
  site: string;
  /** Null if the game asks only who the player is. */
  record: ScoreRecord | null;
  siteTitle?: string;
  gameTitle?: string;
  decimals?: number;
  siteUnit?: string;
}

interface Rules extends Pick<SiteManifest, "manifest" | "game"> {
  /** Whether the game's most played leaderboard is in the manifest's unit. */
  joinsUnit?: boolean;
}

const FETCH_MS = 5000;

/** Throws `KitError`. */
export function readAsk(ask: Record<string, unknown>): Terms {
  if (ask.record === undefined) return { site: siteFor({ site: ask.site }), record: null };
  const record = checkRecord(ask.record);
  return { site: record.site, record };
}

/** Throws `ApiError`. */
export async function fetchRules(terms: Terms): Promise<Rules> {
  const { manifest, game } = await fetchManifest(terms);
  const { site, record } = terms;
  if (!record || !game?.unit || record.unit !== undefined) return { manifest, game };
  const { higherIsBetter = game.higherIsBetter ?? true } = record;
  const board = await getLeaderboard({ site, game: game.game, higherIsBetter, limit: 1 });
  return { manifest, game, joinsUnit: board.players > 0 && board.unit === game.unit };
}

async function fetchManifest({ site, record }: Terms): Promise<SiteManifest> {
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
export function applyRules(terms: Terms, origin: string | null, rules: Rules): Terms {
  const { manifest, game, joinsUnit = false } = rules;
  const origins = manifest?.origins;
  if (origins && (origin === null || !origins.includes(origin))) {
    const who = origin === "null" ? "a page with an opaque origin" : (origin ?? "an unknown page");
    const why = `The manifest of ${terms.site} does not list ${who} among those that may submit.`;
    throw new KitError("refused-origin", why);
  }
  const titled = { ...terms, siteTitle: manifest?.title };
  if (!terms.record || !game) return titled;
  const isSigned = terms.record.signatures !== undefined;
  const record = isSigned ? terms.record : filled(terms.record, game, joinsUnit);
  const fault = faultOf(record, game);
  if (fault) throw new KitError("invalid", `The manifest of ${terms.site} says that ${fault}.`);
  return { ...titled, record, gameTitle: game.title, decimals: game.decimals, siteUnit: game.unit };
}

/**
 * A unit is part of a leaderboard's name, so adding one could part the score from the game's others.
 * It is added only where they have it.
 */
function filled(record: ScoreRecord, game: GameRules, joinsUnit: boolean): ScoreRecord {
  const { unit = joinsUnit ? game.unit : undefined, higherIsBetter = game.higherIsBetter } = record;
  return checkRecord({ ...record, unit, higherIsBetter });
}

function faultOf(record: ScoreRecord, game: GameRules): string | null {
  const broken = brokenBound(record, game);
  if (!broken) return null;
  const wanted = JSON.stringify(game[broken]);
  return {
    min: `\`value\` must be at least ${wanted}, not ${record.value}`,
    max: `\`value\` must be at most ${wanted}, not ${record.value}`,
    unit: `\`unit\` must be ${wanted}, not ${JSON.stringify(record.unit)}`,
    higherIsBetter: `\`higherIsBetter\` must be ${wanted}`,
  }[broken];
}
