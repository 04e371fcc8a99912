import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import type { ScoreRecord } from "../../kit/public.d.ts";
import { tidOf } from "../../network/record.ts";

/**
 * The key follows from the record, so every retry writes to the same place, and a game cannot aim
 * it at another of the player's scores. It begins with a timestamp so that it sorts among theirs.
 */
export function keyOf(record: ScoreRecord): string {
  const micros = BigInt(Math.max(0, Date.parse(record.createdAt))) * 1000n;
  const hash = bytesToHex(sha256(new TextEncoder().encode(JSON.stringify(record))));
  return `${tidOf(micros << 10n)}-${hash.slice(0, 24)}`;
}
