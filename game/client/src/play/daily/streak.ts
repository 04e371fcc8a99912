/** Runs of days played on their own date. */

import { addDays } from "./dates.ts";

/** The length of the run that ends on this date. */
export function runUpTo(days: ReadonlySet<string>, date: string): number {
  let length = 0;
  while (days.has(addDays(date, -length))) length++;
  return length;
}

/**
 * The run that today would add to, or has added to. A player who has travelled west may have
 * played tomorrow already.
 */
export function currentStreak(days: ReadonlySet<string>, today: string): number {
  const last = [1, 0, -1].map((ahead) => addDays(today, ahead)).find((date) => days.has(date));
  return last ? runUpTo(days, last) : 0;
}

export function longestStreak(days: ReadonlySet<string>): number {
  const ends = [...days].filter((date) => !days.has(addDays(date, 1)));
  return Math.max(0, ...ends.map((date) => runUpTo(days, date)));
}
