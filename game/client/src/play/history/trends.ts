/** How a player's games have gone over time. */

import type { Summary } from "./games.ts";

export interface Sample {
  at: number;
  value: number;
}

/** A point of a trend takes in this many games, up to and including its own. */
export const WINDOW = 20;
const MOST_SAMPLES = 100;

export const isPure = ({ won, guesses, hinted, triedFrom }: Summary) =>
  won && guesses === 0 && !hinted && triedFrom === undefined;

/** 3BV a second. A loss has none, and nor has a board that its first dig cleared. */
export const paceOf = ({ won, bbbv, ms }: Summary) =>
  won && ms > 0 ? (1000 * bbbv) / ms : undefined;

export const mean = (values: readonly number[]) =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

export function median(values: readonly number[]): number {
  const sorted = [...values].sort((a, b) => a - b);
  return mean(sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1));
}

/** A moving average of samples that are in order of time, thinned, and ending at the last. */
export function trend(
  samples: readonly Sample[],
  average: (values: readonly number[]) => number,
): Sample[] {
  const stride = Math.ceil(samples.length / MOST_SAMPLES);
  return samples.flatMap(({ at }, index) => {
    if ((samples.length - 1 - index) % stride !== 0) return [];
    const recent = samples.slice(Math.max(0, index + 1 - WINDOW), index + 1);
    return { at, value: average(recent.map(({ value }) => value)) };
  });
}
