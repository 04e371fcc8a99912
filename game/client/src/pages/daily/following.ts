/** How the people whom the player follows did. They are in order, but have no ranks. */

import { describeFailure, type Row } from "../../network/api.ts";
import { formatValue } from "../../panels/figures.ts";
import { guessCount } from "../../panels/guesses.ts";
import "../../panels/leaderboard/leaderboard.css";
import { playerUrl, replayUrl } from "../../panels/links.ts";
import { avatar, displayName, verifiedName } from "../../panels/people.ts";
import { el } from "../../shell/dom.ts";
import type { DayNews } from "./news.ts";
import { guessesOf } from "./result.ts";

export const followedRows = ({ following, actor }: DayNews) =>
  following.leaderboard?.rows.filter(({ did }) => did !== actor) ?? [];

export function followingNote(news: DayNews): string {
  const { leaderboard, error } = news.following;
  if (!news.actor) return "Sign in to see how the people you follow have done.";
  if (error)
    return [400, 502].includes(error.status)
      ? "Bluesky did not say whom you follow."
      : describeFailure(error);
  if (!leaderboard) return "Loading…";
  return followedRows(news).length > 0 ? "" : "No one you follow has posted a result for this day.";
}

export function resultRow(row: Row, isOwn: boolean): HTMLElement {
  const name = displayName(row);
  const verified = verifiedName(row);
  const guesses = guessesOf(row);
  return el(
    "li",
    { class: isOwn ? "row you" : "row" },
    el("a", { class: "face", href: playerUrl(row.did), "aria-label": verified }, avatar(row)),
    el(
      "a",
      { class: "entry", href: replayUrl(row.uri) },
      el("bdi", { class: "name clip" }, name ?? verified),
      el("bdi", { class: "figure" }, formatValue(row.value, "ms")),
      el("span", { class: "under" }, name && el("span", { class: "clip" }, verified)),
      el(
        "span",
        { class: guesses === 0 ? "aside pure" : "aside" },
        guesses === 0 ? "pure" : guesses ? guessCount(guesses) : "",
      ),
    ),
  );
}
