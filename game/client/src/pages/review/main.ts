/** One game of this browser's history: its replay, and the moments to learn from. */

import { openPage, setTitle } from "../../shell/page.ts";
import { NotLoaded } from "../../engine/errors.ts";
import { pageNotice, retryButton } from "../../panels/notice.ts";
import { boardOf, outcomeOf, TROUBLES } from "../../panels/past-game.ts";
import { readPlayed, readSummary, storageTrouble } from "../../play/history/games.ts";
import { addressQuery } from "../../shell/address.ts";
import { el, fill } from "../../shell/dom.ts";
import { canReload, SLOW_MS } from "../../shell/missing-code.ts";
import { backButton, figures, heading, historyLink } from "./facts.ts";
import { Lessons } from "./lessons.ts";
import { type Reviewed, reviewOf } from "./reviewed.ts";
import "./review.css";

const main = openPage();

async function open(): Promise<void> {
  const id = addressQuery().get("game");
  const summary = id ? readSummary(id) : undefined;
  if (!summary) {
    fill(
      main,
      id ? unknown() : notice("No game chosen", "Choose one of the games in your history."),
    );
    return;
  }
  setTitle(`Review · ${outcomeOf(summary)} · ${boardOf(summary)}`);
  const played = readPlayed(summary);
  if (!played) {
    const why =
      "There is no replay, since its moves are not kept or cannot be read. The oldest games give up their moves to make room.";
    const parts = [heading(summary), el("p", {}, why), figures(summary), historyLink()];
    fill(main, el("div", { class: "card lone-score" }, el("div", { class: "summary" }, ...parts)));
    return;
  }
  fill(main, el("p", { class: "notice" }, "Loading…"));
  const slow = setTimeout(() => fill(main, boardMissing("is slow to load")), SLOW_MS);
  try {
    show(await reviewOf(summary, played));
  } catch (error) {
    fill(main, boardMissing("could not be loaded"));
    if (!(error instanceof NotLoaded)) reportError(error);
  } finally {
    clearTimeout(slow);
  }
}

function show(reviewed: Reviewed): void {
  const { summary } = reviewed;
  const stage = el("div");
  const aside = el("aside", { class: "summary" }, heading(summary));
  fill(main, el("div", { class: "replay-page review" }, stage, aside));
  const lessons = new Lessons(stage, reviewed);
  aside.append(
    lessons.element,
    el(
      "footer",
      {},
      figures(summary),
      el("div", { class: "replay-actions" }, lessons.watchButton, historyLink()),
      el(
        "small",
        { class: "muted" },
        "This game is kept in this browser, and its link works nowhere else.",
      ),
    ),
  );
}

const notice = (title: string, why: string) =>
  pageNotice(title, why, el("div", { class: "replay-actions" }, backButton(), historyLink()));

function unknown(): HTMLElement {
  const why =
    storageTrouble() === "blocked"
      ? TROUBLES.blocked
      : "A review's link works only in the browser where the game was played. If that was here, the game has been cleared, or dropped to make room.";
  return notice("This game is not in this browser", why);
}

function boardMissing(what: string): HTMLElement {
  const again = retryButton(async () => {
    if (await canReload()) location.reload();
  });
  const why = "The server may be out of reach or newly updated. The game is still kept.";
  return pageNotice(`The board ${what}`, why, again);
}

void open();
