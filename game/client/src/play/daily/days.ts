/** What this browser holds of each day's daily. A date is `YYYY-MM-DD`. */

import { isObject, Stored } from "../../shell/storage.ts";

export interface Finish {
  /** The time with its penalties. */
  value: number;
  guesses: number;
}

/** A day's first game. */
export interface Day {
  /** Unix time in milliseconds. */
  startedAt: number;
  /** Flat pairs, as in a saved game. Empty once a finished day has given up its moves for room. */
  moves: number[];
  /** Whether it was begun on its own date, and so adds to the streak. */
  onTheDay: boolean;
  finish?: Finish;
}

const isCount = (n: unknown) => typeof n === "number" && Number.isSafeInteger(n) && n >= 0;

function isDay(value: unknown): value is Day {
  if (!isObject(value)) return false;
  const { startedAt, moves, onTheDay, finish } = value;
  return (
    isCount(startedAt) &&
    typeof onTheDay === "boolean" &&
    Array.isArray(moves) &&
    moves.every(isCount) &&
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

export const hasFinished = (date: string) => daySlot(date).read()?.finish !== undefined;
