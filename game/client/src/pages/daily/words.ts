/** The daily's dates and waits as text. */

/** A date is the same everywhere, so it is never moved into the reader's time zone. */
export const formatDay = (date: string, format: Intl.DateTimeFormatOptions, locale?: string) =>
  new Date(date).toLocaleDateString(locale, { ...format, timeZone: "UTC" });

export const longDay = (date: string) => formatDay(date, { dateStyle: "full" });

export const shortDay = (date: string) =>
  formatDay(date, { weekday: "short", day: "numeric", month: "short" });

/** Rounded up, so that it never reads as nothing while there is time left. */
export function formatWait(ms: number): string {
  const minutes = Math.ceil(ms / 60_000);
  const hours = Math.floor(minutes / 60);
  return [hours > 0 && `${hours}\u00a0h`, minutes % 60 > 0 && `${minutes % 60}\u00a0min`]
    .filter(Boolean)
    .join(" ");
}
