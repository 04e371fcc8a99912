/** Which day an address opens. */

import { FIRST_DATE, isDailyDate } from "../../engine/daily/calendar.ts";
import { addDays } from "../../play/daily/dates.ts";
import { type Day, daySlot } from "../../play/daily/days.ts";
import { movesOf } from "../../play/daily/table.ts";

/** A game that has had no move for this long has been left, and a new day may take its place. */
const LEFT_AFTER_MS = 3_600_000;

export type Asked =
  /** `shared` is the date of a friend's result, where that is not this date. */
  | { date: string; followsToday: boolean; shared?: string }
  | { future: string }
  | { ancient: string }
  | { malformed: string };

export const isFresh = (day: Day) =>
  Date.now() - day.startedAt - (movesOf(day).at(-1)?.ms ?? 0) < LEFT_AFTER_MS;

/** With `mayResume`, an address without a date goes back to a game that ran past midnight. */
export function readAsked(query: URLSearchParams, today: string, mayResume = true): Asked {
  const date = query.get("date");
  if (date !== null) {
    if (!isDailyDate(date)) return { malformed: date };
    if (date < FIRST_DATE) return { ancient: date };
    // A player who has travelled west keeps the day that they began.
    if (date > today && !daySlot(date).read()) return { future: date };
    return { date, followsToday: date === today };
  }
  const yesterday = addDays(today, -1);
  const day = daySlot(yesterday).read();
  if (mayResume && day?.onTheDay && !day.finish && isFresh(day) && !daySlot(today).read()) {
    return { date: yesterday, followsToday: true };
  }
  const shared = query.get("shared");
  return {
    date: today,
    followsToday: true,
    ...(isDailyDate(shared) && shared !== today && { shared }),
  };
}

export const dayUrl = (date: string, today: string) =>
  date === today ? "/daily/" : `/daily/?date=${date}`;
