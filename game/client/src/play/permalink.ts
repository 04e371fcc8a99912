import {
  type Game,
  gameOfSize,
  hasHardGames,
  meshOrDefault,
  type Site,
  SITES,
} from "../engine/catalog.ts";
import type { Mesh } from "../engine/surface.ts";

export interface Permalink {
  game: Game;
  seed: string;
  /** The mines depend on the first cell, so without it a link names only the surface. */
  first?: number;
  mesh?: Mesh;
  /** Only for a race: the part of its query that names the ghost. */
  race?: string;
}

const RACE_PARAMETERS = ["race", "by", "ghost"];

/** The path and query that start a practice game on this board. */
export function permalink({ game, seed, first, mesh }: Permalink): string {
  const query = new URLSearchParams({ seed, size: game.size });
  if (game.hard) query.set("hard", "1");
  if (first !== undefined) query.set("first", String(first));
  if (mesh && mesh !== game.defaultMesh) query.set("mesh", mesh);
  return `${SITES[game.site].page}?${query.toString()}`;
}

/** Where a practice game is played: its board's permalink, with its ghost if it is a race. */
export const practiceAddress = (link: Permalink) =>
  permalink(link) + (link.race ? `&${link.race}` : "");

/** The game with this size, or the default one if there is no such size. */
export function gameOrDefault(site: Site, size: string | null, hard: boolean): Game {
  const withSize = (name: string) => gameOfSize(site, name, hard && hasHardGames(site));
  const game = withSize(size?.toLowerCase() ?? "") ?? withSize(SITES[site].defaultSize);
  if (!game) throw new Error(`${site} has no default size`);
  return game;
}

/** The game that a query asks for, with or without a seed. */
export function linkedGame(site: Site, query: URLSearchParams): Game | undefined {
  if (!query.get("seed") && !query.has("size") && !query.has("hard")) return undefined;
  return gameOrDefault(site, query.get("size"), query.get("hard") === "1");
}

export function readPermalink(site: Site, query: URLSearchParams): Permalink | undefined {
  const game = linkedGame(site, query);
  const seed = query.get("seed");
  if (!game || !seed) return undefined;
  const cell = /^\d+$/.exec(query.get("first") ?? "");
  const first = cell && Number(cell[0]) < game.cells ? Number(cell[0]) : undefined;
  const link = { game, seed, first, mesh: meshOrDefault(game, query.get("mesh")) };
  // Another first cell would make another board than the ghost's.
  if (first === undefined || !asksForRace(query)) return link;
  const ghost = [...query].filter(([name]) => RACE_PARAMETERS.includes(name));
  return { ...link, race: new URLSearchParams(ghost).toString() };
}

/** Whether a link asks for a race, however broken its ghost may be. */
export const asksForRace = (query: URLSearchParams) =>
  RACE_PARAMETERS.some((name) => query.has(name));

const LONGEST_QUOTE = 24;

/** The parts of a query, such as `size=kl`, that name nothing and so had no say in `game`. */
export function ignoredParameters(game: Game, query: URLSearchParams): string[] {
  const link = readPermalink(game.site, query);
  const understood = {
    size: query.get("size")?.toLowerCase() === game.size,
    hard: query.get("hard") === (game.hard ? "1" : "0"),
    first: link?.first !== undefined,
    mesh: link?.mesh === query.get("mesh"),
  };
  return Object.entries(understood)
    .filter(([name, fits]) => !fits && query.get(name))
    .map(([name]) => `${name}=${query.get(name)?.slice(0, LONGEST_QUOTE) ?? ""}`);
}

const SEED_LETTERS = "0123456789abcdefghjkmnpqrstvwxyz";

/** 80 random bits, as four groups of four letters. */
export function freshSeed(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(
    bytes,
    (byte, i) => (i && i % 4 === 0 ? "-" : "") + SEED_LETTERS[byte & 31],
  ).join("");
}
