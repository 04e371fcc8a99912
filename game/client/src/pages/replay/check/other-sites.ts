/** The check of another game's score, which has no board: only its site's rules and keys. */

import type { SiteManifest } from "../../../network/api.ts";
import type { JsonObject } from "../../../verify/json.ts";
import { judgeByManifest } from "../../../verify/manifest.ts";
import type { RecordVerdict } from "../../../verify/verdict.ts";
import { checkSignatures, witnessEntries } from "../../../verify/witness.ts";
import { type Finding, signatureFinding, type Step } from "./findings.ts";

export interface SiteCheck {
  /** Null if it hangs on a signature that this browser cannot check. */
  verdict: RecordVerdict | null;
  findings: [Step, Finding][];
}

export async function checkBySite(
  record: JsonObject,
  did: string,
  { site, manifest, game }: SiteManifest,
  hasWebCrypto: boolean,
): Promise<SiteCheck> {
  const keys = manifest?.keys ?? [];
  const isSigned = witnessEntries(record).length > 0;
  const canCheck = hasWebCrypto || !isSigned;
  const signatures = canCheck ? await checkSignatures(record, did, new Set(keys)) : null;
  const verdict = judgeByManifest(record, game, keys.length > 0 ? (signatures ?? []) : []);
  const isRejected = verdict.trust === "rejected";
  const kept = "There is no board to make. The score keeps the rules in its site's manifest.";
  const board: Finding = isRejected
    ? ["failed", "The score breaks a rule in its site's manifest."]
    : game
      ? ["passed", kept]
      : ["absent", "The site's manifest has no rules for that game."];
  return {
    verdict: signatures || isRejected || keys.length === 0 ? verdict : null,
    findings: [
      ["board", board],
      ["moves", ["absent", "This page cannot judge another game's moves."]],
      ["signature", signatureFinding(signatures, { site, keys })],
    ],
  };
}
