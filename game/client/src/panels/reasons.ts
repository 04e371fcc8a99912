/** Reasons and flags in plain words. They are no part of a game's first load. */

import { DAILY_SITE, FIRST_DATE } from "../engine/daily/calendar.ts";
import { UNRANKED } from "./verdicts.ts";

const REASONS = new Map(
  Object.entries({
    ...UNRANKED,
    pending: "It has not been judged yet.",
    "verifier-error": "Judging it failed, and will be tried again.",
    "no-checker": "This server has no checker for the game.",
    "too-early": "It is dated before its day began anywhere on Earth.",
    "not-pure": "The record itself admits a guess.",
    "no-detail": "The record does not say which board was played.",
    "bad-first-cell": "Its first cell is not on the board.",
    "bad-replay": "Its replay cannot be read, or does not fit the board.",
    undecided: "The solver reached its limit before it could judge the game.",
    "not-cleared": "The moves hit a mine, stop short, or go on after the win.",
    guessed: "One of the moves was a guess.",
    "time-mismatch": "The moves do not add up to the time.",
    "guess-mismatch": "The record gives another number of guesses than its moves hold.",
    "no-replay": "It has no moves to work the result out from.",
    "board-mismatch": "It does not fit the board that its seed gives.",
    "known-board": "This board was already played in a witnessed run.",
    "wrong-unit": "It is not in the unit that its site sets for this game.",
    "wrong-direction": "It disagrees with its site on whether higher or lower is better.",
    "out-of-bounds": "It is outside the range that its site sets for this game.",
    "bad-signature": "It is signed, but the signature does not hold.",
    "within-bounds": "It keeps its site's rules, but nothing shows that it was played.",
    "clock-mismatch": "The server's time and the replay's differ by over a second.",
    "not-a-score": "The time is outside the range that counts.",
    fast: "It is unusually fast, so the operator may review it.",
    "click-rate": "It has over ten clicks a second, so the operator may review it.",
    "bad-witness": "It carries a signature that does not hold.",
  }),
);

const OF_A_DAILY = new Map([
  ["no-checker", `Its game is not a date from ${FIRST_DATE} on.`],
  ["not-cleared", "The moves stop short, or go on after the win."],
  ["time-mismatch", "The moves, with 15 s for each guess, do not add up to the time."],
]);

/** The sentence for a verdict's reason or flag, on a score of `site`. */
export const explainCode = (code: string, site?: string) =>
  (site === DAILY_SITE ? OF_A_DAILY.get(code) : undefined) ??
  REASONS.get(code) ??
  `Noted: ${code}.`;
