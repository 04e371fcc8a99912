/** Takes a parked clear to the dealer for its signature, and on to the player's repo. */

import { putScore, readScore, scoreChanged } from "./account.ts";
import { ApiError, requestRefresh } from "./api.ts";
import { isDaily, isSameResult, putDaily } from "./daily/first-result.ts";
import { finish } from "./finishing.ts";
import { isRefused, type Parked, readParked, updateParked, witnessOf } from "./parked.ts";
import { Problem, UnknownOutcome } from "./problems.ts";
import { scoreUri } from "./record.ts";
import { claimRun } from "./runs.ts";

/** What the player has agreed to, or was last shown. */
export interface Wish {
  /** To post it without its signature. */
  unsigned?: boolean;
  /** To post it although it may be in another account's repo. */
  twice?: boolean;
  /** They asked before signing in, and so have not seen a verdict that came since. */
  beforeSignIn?: boolean;
}

/** Throws `Problem`, and the clear stays parked until the player asks again. */
export async function postParked(rkey: string, did: string, wish: Wish = {}): Promise<void> {
  const parked = readParked(rkey);
  if (!parked || parked.uri || parked.discarded) return;
  updateParked(rkey, { tried: true });
  if (parked.sentTo && parked.sentTo !== did && !wish.twice) {
    throw new Problem("Posting it here too could make two records of it.", "post-twice");
  }
  const stillHopes = wish.beforeSignIn && parked.hoped;
  if (stillHopes && witnessOf(parked) === "none") {
    throw new Problem(NOT_WITNESSED, "post-unwitnessed");
  }
  // A late win that has lapsed is shown at the player's own time, so no other may be posted.
  const hasLapsed = parked.late && witnessOf(parked) === "lapsed" && !stillHopes;
  const unsigned = hasLapsed ? true : (wish.unsigned ?? parked.unsigned);
  const lateShown = wish.beforeSignIn ? parked.lateShown : parked.late;
  const record = unsigned ? parked.record : await recordToPost(parked, did, lateShown);
  // Noted first, since the page may be closed before the answer comes.
  updateParked(rkey, { sentTo: did, unsigned });
  let isFirst = true;
  try {
    if (isDaily(parked)) isFirst = await putDaily(did, parked);
    else await putScore(did, rkey, record);
  } catch (error) {
    // This failure says nothing about an earlier try whose answer was lost.
    if (!(error instanceof UnknownOutcome)) {
      updateParked(rkey, { sentTo: parked.sentTo, unsigned: parked.unsigned });
    }
    throw error;
  }
  if (isFirst) markPosted(rkey, did);
  else markPreceded(rkey, did);
}

/** Asks the repo what became of a clear that was sent to it, or posted to it some time ago. */
export async function catchUp(parked: Parked, did: string): Promise<void> {
  const { rkey, uri, sentTo, deleted, late, unsigned } = parked;
  if (deleted || (uri ? uri !== scoreUri(did, rkey) : sentTo !== did)) return;
  const held = await readScore(did, rkey);
  const unsent = { sentTo: undefined, unsigned: late ? unsigned : undefined };
  if (held === false) updateParked(rkey, uri ? { deleted: true } : unsent);
  if (!held || uri) return;
  if (!isDaily(parked) || isSameResult(held, parked.record)) markPosted(rkey, did);
  else markPreceded(rkey, did);
}

function markPreceded(rkey: string, did: string): void {
  updateParked(rkey, { discarded: true, preceded: true, sentTo: undefined });
  void requestRefresh(did);
}

function markPosted(rkey: string, did: string): void {
  updateParked(rkey, { uri: scoreUri(did, rkey), run: null, issued: undefined, sentTo: undefined });
  scoreChanged("posted", did, rkey);
}

/**
 * A signature is the player's to give up, and a slower time theirs to accept. So this throws rather
 * than go on without the one, or with a late time other than `lateShown`.
 */
async function recordToPost(parked: Parked, did: string, lateShown: Parked["late"]) {
  const { rkey, run, verdict } = parked;
  if (!run) return parked.record;
  let record;
  try {
    await finish(parked);
    const { late, issued } = readParked(rkey) ?? parked;
    if (late && late !== lateShown) throw new Problem(ARRIVED_LATE, "choose-time");
    if (issued?.did === did) return issued.record;
    ({ record } = await claimRun(run, did, late ? true : undefined));
  } catch (error) {
    if (error instanceof Problem) throw error;
    if (isRefused(parked)) return parked.record;
    const status = error instanceof ApiError ? error.status : 0;
    if (status === 404) updateParked(rkey, { lapsed: true });
    throw witnessProblem(status, verdict !== undefined);
  }
  if (!isRefused(parked) && !("signatures" in record)) {
    throw new Problem(NOT_WITNESSED, "post-unwitnessed");
  }
  updateParked(rkey, { issued: { did, record } });
  return record;
}

const ARRIVED_LATE = "Not posted yet: choose which time to post.";
const NOT_WITNESSED = "The server did not witness it.";

function witnessProblem(status: number, witnessed: boolean): Problem {
  if (status === 404) return new Problem("The server can no longer sign it.", "post-unwitnessed");
  if (status === 409) {
    const why = witnessed ? "It was witnessed for another account." : NOT_WITNESSED;
    return new Problem(why, "post-unwitnessed");
  }
  const did = witnessed ? "witnessed" : "dealt";
  return new Problem(`The server that ${did} it is not answering.`, "await-witness");
}
