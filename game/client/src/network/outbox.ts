/** Takes a parked clear to the dealer for its signature, and on to the player's repo. */

import { putScore } from "./account.ts";
import { ApiError } from "./api.ts";
import { type Parked, readParked, updateParked } from "./parked.ts";
import { Problem } from "./problems.ts";
import { scoreUri } from "./record.ts";
import { claimRun, finishRun } from "./runs.ts";

/** The first retry is quick, since the dealer allows the clocks only a second's difference. */
const FINISH_RETRIES_MS = [150, 1000, 4000];

const isPassing = (error: unknown) => !(error instanceof ApiError) || error.passing;

/** Tells the dealer that the run is won. A failure leaves that to be done when posting. */
export async function reportWin(parked: Parked): Promise<void> {
  for (const wait of [...FINISH_RETRIES_MS, null]) {
    try {
      await finish(parked);
      return;
    } catch (error) {
      if (wait === null || !isPassing(error)) return;
      await new Promise((resolve) => setTimeout(resolve, wait));
    }
  }
}

async function finish({ rkey, run, verdict, record }: Parked): Promise<void> {
  if (!run || verdict || !record.replay) return;
  updateParked(rkey, { verdict: await finishRun(run, record.replay.moves.$bytes) });
}

/** Gives up the witness, so that the next post sends the unsigned record. */
export function forgoWitness(rkey: string): void {
  updateParked(rkey, { run: null, verdict: undefined, issued: undefined });
}

/** Throws `Problem`, and the clear stays parked until the player asks again. */
export async function postParked(rkey: string, did: string): Promise<void> {
  const parked = readParked(rkey);
  if (!parked || parked.uri) return;
  updateParked(rkey, { wanted: true });
  try {
    await putScore(did, rkey, await recordToPost(parked, did));
  } catch (error) {
    updateParked(rkey, { wanted: false });
    throw error;
  }
  updateParked(rkey, { uri: scoreUri(did, rkey), wanted: false, run: null, issued: undefined });
}

async function recordToPost(parked: Parked, did: string): Promise<object> {
  const { rkey, run, issued } = parked;
  if (issued?.did === did) return issued.record;
  if (!run) return parked.record;
  try {
    await finish(parked);
    const { record } = await claimRun(run, did);
    updateParked(rkey, { issued: { did, record } });
    return record;
  } catch (error) {
    // A signature that may still be had is the player's to give up, not ours.
    if (readParked(rkey)?.verdict?.trust === "witnessed") {
      if (isPassing(error)) {
        throw new Problem("The server that witnessed it is not answering.", "post-unwitnessed");
      }
      if (error instanceof ApiError && error.status === 409) {
        throw new Problem("It was witnessed for another account.", "post-unwitnessed");
      }
    }
    forgoWitness(rkey);
    return parked.record;
  }
}
