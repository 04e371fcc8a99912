/** What this browser holds of each day's daily. A date is `YYYY-MM-DD`. */

import { isDailyDate } from "../../engine/daily/calendar.ts";
import { isObject, Stored } from "../../shell/storage.ts";
import { localDate } from "./dates.ts";

export interface Finish {
  /** The time with its penalties. */
  value: number;
  guesses: number;
}

/** A day's first game. */
export interface Day {
  /** Unix time in milliseconds. */
  startedAt: number;
  /** The moves so far, in base64 as a record has them. A year of these fits in 400 KB. */
  replay: string;
  /** Whether it adds to the streak: begun on its date, and not finished after that ended everywhere. */
  onTheDay: boolean;
  finish?: Finish;
}

const KEY = /^orbview\.daily\.(\d{4}-\d\d-\d\d)\.v1$/;
/** Centuries, but still a time that `Date` can hold. */
const MOST_MS = 2 ** 43;

const isCount = (n: unknown) =>
  typeof n === "number" && Number.isInteger(n) && n >= 0 && n < MOST_MS;

function isDay(value: unknown): value is Day {
  if (!isObject(value)) return false;
  const { startedAt, replay, onTheDay, finish } = value;
  return (
    isCount(startedAt) &&
    typeof onTheDay === "boolean" &&
    typeof replay === "string" &&
    (finish === undefined || (isObject(finish) && [finish.value, finish.guesses].every(isCount)))
  );
}

// A key for each day: two tabs that rewrote one list could drop each other's.
const slots = new Map<string, Stored<Day>>();

export function daySlot(date: string): Stored<Day> {
  const stored = slots.get(date) ?? new Stored(`daily.${date}`, 1, isDay);
  slots.set(date, stored);
  return stored;
}

/** Whether its board can still be spoilt: it is unfinished here, and begun or not yet past. */
export function isAtStake(date: string, today = localDate()): boolean {
  const day = daySlot(date).read();
  return day ? !day.finish : date >= today;
}

/** Every day that has been begun, by its date. */
export function allDays(): Map<string, Day> {
  try {
    for (const key of Object.keys(localStorage)) {
      const date = KEY.exec(key)?.[1];
      if (isDailyDate(date)) daySlot(date);
    }
  } catch {
    // Storage is blocked, so the slots of this page are all there are.
  }
  const days = new Map<string, Day>();
  for (const [date, slot] of slots) {
    const day = slot.read();
    if (day) days.set(date, day);
  }
  return days;
}

/** Calls back whenever another page may have played on any day. */
export function onDaysChange(callback: () => void): void {
  addEventListener("storage", ({ key }) => {
    if (KEY.test(key ?? "")) callback();
  });
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) callback();
  });
}
