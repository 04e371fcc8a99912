/** What a review can say from a game's summary alone. */

import { dailyValue } from "../../engine/daily/calendar.ts";
import { formatDate } from "../../panels/figures.ts";
import { boardOf, kindBadge, outcomeOf, timeOf } from "../../panels/past-game.ts";
import { stats } from "../../panels/stats.ts";
import type { Summary } from "../../play/history/games.ts";
import { paceOf } from "../../play/history/trends.ts";
import { canGoBack } from "../../shell/address.ts";
import { el, icon } from "../../shell/dom.ts";

const ARROW = "M14.5 6l-6 6 6 6";

export const backButton = () =>
  canGoBack() &&
  el(
    "button",
    // The second half of a double click would go back past the game.
    { class: "button back", onclick: (event) => (event as UIEvent).detail > 1 || history.back() },
    icon(ARROW),
    "Back",
  );

export const historyLink = () => el("a", { class: "button", href: "/history/" }, "Your history");

export function heading(summary: Summary): HTMLElement {
  return el(
    "header",
    { class: "review-head" },
    backButton(),
    el(
      "div",
      {},
      el("h1", {}, `${outcomeOf(summary)} · ${timeOf(summary)}`, " ", kindBadge(summary)),
      el(
        "p",
        { class: "muted" },
        `${boardOf(summary)} · `,
        el("time", {}, formatDate(summary.endedAt)),
      ),
    ),
  );
}

export const figures = (summary: Summary) =>
  stats(
    ["3BV", String(summary.bbbv)],
    ["3BV/s", paceOf(summary)?.toFixed(2)],
    ["Guesses", String(summary.guesses)],
    [
      "Penalty",
      summary.kind === "daily" &&
        summary.guesses > 0 &&
        `${dailyValue(0, summary.guesses) / 1000} s`,
    ],
    ["Hints", summary.hinted && "Yes"],
  );
