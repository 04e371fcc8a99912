/** The verdict that a site's own rules give a score, as the server gives it. */

import { integerOf, type JsonObject } from "./json.ts";
import { heldDown, type Reason, type RecordVerdict } from "./verdict.ts";
import type { CheckedSignature } from "./witness.ts";

/** The entry of a manifest that a game falls under. */
export interface Bounds {
  min?: number;
  max?: number;
  unit?: string;
  higherIsBetter?: boolean;
}

/** `signatures` were checked with the site's keys as the trusted ones, and are none if it has none. */
export function judgeByManifest(
  record: JsonObject,
  rules: Bounds | null,
  signatures: readonly CheckedSignature[],
): RecordVerdict {
  const broken = rules && brokenRule(record, rules);
  if (broken) return heldDown(broken);
  const unsigned = heldDown(rules ? "within-bounds" : "no-checker");
  if (signatures.some(({ trusted, sound }) => trusted && sound)) {
    return { ...unsigned, trust: "witnessed", reason: null };
  }
  return signatures.some(({ sound }) => !sound) ? heldDown("bad-signature") : unsigned;
}

function brokenRule(record: JsonObject, rules: Bounds): Reason | null {
  const { unit, higherIsBetter = true } = record;
  if (unit && (rules.unit ?? unit) !== unit) return "wrong-unit";
  if ((rules.higherIsBetter ?? higherIsBetter) !== higherIsBetter) return "wrong-direction";
  const value = integerOf(record.value) ?? 0n;
  return value < (rules.min ?? value) || value > (rules.max ?? value) ? "out-of-bounds" : null;
}
