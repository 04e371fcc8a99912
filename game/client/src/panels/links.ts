/** The addresses of our own pages. */

import { findGame, isSite } from "../engine/catalog.ts";
import { type LeaderboardKey, queryString, type Score } from "../network/api.ts";
import { readable } from "../shell/address.ts";
import type { View } from "./leaderboard/view.ts";

export const replayUrl = (uri: string) => `/replay/?uri=${readable(encodeURIComponent(uri))}`;

export const playerUrl = (actor: string) => `/player/?actor=${readable(encodeURIComponent(actor))}`;

/** The parameters that name a leaderboard. Our own sites need no unit or direction. */
export function keyParameters({ site, game, unit, higherIsBetter }: Partial<LeaderboardKey>) {
  const usual = unit === "ms" && higherIsBetter === false && isSite(site ?? "");
  return {
    site,
    game: game ?? "",
    unit: usual ? undefined : unit,
    higherIsBetter: usual ? undefined : higherIsBetter,
  };
}

export function leaderboardUrl(key: Partial<LeaderboardKey>, view: View = {}): string {
  return `/boards/?${readable(queryString({ ...keyParameters(key), ...view }))}`;
}

/** A score's leaderboard as it opens, with its player's row. A claimed score is not in that view. */
export function openingUrl(score: LeaderboardKey & Pick<Score, "did" | "trust">): string {
  return score.trust === "claimed"
    ? rankingUrl(score)
    : leaderboardUrl(score, { player: score.did });
}

/** The ranking among all times that a score counts in, with its player's row. */
export function rankingUrl(score: LeaderboardKey & Pick<Score, "did" | "trust">): string {
  const trust = score.trust === "claimed" ? score.trust : undefined;
  const filters: View = findGame(score.site, score.game) ? { tab: "all", trust } : {};
  return leaderboardUrl(score, { ...filters, player: score.did });
}
