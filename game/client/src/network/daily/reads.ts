/** What the index knows of the dailies. */

import { call, type DailySpread, type DailyStreak, queryString } from "../api.ts";

const get = <Answer>(path: string, query: object) =>
  call<Answer>(`/api/daily/${path}?${queryString(query)}`, { cache: "no-cache" });

export const getSpread = (query: { date: string; actor?: string; value?: number }) =>
  get<DailySpread>("spread", query);

export const getStreak = (actor: string) => get<DailyStreak>("streak", { actor });
