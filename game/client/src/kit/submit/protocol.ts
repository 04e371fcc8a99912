/**
 * What the kit and the confirm page say to each other. A game may keep an old kit for a long
 * time, so the page must go on understanding all of this.
 */

import { isJsonObject } from "../../verify/json.ts";
import type { ErrorCode, Player, Posted, ScoreRecord } from "../public.d.ts";

/** A game's request. It travels in the page's fragment, as `ask=JSON`, so no server sees it. */
export interface Ask {
  /** A secret that names the request and its mailbox. */
  id: string;
  site: string;
  /** Absent if the game asks only who the player is. */
  record?: ScoreRecord;
  /** The game's address, if it gave its tab to the page. */
  back?: string;
}

export interface Failure {
  code: ErrorCode;
  message: string;
}

export type Outcome = { result: Player | Posted } | Failure;

/** Where the page stands. It is `away` while the player signs in, and `left` once it unloads. */
export interface Note {
  stage: "open" | "away" | "left" | "done";
  /** What is true if nothing more is heard. */
  outcome: Outcome;
  /** Whether the game holds the page's window, and so can see for itself when it closes. */
  linked: boolean;
  /** Notes come both as messages and through the mailbox, so this orders them. */
  at: number;
}

/** The page says `hello` to its opener. The kit's `here` has the browser prove the game's origin. */
export interface Message {
  orbview: "hello" | "here" | "note";
  id: string;
  note?: Note;
}

export const CLOSED: Failure = { code: "closed", message: "The window was closed." };
export const CANCELLED: Failure = { code: "cancelled", message: "Cancelled." };
export const UNKNOWN: Failure = {
  code: "unknown",
  message: "The score may or may not have been posted. Posting it again is safe.",
};

const MAILBOX_MS = 5000;

export const messageIn = ({ data }: MessageEvent<unknown>, id: string) =>
  isJsonObject(data) && data.id === id ? (data as unknown as Message) : undefined;

/**
 * Leaves a note, if given one, and returns the note in force: the first that is `done`, or else the
 * latest, or null. Undefined if the instance does not answer.
 */
export async function useMailbox(
  instance: string,
  id: string,
  note?: Note,
): Promise<Note | null | undefined> {
  try {
    // As plain text, which needs no preflight.
    const response = await fetch(`${instance}/api/kit/mailbox`, {
      method: "POST",
      body: JSON.stringify({ id, note: JSON.stringify(note), final: note?.stage === "done" }),
      keepalive: note !== undefined,
      signal: AbortSignal.timeout(MAILBOX_MS),
    });
    if (!response.ok) return undefined;
    const answer = (await response.json()) as { note: string | null };
    return JSON.parse(answer.note ?? "null") as Note | null;
  } catch {
    return undefined;
  }
}
