/** Holds a request against the rules of a record and of its site's manifest. */

import type { ScoreRecord } from "../../kit/public.d.ts";
import { KitError } from "../../kit/submit/errors.ts";
import { checkRecord, siteFor } from "../../kit/submit/rules.ts";
import { type GameRules, getManifest, post, type SiteManifest } from "../../network/api.ts";
import { pause } from "../../shell/time.ts";
import { brokenBound } from "../../verify/bounds.ts";

/** What the player is shown, and what a press agrees to. */
export interface Terms {
  site: string;
  /** Null if the game asks only who the player is. */
  record: ScoreRecord | null;
  siteTitle?: string;
  game?: GameRules;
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
export async function fetchRules({ site, record }: Terms): Promise<SiteManifest> {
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
  // Any page can give itself an opaque origin, so one that proves none deserves no less.
  if (origins && !origins.includes(origin ?? "null")) {
    const who = origin === "null" ? "a page with an opaque origin" : (origin ?? "an unknown page");
    const why = `The manifest of ${terms.site} does not list ${who} among those that may submit.`;
    throw new KitError("refused-origin", why);
  }
  const titled = { ...terms, siteTitle: manifest?.title };
  if (!terms.record || !game) return titled;
  // A reader that lacks the manifest would rank the record the wrong way up without this.
  const { signatures, higherIsBetter = game.higherIsBetter } = terms.record;
  const record = signatures ? terms.record : checkRecord({ ...terms.record, higherIsBetter });
  const fault = faultOf(record, game);
  if (fault) throw new KitError("invalid", `The manifest of ${terms.site} says that ${fault}.`);
  return { ...titled, record, game };
}

/** The unit and direction in which the index ranks a record. */
export const scaleOf = ({ unit, higherIsBetter }: ScoreRecord, game?: GameRules) => ({
  unit: unit?.length ? unit : (game?.unit ?? ""),
  higherIsBetter: higherIsBetter ?? game?.higherIsBetter ?? true,
});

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
