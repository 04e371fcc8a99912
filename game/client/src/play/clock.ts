/** How far the wall clock must run ahead before the device is taken to have slept. */
const SLEEP_MS = 500;

/** Time since the first dig. It runs on through a reload or a sleep, and never backwards. */
export class Clock {
  private origin: number;

  /** `startedAt` is Unix time in milliseconds. */
  constructor(
    readonly startedAt = Date.now(),
    atLeast = 0,
  ) {
    this.origin = performance.now() - Math.max(Date.now() - startedAt, atLeast);
  }

  /** Whole milliseconds. */
  read(): number {
    // The steady clock cannot be set back, but on some systems it stops during sleep.
    const lost = Date.now() - this.startedAt - (performance.now() - this.origin);
    if (lost > SLEEP_MS) this.origin -= lost;
    return Math.round(performance.now() - this.origin);
  }
}
