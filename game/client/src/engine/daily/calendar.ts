/** Which days have a daily, and what its record is called. It needs no board and no solver. */

export const DAILY_SITE = "orb-daily";
/** Any date has a board, but results count from this one. */
export const FIRST_DATE = "2020-01-01";
/** What each guess adds to the time. */
export const GUESS_MS = 15_000;

const HOUR_MS = 3_600_000;

/** A record whose value is outside these is no score. */
export const DAILY_MS = { least: 1000, most: 365 * 24 * HOUR_MS } as const;

/** Whether this is a real date from 0001-01-01 to 9999-12-31, written just so. */
export function isDailyDate(text: unknown): text is string {
  if (typeof text !== "string" || !/^(?!0000)\d{4}-\d\d-\d\d$/.test(text)) return false;
  // `Date` turns 30 February into a day of March, so the date must come back as it was written.
  const midnight = new Date(text);
  return !isNaN(midnight.getTime()) && midnight.toISOString().startsWith(text);
}

/** The date of the daily whose board this seed may make. */
export const dateOfSeed = (seed: string) =>
  [/^daily-(.{10})-\d+$/.exec(seed)?.[1]].find(isDailyDate);

/** The Unix time, in milliseconds, at which a date begins in the first time zone, UTC+14. */
export const beginsAt = (date: string) => Date.parse(date) - 14 * HOUR_MS;

/** When it ends in the last, UTC−12. */
export const endsAt = (date: string) => Date.parse(date) + 36 * HOUR_MS;

/** A daily's result. */
export const dailyValue = (ms: number, guesses: number) => ms + guesses * GUESS_MS;
