/** Guesses, and what they cost in a daily, as text. */

import { GUESS_MS } from "../engine/daily/calendar.ts";

export const guessCount = (guesses: number) => `${guesses} ${guesses === 1 ? "guess" : "guesses"}`;

/** Such as `+45 s`. */
export const penalty = (guesses: number) => `+${(guesses * GUESS_MS) / 1000}\u00a0s`;
