// The types of /kit.js, served as /kit.d.ts.

/**
 * Asks the player to post a score, in a window of the instance's own. Call it from a click or a
 * key press, or the browser blocks that window. Rejects with a `KitError`.
 */
export function submit(score: Score | ScoreRecord): Promise<Posted>;

/** Asks the player to tell the game who they are, which a server needs to sign their scores. */
export function identify(options: { site: string }): Promise<Player>;

/**
 * The answer to a call that left this page because its pop-up was blocked; null if there was none.
 * Call it once as the page starts. Rejects as that call would have.
 */
export function resume(): Promise<Posted | Player | null>;

export interface Score {
  /** Your game's name, up to 32 bytes. */
  site: string;
  /** Which of the site's leaderboards, up to 64 bytes. */
  game?: string;
  /** A whole number. */
  value: number;
  /** Up to 32 bytes, such as `points`. A value in `ms` is shown as a time. */
  unit?: string;
  /** True unless the site's manifest says otherwise. */
  higherIsBetter?: boolean;
  /** A note of up to 100 characters. */
  detail?: string;
}

/** A whole record. One that has `signatures` is written exactly as it is. */
export interface ScoreRecord extends Score {
  $type: "com.minomobi.lab.score";
  createdAt: string;
  [field: string]: unknown;
}

export interface Player {
  did: string;
  handle: string | null;
}

export interface Posted extends Player {
  /** The record's AT URI. */
  uri: string;
  /**
   * `best`: this score is the player's best. `earlier-best`: another of theirs holds the rank.
   * `unknown`: the index did not show it in time. `not-indexed`: this instance leaves the site
   * out. `rejected`: it is in the player's repo, but the index refused it.
   */
  standing: "best" | "earlier-best" | "unknown" | "not-indexed" | "rejected";
  /** The player's row, from 1. Null, like the next two, unless `best` or `earlier-best`. */
  rank: number | null;
  /** As `rank`, but shared by equal values: 1, 1, 1, 4. */
  place: number | null;
  players: number | null;
}

/** Only with `unknown` can the score have been posted. Submitting it again makes no second record. */
export type ErrorCode =
  "cancelled" | "closed" | "invalid" | "refused-origin" | "failed" | "unknown";

export interface KitError extends Error {
  readonly name: "KitError";
  readonly code: ErrorCode;
  /** The score, to pass to `submit` again; absent if it broke a rule at once. */
  readonly record?: ScoreRecord;
}

/** `<orbview-board>`. Each property is the attribute of that name, and a parameter of `/api/board`. */
export interface OrbviewBoard extends HTMLElement {
  site: string | null;
  game: string | null;
  unit: string | null;
  /** The attribute `higher-is-better`. */
  higherIsBetter: "true" | "false" | null;
  period: "all" | "week" | "today" | null;
  trust: "claimed" | "checked" | "replayed" | "witnessed" | null;
  /** How many rows: 10 by default, and 100 at most. */
  limit: string | null;
  /** A DID or handle, whose row is highlighted, and shown wherever it falls. */
  actor: string | null;
  /** A DID or handle, whose row is in the middle. */
  around: string | null;
  /** A DID or handle. Only that player and those they follow. */
  follows: string | null;
}

declare global {
  interface HTMLElementTagNameMap {
    "orbview-board": OrbviewBoard;
  }
}
