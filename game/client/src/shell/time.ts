/** A stopwatch reading, cut and never rounded up: `9.80`, `1:23.41`, `1:02:03.00`. */
export function formatTime(ms: number, decimals = 2): string {
  const whole = Math.floor(ms / 1000);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const units = hours ? [hours, minutes, whole % 60] : minutes ? [minutes, whole % 60] : [whole];
  const clock = units.map((unit, i) => String(unit).padStart(i ? 2 : 1, "0")).join(":");
  const fraction = String(Math.floor(ms) % 1000).padStart(3, "0");
  return decimals ? `${clock}.${fraction.slice(0, decimals)}` : clock;
}

/** Away from a stopwatch, a bare `12.34` needs its unit. From a minute on, the colon shows it. */
export const formatSpan = (ms: number, decimals = 2, decimalsOfMinutes = decimals) =>
  ms < 60_000 ? `${formatTime(ms, decimals)} s` : formatTime(ms, decimalsOfMinutes);

export const pause = (ms: number) => new Promise<undefined>((resolve) => setTimeout(resolve, ms));
