/** What a record shows about itself, in the server's words. See docs/trust.md. */

/** Lowest first. */
export const LEVELS = ["rejected", "claimed", "checked", "replayed", "witnessed"] as const;

/** The level at which each reason holds a score, in the order that the ladder tries them. */
export const REASONS = {
  "not-a-score": "rejected",
  "no-checker": "claimed",
  "too-early": "rejected",
  "not-pure": "rejected",
  "no-detail": "claimed",
  "bad-first-cell": "rejected",
  "bad-replay": "rejected",
  undecided: "claimed",
  "not-cleared": "rejected",
  guessed: "rejected",
  "time-mismatch": "rejected",
  "guess-mismatch": "rejected",
  "impossible-speed": "rejected",
  "no-replay": "claimed",
  "board-mismatch": "claimed",
  "easy-board": "claimed",
  "needs-witness": "claimed",
  "wrong-unit": "rejected",
  "wrong-direction": "rejected",
  "out-of-bounds": "rejected",
  "bad-signature": "claimed",
  "within-bounds": "claimed",
} as const;

export type Reason = keyof typeof REASONS;
export type Flag = "fast" | "click-rate" | "bad-witness";

export interface RecordVerdict {
  trust: (typeof LEVELS)[number];
  reason: Reason | null;
  flags: Flag[];
  /** Known once the board was made. */
  mesh: string | null;
  bbbv: number | null;
  /** Known once a replay was judged to its end, which stops at a guess unless it is a daily's. */
  guesses: number | null;
  cracked: number | null;
}

/** The verdict that a reason gives when nothing else is known. */
export function heldDown(reason: Reason): RecordVerdict {
  const unknown = { mesh: null, bbbv: null, guesses: null, cracked: null };
  return { trust: REASONS[reason], reason, flags: [], ...unknown };
}
