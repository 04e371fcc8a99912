/** Scores, games and dates as text. */

import { findGame, type Game, isSite, SITES } from "../engine/catalog.ts";
import { DAILY_SITE } from "../engine/daily/calendar.ts";
import { SURFACES, surfacesOf } from "../engine/families.ts";
import type { LeaderboardKey, Score, Trust } from "../network/api.ts";
import { formatTime } from "../shell/time.ts";

type GameName = Pick<LeaderboardKey, "site" | "game">;

export const siteName = (site: string) =>
  isSite(site) ? SITES[site].name : site === DAILY_SITE ? "Daily" : site;

/** A game's surface as it reads within a sentence, where only Klein keeps his capital. */
export const surfaceNoun = ({ surface }: Game) =>
  SURFACES[surface].name.toLowerCase().replace("klein", "Klein");

/** Such as "Medium torus, hard". The surface can be left out where it goes without saying. */
export function nameOf(game: Game, withSurface = surfacesOf(game.site).length > 1): string {
  return `${game.label}${withSurface ? ` ${surfaceNoun(game)}` : ""}${game.hard ? ", hard" : ""}`;
}

/** Our own games by their names, anyone else's by their ids. */
export function gameName({ site, game }: GameName): string {
  const known = findGame(site, game);
  return known ? nameOf(known) : game || "Unnamed game";
}

export const leaderboardName = (key: GameName) => `${siteName(key.site)} · ${gameName(key)}`;

export const whoWins = ({ higherIsBetter }: Pick<LeaderboardKey, "higherIsBetter">) =>
  higherIsBetter ? "Higher wins" : "Lower wins";

/** What tells two leaderboards of one game apart. */
export const scaleName = (key: LeaderboardKey) =>
  `${key.unit === "ms" ? "time" : key.unit || "no unit"}, ${whoWins(key).toLowerCase()}`;

/** The API's `checked` is a number with no game behind it, which must not read as approval. */
export const trustName = (trust: Trust) => (trust === "checked" ? "unproven" : trust);

export function formatValue(value: number, unit: string | null): string {
  if (unit === "ms" && value >= 0) return formatTime(value);
  return unit ? `${value.toLocaleString()} ${unit}` : value.toLocaleString();
}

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
