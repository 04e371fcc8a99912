/** What the kit keeps in the game's tab, so that it outlasts a reload or a redirect. */

import { isJsonObject } from "../../verify/json.ts";
import type { Ask } from "./protocol.ts";

/** A request that the kit is waiting on. */
export interface Attempt {
  ask: Ask;
  /** What the game asked for, as text: the same for a second press. */
  subject: string;
  /** Whether an earlier attempt at this score may have posted it. */
  inDoubt: boolean;
}

export interface Memory {
  /** The `createdAt` of each subject that may have been posted. With it, a retry is the same record. */
  unsettled: Record<string, string>;
  /** The attempt for which this tab went to the confirm page. */
  redirected?: Attempt;
}

const KEY = "orbview.kit.v1";
/** After this, an equal score is taken to be from another game. */
const RETRY_MS = 3_600_000;

let memory: Memory | undefined;

export const recall = (): Memory => (memory ??= read());

/** Returns whether the memory will outlast the page. A sandboxed frame has no storage. */
export function remember(): boolean {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(recall()));
    return true;
  } catch {
    return false;
  }
}

export function unsettledSince(subject: string): string | undefined {
  const { unsettled } = recall();
  const recent = ([, createdAt]: [string, string]) => Date.now() - Date.parse(createdAt) < RETRY_MS;
  recall().unsettled = Object.fromEntries(Object.entries(unsettled).filter(recent));
  return recall().unsettled[subject];
}

function read(): Memory {
  try {
    const kept: unknown = JSON.parse(sessionStorage.getItem(KEY) ?? "");
    if (isJsonObject(kept) && isJsonObject(kept.unsettled)) {
      const { redirected } = kept;
      const isWhole = !redirected || (isJsonObject(redirected) && isJsonObject(redirected.ask));
      if (isWhole) return kept as unknown as Memory;
    }
  } catch {
    // Blocked, absent or damaged.
  }
  return { unsettled: {} };
}
