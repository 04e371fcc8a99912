/** Writing and reading the scores in a player's own repo. */

import {
  type OAuthSession,
  TokenInvalidError,
  TokenRefreshError,
  TokenRevokedError,
} from "@atproto/oauth-client-browser";
import { Problem, UnknownOutcome } from "../problems.ts";
import { COLLECTION } from "../record.ts";
import { ask, client } from "./client.ts";
import {
  causeOf,
  describeFault,
  EXPIRED,
  Outage,
  readXrpcError,
  refusalOf,
  YOUR_SERVER,
} from "./failures.ts";

/**
 * Puts a record under this key, or with null deletes it. Throws `Problem` if that did not happen,
 * and `UnknownOutcome` if it may have. `terms` are further fields of the request.
 */
export async function writeRecord(
  did: string,
  rkey: string,
  record: object | null,
  terms: object = {},
): Promise<void> {
  const session = await restore(did);
  const method = record ? "putRecord" : "deleteRecord";
  let response;
  try {
    response = await session.fetchHandler(`/xrpc/com.atproto.repo.${method}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({
        repo: did,
        collection: COLLECTION,
        rkey,
        ...(record && { record }),
        ...terms,
      }),
    });
  } catch (error) {
    // The request may have arrived although its answer did not, so the repo is asked.
    const present = await hasRecord(did, rkey);
    if (present === (record !== null)) return;
    const problem = problemOf(error);
    // A slow server may yet commit a write that it does not show now.
    const unknown = present === null || causeOf(error, Outage)?.timedOut;
    throw unknown ? new UnknownOutcome(problem.message) : problem;
  }
  if (!response.ok) throw await refusalOf(response);
}

/** Like `writeRecord`, but a record that is there already stays. Returns the one that the key holds. */
export async function writeFirstRecord(did: string, rkey: string, record: object): Promise<object> {
  const before = await readRecord(did, rkey);
  if (before) return before;
  try {
    // The repo refuses this if another device has written since the read.
    await writeRecord(did, rkey, record, { swapRecord: null });
  } catch (error) {
    const other = await readRecord(did, rkey);
    if (!other) throw error;
    return other;
  }
  return (await readRecord(did, rkey)) || record;
}

/** Null if the repo cannot say. */
const hasRecord = (did: string, rkey: string) =>
  readRecord(did, rkey).then((record) => record && true);

/** False if there is none, and null if the repo cannot say. Reading needs no permission. */
export async function readRecord(did: string, rkey: string): Promise<object | false | null> {
  try {
    const session = await (await client()).restore(did, false);
    const query = new URLSearchParams({ repo: did, collection: COLLECTION, rkey });
    const path = `/xrpc/com.atproto.repo.getRecord?${query.toString()}`;
    const { aud: pds } = await session.getTokenInfo(false);
    const response = await ask(new URL(path, pds), { cache: "no-store" });
    if (response.ok) return ((await response.json()) as { value?: object }).value ?? null;
    const { name, message } = await readXrpcError(response);
    return name === "RecordNotFound" || message.includes("not locate record") ? false : null;
  } catch {
    return null;
  }
}

async function restore(did: string): Promise<OAuthSession> {
  return (await client()).restore(did).catch((error: unknown) => {
    throw problemOf(error);
  });
}

function problemOf(error: unknown): Problem {
  const ended = [TokenRefreshError, TokenRevokedError, TokenInvalidError];
  const fault = !ended.some((kind) => error instanceof kind) && describeFault(error, YOUR_SERVER);
  return fault ? new Problem(fault) : new Problem(EXPIRED, "sign-in");
}
