/** The leaderboard's HTTP API, as `/openapi.json` describes it. */

export const TRUST_LEVELS = ["rejected", "claimed", "checked", "replayed", "witnessed"] as const;
export type Trust = (typeof TRUST_LEVELS)[number];
export type Period = "all" | "week" | "today";
export type Sort = "value" | "3bvs";

/** Names one leaderboard. */
export interface BoardKey {
  site: string;
  game: string | null;
  unit: string | null;
  higherIsBetter: boolean;
}

export interface Profile {
  did: string;
  /** Null unless verified. */
  handle: string | null;
  displayName: string | null;
  avatar: string | null;
}

export interface Score extends Profile {
  uri: string;
  value: number;
  createdAt: string;
  detail: string | null;
  trust: Trust;
  flags: string[];
  bbbv: number | null;
  hasReplay: boolean;
}

export interface Row extends Score {
  rank: number;
}

export interface BoardQuery extends Partial<BoardKey> {
  period?: Period;
  trust?: Trust;
  sort?: Sort;
  limit?: number;
  cursor?: string | null;
  actor?: string;
  follows?: string;
  /** Asks for the rank that this value would take. */
  value?: number;
  /** Asks for an answer at least as fresh as this live event. */
  version?: number;
}

export interface BoardPage extends BoardKey {
  trust: Trust;
  sort: Sort;
  players: number;
  pending: number;
  cursor: string | null;
  rows: Row[];
  you?: Row | null;
  wouldRank?: number;
}

export interface PastScore extends Score, BoardKey {
  reason: string | null;
}

export interface FullScore extends PastScore {
  /** The mesh on which the verdict was reached. */
  mesh: string | null;
  record: Record<string, unknown>;
}

export interface PlayerPage extends Profile {
  bests: (Row & BoardKey & { players: number })[];
  /** Newest first. */
  history: PastScore[];
  cursor: string | null;
}

export interface GamesPage {
  games: (BoardKey & { players: number; scores: number })[];
  cursor: string | null;
}

export interface Status {
  backfill: { done: boolean; pending: number; failed: number };
  jetstream: { connected: boolean; cursor: number | null; idleSeconds: number | null };
  reconcile: { differences: number };
  verify: { pending: number };
  scores: number;
}

export class ApiError extends Error {
  /** `status` is 0 when the server did not answer in time, or not with JSON. */
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }

  /** Whether the same call may succeed later. */
  get passing(): boolean {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

const TIMEOUT_MS = 15_000;

async function call<Answer>(url: string, init: RequestInit, timeoutMs: number): Promise<Answer> {
  let response, answer: unknown;
  try {
    response = await fetch(url, { ...init, signal: AbortSignal.timeout(timeoutMs) });
    answer = await response.json();
  } catch {
    throw new ApiError(0, "The leaderboard server cannot be reached.");
  }
  if (response.ok) return answer as Answer;
  const message = (answer as { message?: string } | null)?.message;
  throw new ApiError(response.status, message ?? `The server answered ${response.status}.`);
}

/** A query string without the parameters that are null or undefined. */
export function queryString(parameters: object): string {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? null) !== null);
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
}

function get<Answer>(path: string, parameters: object = {}): Promise<Answer> {
  return call(`${path}?${queryString(parameters)}`, { cache: "no-cache" }, TIMEOUT_MS);
}

export function post<Answer>(path: string, body: object, timeoutMs = TIMEOUT_MS): Promise<Answer> {
  const headers = { "content-type": "application/json" };
  return call(path, { method: "POST", headers, body: JSON.stringify(body) }, timeoutMs);
}

export const getBoard = (query: BoardQuery) =>
  get<BoardPage>("/api/board", { ...query, game: query.game ?? "" });

export const getScore = (uri: string) => get<FullScore>("/api/score", { uri });

export const getGames = (cursor: string | null) =>
  get<GamesPage>("/api/games", { cursor, limit: 100 });

export const getPlayer = (query: { actor: string } & BoardQuery) =>
  get<PlayerPage>("/api/player", query);

/** The witnessed scores that were each the best of their day, oldest first. */
export const getRecords = (site: string, game: string) =>
  get<{ records: Score[] }>("/api/records", { site, game });

export const getStatus = () => get<Status>("/api/status");

/** Asks the indexer to read a repo now. If it will not, the change still arrives by the stream. */
export async function requestRefresh(did: string): Promise<void> {
  await post("/api/refresh", { did }).catch(() => undefined);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
