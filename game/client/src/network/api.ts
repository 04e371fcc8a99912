/** Calls to the leaderboard's HTTP API. Their types are generated from `/openapi.json`. */

import type {
  FullScore,
  GamesPage,
  GetBoardQuery,
  GetPlayerQuery,
  Health,
  Leaderboard,
  LeaderboardPage,
  PlayerPage,
  RecordTimes,
  Score,
  SiteManifest,
  SitesPage,
  Status,
  Trust,
  WitnessKeys,
} from "./api-types.ts";

export type * from "./api-types.ts";

export const TRUST_LEVELS = [
  "rejected",
  "claimed",
  "checked",
  "replayed",
  "witnessed",
] as const satisfies Trust[];

/** Names one leaderboard. */
export type LeaderboardKey = Pick<Leaderboard, "site" | "game" | "unit" | "higherIsBetter">;

/** What a site's manifest says about showing one of its games. */
export type Looks = Pick<Leaderboard, "siteTitle" | "title" | "url" | "decimals">;

export type Profile = Pick<Score, "did" | "handle" | "displayName" | "avatar">;

/** Whether a score still awaits its verdict. One that the verifier failed on is tried again. */
export const isUnjudged = ({ reason }: Pick<FullScore, "reason">) =>
  reason === "pending" || reason === "verifier-error";

/** A query in which null, like undefined, leaves a parameter out. */
type Loose<Query> = { [Name in keyof Query]?: Query[Name] | null };

export type LeaderboardQuery = Loose<GetBoardQuery>;

export class ApiError extends Error {
  /** `status` is 0 when the server did not answer in time, or not with JSON. */
  constructor(
    readonly status: number,
    message: string,
    readonly answer: unknown = null,
  ) {
    super(message);
  }

  /** Whether the same call may succeed later. */
  get passing(): boolean {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

const TIMEOUT_MS = 15_000;

export async function call<Answer>(
  url: string,
  init: RequestInit,
  timeoutMs = TIMEOUT_MS,
): Promise<Answer> {
  let response, answer: unknown;
  try {
    response = await fetch(url, { ...init, signal: AbortSignal.timeout(timeoutMs) });
    answer = await response.json();
  } catch {
    throw new ApiError(0, "The leaderboard server cannot be reached.");
  }
  if (response.ok) return answer as Answer;
  const message = (answer as { message?: string } | null)?.message;
  throw new ApiError(response.status, message ?? `The server answered ${response.status}.`, answer);
}

/** A query string without the parameters that are null or undefined. */
export function queryString(parameters: object): string {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? null) !== null);
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
}

export function get<Answer>(path: string, parameters: object = {}): Promise<Answer> {
  return call(`${path}?${queryString(parameters)}`, { cache: "no-cache" });
}

export function post<Answer>(path: string, body: object, timeoutMs = TIMEOUT_MS): Promise<Answer> {
  const headers = { "content-type": "application/json" };
  return call(path, { method: "POST", headers, body: JSON.stringify(body) }, timeoutMs);
}

export const getLeaderboard = (query: LeaderboardQuery) =>
  get<LeaderboardPage>("/api/board", { ...query, game: query.game ?? "" });

export const getScore = (uri: string) => get<FullScore>("/api/score", { uri });

/** The sites, and one site's leaderboards, with the most lately played first. */
export const getSites = (cursor: string | null) =>
  get<SitesPage>("/api/sites", { cursor, limit: 100 });

export const getGames = (site: string, cursor: string | null) =>
  get<GamesPage>("/api/games", { site, order: "recent", cursor, limit: 100 });

export const getPlayer = (query: { actor: string } & Loose<GetPlayerQuery>) =>
  get<PlayerPage>("/api/player", query);

/** The witnessed scores that were each the best of their day, oldest first. */
export const getRecordTimes = (site: string, game: string) =>
  get<RecordTimes>("/api/records", { site, game });

export const getManifest = (site: string, game: string) =>
  get<SiteManifest>("/api/manifest", { site, game });

export const getWitnessKeys = () => get<WitnessKeys>("/api/witness");

export const getStatus = () => get<Status>("/api/status");

/** An unhealthy instance answers 503, and that answer is the one wanted. */
export async function getHealth(): Promise<Health> {
  try {
    return await get<Health>("/api/health");
  } catch (error) {
    const answer = error instanceof ApiError ? error.answer : null;
    if (answer && typeof answer === "object" && "checks" in answer) return answer as Health;
    throw error;
  }
}

/** Asks the indexer to read a repo now. If it will not, the change still arrives by the stream. */
export async function requestRefresh(did: string): Promise<void> {
  await post("/api/refresh", { did }).catch(() => undefined);
}

/** Why a call failed, in a visitor's words. The API's own messages are written for programmers. */
export function describeFailure(error: unknown): string {
  if (!(error instanceof ApiError)) {
    console.error(error);
    return "Something went wrong in this page. Reloading it may help.";
  }
  if (error.status === 0) return error.message;
  if (error.status === 429) return "The server has had too many requests from your network.";
  if (error.status === 503) return "The server is busy, or cannot reach its database.";
  return error.passing ? "The server had a fault." : "The server refused the request.";
}
