/** The days that a player has played, as this browser and the index know them together. */

import type { DailyStreak } from "../../network/api.ts";
import { allDays } from "../../play/daily/days.ts";

export interface Played {
  /** Those that add to a streak. */
  onTheDay: Set<string>;
  finished: Set<string>;
  begun: Set<string>;
}

export function playedDays(indexed: DailyStreak | null): Played {
  const days = allDays();
  const played = { onTheDay: new Set(indexed?.days), finished: new Set(indexed?.played) };
  for (const [date, { finish, onTheDay }] of days) {
    if (finish) played.finished.add(date);
    if (finish && onTheDay) played.onTheDay.add(date);
  }
  return { ...played, begun: new Set(days.keys()) };
}
