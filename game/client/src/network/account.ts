/** Who is signed in, and what they do to their repo. The tokens stay with the OAuth client. */

import { readConfig } from "../shell/config.ts";
import { keepAddress } from "../shell/return-address.ts";
import { isObject, Stored } from "../shell/storage.ts";
import { parseActor } from "./actor.ts";
import { requestRefresh } from "./api.ts";
import { readParked, updateParked, witnessOf } from "./parked.ts";
import type { Account, Return } from "./pds/sessions.ts";
import { asProblem, Problem, UnknownOutcome } from "./problems.ts";
import { scoreUri } from "./record.ts";
import { announceScoreChange, type ScoreChange } from "./score-changes.ts";

export type { Account };

const stored = new Stored(
  "account",
  1,
  (value): value is Account => isObject(value) && typeof value.did === "string",
);
/** Accounts that have signed out, until their tokens are known to have left this browser. */
const signedOut = new Stored(
  "signed-out",
  1,
  (value): value is string[] =>
    Array.isArray(value) && value.every((did) => typeof did === "string"),
);
const listeners: (() => void)[] = [];

export const currentAccount = (): Account | undefined => stored.read();
const isSignedIn = (did: string) => currentAccount()?.did === did;

/** Calls back after a sign-in or sign-out, in this tab or another. */
export function onAccountChange(listener: () => void): void {
  listeners.push(listener);
  stored.onChangeElsewhere(listener);
}

function setAccount(account: Account | undefined): void {
  const before = currentAccount()?.did;
  stored.write(account);
  if (before && before !== account?.did) signedOut.write([...(signedOut.read() ?? []), before]);
  for (const listener of listeners) listener();
  void finishSignOuts();
}

type OAuth = typeof import("./oauth.ts");

async function withOAuth<T>(use: (oauth: OAuth) => Promise<T>): Promise<T> {
  const oauth = await import("./oauth.ts").catch(() => {
    throw new Problem("The sign-in code could not be loaded. Reload once the server is back.");
  });
  return use(oauth).catch((error: unknown) => {
    throw asProblem(error);
  });
}

// One tab's refresh voids the token that another is about to send, so tabs use the repo in turn.
const inTurn = async <T>(work: () => Promise<T>) => navigator.locks.request("orbview.repo", work);

/** Why signing in cannot work from this page, or null. */
export function signInObstacle(): string | null {
  const { signInProblem, loopbackHost, publicUrl } = readConfig();
  const atHome = loopbackHost
    ? location.protocol === "http:" && location.hostname === loopbackHost
    : location.origin === publicUrl;
  return signInProblem ?? (atHome ? null : `Sign-in works only at ${publicUrl}.`);
}

/** Leaves for the player's own sign-in page. `rkey` is a parked clear to post on coming back. */
export async function signIn(typed: string, rkey?: string): Promise<void> {
  const actor = parseActor(typed);
  if (!actor) throw new Problem("That is not a handle. One looks like name.bsky.social.");
  const parked = rkey && readParked(rkey);
  const hoped = parked ? witnessOf(parked) !== "none" : false;
  const lateShown = parked ? parked.late : undefined;
  const url = await withOAuth((oauth) => oauth.authorizeUrl(actor, rkey));
  if (rkey && !updateParked(rkey, { tried: true, hoped, lateShown })) {
    throw new Problem("This browser's storage is blocked or full, so the time would be lost.");
  }
  keepAddress();
  location.assign(url);
}

/** Completes the sign-in that this page load is returning from. */
export async function finishSignIn(answer: URLSearchParams): Promise<Return> {
  history.replaceState(history.state, "", location.pathname + location.search);
  const back = await withOAuth((oauth) => oauth.finishSignIn(answer)).catch(
    (error: unknown): Return => ({ outcome: asProblem(error) }),
  );
  if (!(back.outcome instanceof Problem)) setAccount(back.outcome);
  return back;
}

/** Takes effect at once, whether or not any server answers. */
export const signOut = () => setAccount(undefined);

/** Drops the tokens of accounts that have signed out. What fails is left for the next page load. */
export async function finishSignOuts(): Promise<void> {
  for (const did of signedOut.read() ?? []) {
    const drop = async () => isSignedIn(did) || withOAuth((oauth) => oauth.dropTokens(did));
    try {
      await drop();
      // A write that was under way may have refreshed the tokens and stored them again.
      await inTurn(drop);
    } catch {
      continue;
    }
    const rest = signedOut.read()?.filter((other) => other !== did);
    signedOut.write(rest?.length ? rest : undefined);
  }
}

function asPlayer<T>(did: string, write: (oauth: OAuth) => Promise<T>): Promise<T> {
  return withOAuth((oauth) =>
    inTurn(() => {
      if (!isSignedIn(did)) throw new Problem("You have signed out.", "sign-in");
      return write(oauth);
    }),
  );
}

const write = (did: string, rkey: string, record: object | null) =>
  asPlayer(did, (oauth) => oauth.writeRecord(did, rkey, record));

/** Leaves alone a record that is there already. Returns the one that the key holds. */
export const putFirstScore = (did: string, rkey: string, record: object) =>
  asPlayer(did, (oauth) => oauth.writeFirstRecord(did, rkey, record));

/** Writing to a key chosen beforehand makes a repeat harmless. */
export const putScore = (did: string, rkey: string, record: object) => write(did, rkey, record);

/** The record under this key: false if there is none, and null if the repo cannot say. */
export const readScore = (did: string, rkey: string) =>
  withOAuth((oauth) => inTurn(() => oauth.readRecord(did, rkey))).catch(() => null);

/** Throws a `Problem` that also says what became of the score. */
export async function deleteScore(did: string, uri: string): Promise<void> {
  const rkey = uri.slice(uri.lastIndexOf("/") + 1);
  await write(did, rkey, null).catch((error: unknown) => {
    const { message, remedy } = asProblem(error);
    const outcome =
      error instanceof UnknownOutcome
        ? "The score may or may not have been deleted. Trying again is safe."
        : "Nothing was deleted.";
    throw new Problem(`${message} ${outcome}`, remedy);
  });
  if (readParked(rkey)?.uri === uri) updateParked(rkey, { deleted: true });
  scoreChanged("deleted", did, rkey);
}

/** Tells the pages and the indexer. */
export function scoreChanged(change: ScoreChange["change"], did: string, rkey: string): void {
  announceScoreChange({ change, did, uri: scoreUri(did, rkey) });
  void requestRefresh(did);
}
