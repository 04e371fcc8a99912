/** Scores, games and dates as text. */

import { findGame, type Game, isSite, SITES } from "../engine/catalog.ts";
import { DAILY_SITE } from "../engine/daily/calendar.ts";
import { SURFACES, surfacesOf } from "../engine/families.ts";
import type { LeaderboardKey, Looks, Score, Trust } from "../network/api.ts";
import { formatValue } from "../shell/values.ts";

export { formatValue };

type GameName = Pick<LeaderboardKey, "site" | "game"> & Partial<Looks>;

/** A site may take any title, even "Orb", so its own name stays in sight unless the two are alike. */
export function siteName(site: string, title?: string | null): string {
  if (isSite(site)) return SITES[site].name;
  if (site === DAILY_SITE) return "Daily";
  return title && title.toLowerCase() !== site ? `${title} (${site})` : (title ?? site);
}

/** A game's surface as it reads within a sentence, where only Klein keeps his capital. */
export const surfaceNoun = ({ surface }: Game) =>
  SURFACES[surface].name.toLowerCase().replace("klein", "Klein");

/** Such as "Medium torus, hard". The surface can be left out where it goes without saying. */
export function nameOf(game: Game, withSurface = surfacesOf(game.site).length > 1): string {
  return `${game.label}${withSurface ? ` ${surfaceNoun(game)}` : ""}${game.hard ? ", hard" : ""}`;
}

/** Our own games by their names, anyone else's by their titles or else their ids. */
export function gameName({ site, game, title }: GameName): string {
  const known = findGame(site, game);
  return known ? nameOf(known) : (title ?? (game || "Unnamed game"));
}

export const leaderboardName = (key: GameName) =>
  `${siteName(key.site, key.siteTitle)} · ${gameName(key)}`;

export const whoWins = ({ higherIsBetter }: Pick<LeaderboardKey, "higherIsBetter">) =>
  higherIsBetter ? "Higher wins" : "Lower wins";

/** What tells two leaderboards of one game apart. */
export const scaleName = (key: LeaderboardKey) =>
  `${key.unit === "ms" ? "time" : key.unit || "no unit"}, ${whoWins(key).toLowerCase()}`;

/** The API's `checked` is a number with no game behind it, which must not read as approval. */
export const trustName = (trust: Trust) => (trust === "checked" ? "unproven" : trust);

export const formatScore = (score: { value: number; unit: string } & Partial<Looks>) =>
  formatValue(score.value, score.unit, score.decimals);

/** 3BV a second, where the board is known and the value is the time that it took. */
export function formatPace({
  bbbv,
  value,
  site,
}: Pick<Score, "bbbv" | "value"> & { site?: string }): string | null {
  return bbbv === null || site === DAILY_SITE ? null : ((1000 * bbbv) / value).toFixed(2);
}

export function formatDate(when: string | number): string {
  const date = new Date(when);
  return isNaN(date.getTime()) ? "" : date.toLocaleDateString(undefined, { dateStyle: "medium" });
}

export const countOf = (count: number, noun: string) =>
  `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

/** A player's path may meet more hard moments than the total; it then only counts. */
export function crackedReading(cracked: number, total: number | undefined): string {
  return cracked > (total ?? 0) ? String(cracked) : `${cracked}/${total ?? "–"}`;
}
