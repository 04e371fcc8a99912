/** Which leaderboard an address names; and if there is none, why not and what comes nearest. */

import { findGame, type Game, gameOfSize, isSite, type Site, SITES } from "../../engine/catalog.ts";
import {
  ApiError,
  getGames,
  getLeaderboard,
  getSites,
  type LeaderboardKey,
  type Looks,
} from "../../network/api.ts";
import { gameName, leaderboardName, nameOf, siteName, surfaceNoun } from "../../panels/figures.ts";
import { LISTED_GAMES } from "../../panels/game-order.ts";
import { nearest } from "../../shell/spelling.ts";

/** How far back a wrong name is looked for, in pages of the most lately played. */
const SEARCHED_PAGES = 5;
const MOST_OFFERS = 3;
const LONGEST_QUOTE = 64;

/** An address's words, any of which may be wrong. */
export interface Asked {
  site: string;
  game: string | undefined;
  unit: string | undefined;
  higherIsBetter: string | undefined;
}

export interface Miss {
  why: string;
  /** Never empty, and nearest first. */
  offers: LeaderboardKey[];
}

const timed = (site: string, game: string): LeaderboardKey => ({
  site,
  game,
  unit: "ms",
  higherIsBetter: false,
});

export const keyOf = ({ site, id }: Game) => timed(site, id);

/** Our own leaderboards, which exist before anyone has played on them. */
export const OURS = LISTED_GAMES.map(keyOf);

export const usualLeaderboard = (site: Site) =>
  timed(site, gameOfSize(site, SITES[site].defaultSize)?.id ?? "");

export const isSame = (a: LeaderboardKey, b: LeaderboardKey) =>
  a.site === b.site &&
  a.game === b.game &&
  a.unit === b.unit &&
  a.higherIsBetter === b.higherIsBetter;

export function readAsked(query: URLSearchParams): Asked {
  const site = query.get("site") ?? "orb";
  return {
    site,
    game: query.get("game") ?? (isSite(site) ? usualLeaderboard(site).game : undefined),
    unit: query.get("unit") ?? undefined,
    higherIsBetter: query.get("higherIsBetter") ?? undefined,
  };
}

const fitsUnit = (asked: Asked, key: LeaderboardKey) => (asked.unit ?? key.unit) === key.unit;
const fitsDirection = ({ higherIsBetter }: Asked, key: LeaderboardKey) =>
  higherIsBetter === undefined || higherIsBetter === String(key.higherIsBetter);
const isDirection = (text: string | undefined) => [undefined, "true", "false"].includes(text);

/** One of our own needs no word from the server. */
export function ownLeaderboard(asked: Asked): LeaderboardKey | undefined {
  const key = OURS.find(({ site, game }) => site === asked.site && game === asked.game);
  return key && fitsUnit(asked, key) && fitsDirection(asked, key) ? key : undefined;
}

/** Any other exists if somebody is on it. Throws `ApiError` if the server cannot say. */
export async function playedLeaderboard(
  asked: Asked,
): Promise<(LeaderboardKey & Partial<Looks>) | undefined> {
  if (!isDirection(asked.higherIsBetter)) return undefined;
  const direction = asked.higherIsBetter === undefined ? null : asked.higherIsBetter === "true";
  const query = { ...asked, higherIsBetter: direction, trust: "claimed", limit: 1 } as const;
  const page = await getLeaderboard(query).catch(unlessTooLong);
  if (!page?.players) return undefined;
  const { site, game, unit, higherIsBetter, siteTitle, title } = page;
  return { site, game, unit, higherIsBetter, siteTitle, title };
}

/** The API refuses a name that no record could hold, and such a name matches nothing. */
function unlessTooLong(error: unknown): null {
  if (error instanceof ApiError && error.status === 400) return null;
  throw error;
}

export async function explainMiss(asked: Asked): Promise<Miss> {
  const ofSite = await leaderboardsOf(asked.site);
  if (ofSite.length > 0) return { why: whyNot(asked, ofSite), offers: offersFor(asked, ofSite) };
  const sites = [...Object.keys(SITES), ...(await listedSites())];
  const meant = nearest(asked.site, sites, (site) => [site]).at(0);
  const others = meant === undefined ? [] : await leaderboardsOf(meant);
  return {
    why: `This server has no scores from a site named ${quote(asked.site)}.`,
    offers: offersFor(asked, others),
  };
}

function whyNot(asked: Asked, ofSite: readonly LeaderboardKey[]): string {
  const { site, game, unit, higherIsBetter } = asked;
  const namesakes = ofSite.filter((key) => key.game === (game ?? ""));
  if (namesakes.length === 0) {
    return game
      ? `${siteName(site)} has no game named ${quote(game)} on this server.`
      : `This address names ${siteName(site)}, but none of its games.`;
  }
  if (!isDirection(higherIsBetter)) return "In an address, higherIsBetter is “true” or “false”.";
  const scale =
    unit !== undefined && !namesakes.some((key) => fitsUnit(asked, key))
      ? `that is scored ${unit ? `in ${quote(unit)}` : "without a unit"}`
      : `where ${higherIsBetter === "true" ? "higher" : "lower"} wins`;
  return `${leaderboardName(namesakes[0])} has no board ${scale}.`;
}

/** `ofSite` are the leaderboards of the site that was meant, in the order to fall back on. */
function offersFor(asked: Asked, ofSite: readonly LeaderboardKey[]): LeaderboardKey[] {
  const { game } = asked;
  const misfiled = OURS.filter((key) => key.game === game && key.site !== ofSite.at(0)?.site);
  const pool = [...ofSite, ...misfiled];
  const namesakes = pool.filter((key) => key.game.toLowerCase() === game?.toLowerCase());
  const fit = (key: LeaderboardKey) =>
    Number(fitsUnit(asked, key)) + Number(fitsDirection(asked, key));
  const choices = [
    namesakes.sort((a, b) => fit(b) - fit(a)),
    game ? nearest(game, pool, namesOf) : [],
    ofSite,
  ];
  const usual = Object.keys(SITES).filter(isSite).map(usualLeaderboard);
  return (choices.find((keys) => keys.length > 0) ?? usual).slice(0, MOST_OFFERS);
}

function namesOf(key: LeaderboardKey): string[] {
  const game = findGame(key.site, key.game);
  if (!game) return [key.game, gameName(key)];
  return [game.id, game.size, nameOf(game), nameOf(game, false), game.surface, surfaceNoun(game)];
}

async function leaderboardsOf(site: string): Promise<LeaderboardKey[]> {
  const keys = isSite(site) ? [usualLeaderboard(site), ...OURS] : [];
  for await (const { games } of pages((cursor) => getGames(site, cursor).catch(unlessTooLong))) {
    keys.push(...games);
  }
  return keys.filter((key, i) => key.site === site && keys.findIndex((k) => isSame(k, key)) === i);
}

async function listedSites(): Promise<string[]> {
  const names = [];
  for await (const { sites } of pages(getSites)) names.push(...sites.map(({ site }) => site));
  return names;
}

async function* pages<Page extends { cursor: string | null }>(
  get: (cursor: string | null) => Promise<Page | null>,
): AsyncGenerator<Page> {
  let page = await get(null);
  for (let read = 1; page; read++) {
    yield page;
    page = page.cursor && read < SEARCHED_PAGES ? await get(page.cursor) : null;
  }
}

const quote = (text: string) =>
  `“${text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text}”`;
