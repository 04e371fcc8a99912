/** Round values for a chart's axis. */

const SECOND = 1000;
const CLOCK_STEPS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600].map(
  (seconds) => seconds * SECOND,
);
const MOST_GAPS = 4;

/** Evenly spaced ticks that enclose `low` to `high`. Milliseconds get a clock's round numbers. */
export function ticks(low: number, high: number, unit: string | null): number[] {
  const span = high - low || Math.abs(high) / 5 || 1;
  const wanted = span / MOST_GAPS;
  const power = 10 ** Math.floor(Math.log10(wanted));
  const steps = [...(unit === "ms" ? CLOCK_STEPS : []), power, 2 * power, 5 * power, 10 * power];
  const step = Math.max(steps.find((candidate) => candidate >= wanted) ?? wanted, 1);
  const first = Math.floor(low / step);
  const gaps = Math.max(Math.ceil(high / step) - first, 1);
  return Array.from({ length: gaps + 1 }, (_, index) => (first + index) * step);
}
