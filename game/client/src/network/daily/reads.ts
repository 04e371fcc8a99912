/** What the index knows of the dailies. */

import { type DailySpread, type DailyStreak, get } from "../api.ts";

export const getSpread = (query: { date: string; actor?: string; value?: number }) =>
  get<DailySpread>("/api/daily/spread", query);

export const getStreak = (actor: string) => get<DailyStreak>("/api/daily/streak", { actor });
