/** A day's result, from what this browser and the index know, and the text that shares it. */

import { dailyGame } from "../../engine/daily/board.ts";
import { DailyReferee } from "../../engine/daily/rules.ts";
import type { Row } from "../../network/api.ts";
import { surfaceNoun } from "../../panels/figures.ts";
import { guessCount, penalty } from "../../panels/guesses.ts";
import type { Message } from "../../panels/share/message.ts";
import type { Day } from "../../play/daily/days.ts";
import type { Session } from "../../play/session.ts";
import { formatSpan } from "../../shell/time.ts";
import { parseDetail } from "../../verify/detail.ts";
import { formatDay } from "./words.ts";

export interface Result {
  value: number;
  /** Null where a record from another program does not say. */
  guesses: number | null;
  /** Played after its date, and so no part of a streak. */
  late: boolean;
  /** Whether it is this browser's game, and not one that was posted from elsewhere. */
  local: boolean;
  /** The value of this browser's game, where a result that was posted earlier counts instead. */
  displaced?: number;
}

/** Only a replayed record's count of guesses has been checked. */
export const guessesOf = ({ trust, detail }: Row) =>
  trust === "replayed" ? parseDetail(detail).guesses : null;

/** `posted` is the result that the index counts for the player, which outranks the browser's. */
export function resultOf(day: Day | undefined, posted: Row | null | undefined): Result | null {
  if (day?.finish && (!posted || posted.value === day.finish.value)) {
    return { ...day.finish, late: !day.onTheDay, local: true };
  }
  if (!posted) return null;
  const late = /(^|\s)late=1(\s|$)/.test(posted.detail ?? "");
  return {
    value: posted.value,
    guesses: guessesOf(posted),
    late,
    local: false,
    displaced: day?.finish?.value,
  };
}

/** From the least eventful to the most. */
const SQUARES = ["⬜", "🟦", "🟨", "💥"];
const LEGEND =
  "Each square is a tenth of your time: 🟦\u00a0digging, ⬜\u00a0thinking, 🟨\u00a0a guess, 💥\u00a0a mine.";

/** How a game went, a tenth of its time to a square. It names no cell. */
export function courseOf({ surface, deal, moves, ms: whole }: Session): string {
  const referee = new DailyReferee(surface.neighbours, deal.mines);
  const tenths = new Array<number>(10).fill(0);
  for (const { ms, action, cell } of moves) {
    const hits = referee.field.exploded.length;
    const { guess, opened } = referee.play(action, cell);
    const event = referee.field.exploded.length > hits ? 3 : guess ? 2 : Number(opened.length > 0);
    const tenth = Math.min(9, Math.floor((10 * ms) / (whole || 1)));
    tenths[tenth] = Math.max(tenths[tenth], event);
  }
  return tenths.map((event) => SQUARES[event]).join("");
}

/** `streak` is the run that ends on this date. */
export function shareMessage(
  date: string,
  result: Result,
  streak: number,
  course?: string,
): Message {
  const { value, guesses, late } = result;
  const day = formatDay(date, { day: "numeric", month: "short", year: "numeric" }, "en-GB");
  const figures = [
    formatSpan(value),
    guesses === 0 ? "pure" : guesses && `${guessCount(guesses)} (${penalty(guesses)})`,
    late && "played later",
  ];
  const lines = [
    `Orb Daily, ${day}, ${surfaceNoun(dailyGame(date))}: ${figures.filter(Boolean).join(", ")}`,
    course,
    !late && streak > 1 && `🔥 ${streak}-day streak`,
  ];
  // A friend may be a day ahead or behind, so the link opens their own today and offers this date.
  const path = `/daily/?${late ? "date" : "shared"}=${date}`;
  return { text: lines.filter(Boolean).join("\n"), path, note: course && LEGEND };
}
