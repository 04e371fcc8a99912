/** Where a score that was just posted stands, as far as the index shows in a few seconds. */

import type { Posted, ScoreRecord } from "../../kit/public.d.ts";
import { getLeaderboard, getScore, isUnjudged, requestRefresh } from "../../network/api.ts";
import { readConfig } from "../../shell/config.ts";
import { pause } from "../../shell/time.ts";

export type Standing = Pick<Posted, "standing" | "rank" | "place" | "players">;

const WAIT_MS = 10_000;
const POLL_MS = 400;

export const isIndexed = (site: string) => readConfig().sites?.includes(site) ?? true;

const unranked = (standing: Posted["standing"]): Standing => ({
  standing,
  rank: null,
  place: null,
  players: null,
});

/** All that can be said without asking the index. */
export const standingUnasked = (site: string) =>
  unranked(isIndexed(site) ? "unknown" : "not-indexed");

export async function findStanding(did: string, uri: string, record: ScoreRecord) {
  if (isIndexed(record.site)) {
    void requestRefresh(did);
    const deadline = Date.now() + WAIT_MS;
    const timeUp = pause(WAIT_MS);
    while (Date.now() < deadline) {
      const found = await Promise.race([lookUp(did, uri).catch(() => undefined), timeUp]);
      if (found) return found;
      await pause(POLL_MS);
    }
  }
  return standingUnasked(record.site);
}

async function lookUp(did: string, uri: string): Promise<Standing | undefined> {
  const score = await getScore(uri);
  if (isUnjudged(score)) return undefined;
  if (score.trust === "rejected") return unranked("rejected");
  const { site, game, unit, higherIsBetter, value } = score;
  const query = { site, game, unit, higherIsBetter, actor: did, limit: 1 };
  const { you, players } = await getLeaderboard(query);
  // The board may be a moment behind the score.
  if (!you || (higherIsBetter ? you.value < value : you.value > value)) return undefined;
  const standing = you.uri === uri ? "best" : "earlier-best";
  return { standing, rank: you.rank, place: you.place, players };
}
