/** The player's own calendar. Dates are counted in UTC, where every day is as long as the next. */

const DAY_MS = 86_400_000;

/** The date in the player's time zone. */
export function localDate(now = new Date()): string {
  const wall = new Date(now.getTime() - now.getTimezoneOffset() * 60_000);
  return wall.toISOString().slice(0, 10);
}

export const addDays = (date: string, days: number) =>
  new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);

/** Until the player's date changes, also on a day of 23 or 25 hours. */
export function msUntilTomorrow(now = new Date()): number {
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() + 1).getTime() - now.getTime();
}
