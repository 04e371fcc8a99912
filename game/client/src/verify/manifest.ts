/** The verdict that a site's own rules give a score, as the server gives it. */

import { type Bounds, brokenBound } from "./bounds.ts";
import type { JsonObject } from "./json.ts";
import { heldDown, type Reason, type RecordVerdict } from "./verdict.ts";
import type { CheckedSignature } from "./witness.ts";

const REASONS: Record<keyof Bounds, Reason> = {
  unit: "wrong-unit",
  higherIsBetter: "wrong-direction",
  min: "out-of-bounds",
  max: "out-of-bounds",
};

/** `signatures` were checked with the site's keys as the trusted ones, and are none if it has none. */
export function judgeByManifest(
  record: JsonObject,
  rules: Bounds | null,
  signatures: readonly CheckedSignature[],
): RecordVerdict {
  const broken = rules && brokenBound(record, rules);
  if (broken) return heldDown(REASONS[broken]);
  const unsigned = heldDown(rules ? "within-bounds" : "no-checker");
  if (signatures.some(({ trusted, sound }) => trusted && sound)) {
    return { ...unsigned, trust: "witnessed", reason: null };
  }
  return signatures.some(({ sound }) => !sound) ? heldDown("bad-signature") : unsigned;
}
