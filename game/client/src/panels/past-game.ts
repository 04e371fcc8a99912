/** A game of the history as text, for its row and for its review. */

import { dailyValue } from "../engine/daily/calendar.ts";
import { localDate } from "../play/daily/dates.ts";
import type { Summary } from "../play/history/games.ts";
import { isPure } from "../play/history/trends.ts";
import { el } from "../shell/dom.ts";
import { formatTime } from "../shell/time.ts";
import { formatDate, leaderboardName, surfaceNoun } from "./figures.ts";

export const TROUBLES = {
  blocked: "This browser blocks storage, so it keeps no games.",
  full: "Storage is full. A new game is kept only if older ones can make room for it.",
};

const KIND_NAMES = { practice: "Practice", race: "Race" };

export const outcomeOf = (summary: Summary) =>
  isPure(summary) ? "Pure" : summary.won ? "Cleared" : "Lost";

/** A daily's time has its penalties. */
export const timeOf = ({ kind, ms, guesses }: Summary) =>
  formatTime(kind === "daily" ? dailyValue(ms, guesses) : ms);

/** It stands beside the day of play, so a daily's own date is given only if that is another. */
export function boardOf({ game, date, endedAt }: Summary): string {
  if (!date) return leaderboardName({ site: game.site, game: game.id });
  const isOwnDay = date === localDate(new Date(endedAt));
  return isOwnDay ? `Daily · ${surfaceNoun(game)}` : `Daily of ${formatDate(`${date}T12:00`)}`;
}

export const kindBadge = ({ kind, triedFrom }: Summary) =>
  (kind === "practice" || kind === "race") &&
  el("span", { class: "badge muted" }, triedFrom === undefined ? KIND_NAMES[kind] : "Try");
