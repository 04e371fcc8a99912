/** A record's verdict, worked out with no answer from any server. Load it with `import()`. */

import { DAILY_SITE } from "../engine/daily/calendar.ts";
import { climbDailyLadder } from "./daily-ladder.ts";
import { isJsonObject } from "./json.ts";
import { climbLadder } from "./ladder.ts";
import { readScore } from "./score.ts";
import { heldDown, type RecordVerdict } from "./verdict.ts";
import { checkSignatures } from "./witness.ts";

/**
 * The verdict on any JSON value found in the repo of `did`, as `parseJson` reads it. It is the
 * server's, but for `pending` and `known-board`, which take its database.
 *
 * Without a DID no signature can be checked, so none counts for or against the score. With one,
 * a signed record needs WebCrypto, which browsers give only to a secure context.
 *
 * Rejects with `NotLoaded` if the code of the record's surface cannot be fetched.
 */
export async function verifyRecord(
  record: unknown,
  did: string | null,
  trustedKeys: ReadonlySet<string>,
): Promise<RecordVerdict> {
  if (!isJsonObject(record)) return heldDown("not-a-score");
  const score = readScore(record);
  if (!score) return heldDown("not-a-score");
  const signatures = did ? await checkSignatures(record, did, trustedKeys) : [];
  const signed = signatures.some(({ trusted, sound }) => trusted && sound);
  const verdict = await (score.site === DAILY_SITE
    ? climbDailyLadder(score, record.replay)
    : climbLadder(score, record.replay, signed));
  if (signatures.some(({ sound }) => !sound)) verdict.flags.push("bad-witness");
  return verdict;
}
