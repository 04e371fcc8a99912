/** The one write that this page makes. */

import type { Posted, ScoreRecord } from "../../kit/public.d.ts";
import { type Account, putScore } from "../../network/account.ts";
import { Problem } from "../../network/problems.ts";
import { scoreUri } from "../../network/record.ts";
import { standingUnasked } from "./standing.ts";

/** Throws `Problem` if a game's server signed the record for someone else. */
export async function checkSignedFor({ did }: Account, record: ScoreRecord): Promise<void> {
  if (!record.signatures) return;
  const { checkSignatures } = await import("../../verify/witness.ts");
  const signatures = await checkSignatures(record, did, new Set());
  if (signatures.length === 0 || signatures.some(({ sound }) => sound)) return;
  const why = "The game signed this score for another account, or it was changed afterwards.";
  throw new Problem(why, "sign-in");
}

export async function write(account: Account, rkey: string, record: ScoreRecord): Promise<Posted> {
  const { did, handle } = account;
  await putScore(did, rkey, record);
  return { uri: scoreUri(did, rkey), did, handle, ...standingUnasked(record.site) };
}
