/** Clears kept in this browser until they are posted or discarded. */

import { needsWitness } from "../engine/speed.ts";
import { isObject, Stored } from "../shell/storage.ts";
import { TRUST_LEVELS } from "./api.ts";
import { type Clear, recordKeyOf, recordOf, type ScoreRecord } from "./record.ts";
import type { RunVerdict } from "./runs.ts";

export interface Parked {
  /** Chosen first, so that however often the clear is posted there is one record. */
  rkey: string;
  /** Unsigned: what is posted when there is no run, or the run is lost. */
  record: ScoreRecord;
  run: string | null;
  /** The dealer's answer to the run's finish. */
  verdict?: RunVerdict;
  /** After a `clock-mismatch`: the time at which the dealer will sign it, or null if at none. */
  late?: number | null;
  /** The dealer's record, and the player that it is bound to. */
  issued?: { did: string; record: object };
  /** Too fast to be ranked without a witness. */
  fast?: boolean;
  /** The dealer has said that it no longer has the run. */
  lapsed?: boolean;
  /** The player has asked to post it, so it is never dropped to make room. */
  tried?: boolean;
  /** What earlier releases wrote for `tried`, as true or false. */
  wanted?: boolean;
  /** The player whose repo it was sent to, until it is known whether it arrived. */
  sentTo?: string;
  /** The player gave up its signature: in a post that may have arrived, or for their own time. */
  unsigned?: boolean;
  /** When the player last left to sign in and post it, the page still expected a signature. */
  hoped?: boolean;
  /** The `late` that was on show when the player last left to sign in and post it. */
  lateShown?: number | null;
  // With any of the rest, the entry is kept so that a reloaded game is not offered again.
  /** Set once posted. */
  uri?: string;
  /** Posted, and since deleted from the repo. */
  deleted?: boolean;
  discarded?: boolean;
  /** With `discarded`: a daily that was not posted, since the account had a result for its day. */
  preceded?: boolean;
}

/** `awaited` is a run whose finish the dealer has not answered; `lapsed`, one past its deadline. */
export type Witness = "witnessed" | "awaited" | "lapsed" | "none";

export const KEPT_PER_GAME = 5;
/** The dealer keeps a run for this long after its last call. */
const RUN_LIFE_MS = 24 * 3600_000;
const KEY = /^orbview\.parked\.(\w+)\.v1$/;

function isParked(value: unknown): value is Parked {
  if (!isObject(value)) return false;
  const { rkey, record, verdict, late, uri = "" } = value;
  return (
    isObject(record) &&
    [record.value, late ?? 0].every((ms) => typeof ms === "number") &&
    [rkey, uri, record.site, record.game].every((text) => typeof text === "string") &&
    (verdict === undefined ||
      (isObject(verdict) && TRUST_LEVELS.some((level) => level === verdict.trust)))
  );
}

// A key for each clear: two tabs that rewrote one list could drop each other's.
const slots = new Map<string, Stored<Parked>>();

export function parkedSlot(rkey: string): Stored<Parked> {
  const stored = slots.get(rkey) ?? new Stored(`parked.${rkey}`, 1, isParked);
  slots.set(rkey, stored);
  return stored;
}

export const readParked = (rkey: string) => parkedSlot(rkey).read();

/** False where storage is blocked or full. */
export const outlastsPage = (rkey: string) => parkedSlot(rkey).lasts;

/** Newest first, with the posted and the discarded. */
export function allParked(): Parked[] {
  try {
    for (const key of Object.keys(localStorage)) {
      const rkey = KEY.exec(key)?.[1];
      if (rkey) parkedSlot(rkey);
    }
  } catch {
    // Storage is blocked, so the slots of this page are all there are.
  }
  return [...slots.keys()]
    .sort()
    .reverse()
    .flatMap((rkey) => readParked(rkey) ?? []);
}

/** Keeps a clear, unless it is kept already. */
export function park(clear: Clear): Parked {
  const rkey = recordKeyOf(clear);
  const same = readParked(rkey);
  if (same) return same;

  const record = recordOf(clear);
  const rivals = allParked().filter((other) => other.record.game === record.game);
  const untried = rivals.filter(
    (other) => isWaiting(other) && !other.tried && other.wanted === undefined,
  );
  untried.sort((a, b) => timeToPost(a) - timeToPost(b));
  // Faster times with no witness may rank nowhere, so they do not push out the best one that has.
  const bestWitnessed = untried.find((other) => witnessOf(other) === "witnessed");
  const slowest = untried.slice(KEPT_PER_GAME - 1).filter((other) => other !== bestWitnessed);
  const settled = rivals.filter((other) => !isWaiting(other)).slice(KEPT_PER_GAME - 1);
  for (const other of [...slowest, ...settled]) parkedSlot(other.rkey).write(undefined);

  const parked: Parked = { rkey, record, run: record.replay ? clear.run : null };
  if (needsWitness(clear.bbbv, clear.ms)) parked.fast = true;
  parkedSlot(rkey).write(parked);
  return parked;
}

/** Returns whether the change will outlast the page. */
export function updateParked(rkey: string, change: Partial<Parked>): boolean {
  const parked = readParked(rkey);
  return parked !== undefined && parkedSlot(rkey).write({ ...parked, ...change });
}

export const isWaiting = ({ uri, discarded }: Parked) => !uri && !discarded;

/** Until when its run is sure to be kept, in Unix milliseconds. */
export const deadlineOf = ({ record }: Parked) => Date.parse(record.createdAt) + RUN_LIFE_MS;

/** Whether the dealer has answered, and will sign it at no time. */
export const isRefused = ({ verdict, late }: Parked) =>
  verdict !== undefined && verdict.trust !== "witnessed" && !late;

/** A late win is posted at the server's time, for as long as that keeps its witness. */
export const timeToPost = (parked: Parked) =>
  (witnessOf(parked) === "witnessed" && parked.late) || parked.record.value;

export function witnessOf(parked: Parked): Witness {
  const { verdict, run, uri, issued, lapsed, unsigned } = parked;
  if (unsigned || isRefused(parked)) return "none";
  if (uri || issued) return verdict ? "witnessed" : "none";
  if (!run) return "none";
  if (lapsed || Date.now() >= deadlineOf(parked)) return "lapsed";
  return verdict ? "witnessed" : "awaited";
}
