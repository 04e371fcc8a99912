/** A game of the history as text, for its row and for its review. */

import { dailyValue } from "../engine/daily/calendar.ts";
import type { Summary } from "../play/history/games.ts";
import { isPure } from "../play/history/trends.ts";
import { el } from "../shell/dom.ts";
import { formatTime } from "../shell/time.ts";
import { leaderboardName } from "./figures.ts";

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

export const boardOf = ({ game, date }: Summary) =>
  date ? `Daily ${date}` : leaderboardName({ site: game.site, game: game.id });

export const kindBadge = ({ kind, triedFrom }: Summary) =>
  (kind === "practice" || kind === "race") &&
  el("span", { class: "badge muted" }, triedFrom === undefined ? KIND_NAMES[kind] : "Try");
