/** The games that this browser has kept: how they have gone over time, and a way to review each. */

import { openPage } from "../../shell/page.ts";
import { countOf } from "../../panels/figures.ts";
import { pageNotice } from "../../panels/notice.ts";
import { TROUBLES } from "../../panels/past-game.ts";
import { readHistory, storageTrouble, type Summary } from "../../play/history/games.ts";
import { addressQuery, amendAddress } from "../../shell/address.ts";
import { el, fill, setText, showInOrder } from "../../shell/dom.ts";
import { choice } from "../../panels/choice.ts";
import "./history.css";
import { Keeping } from "./keeping.ts";
import { Recent } from "./recent.ts";
import { selectionsOf } from "./selections.ts";
import { Trends } from "./trends.ts";

/** One game is several writes, and so is clearing the history. */
const SETTLE_MS = 100;

const page = el("div", { class: "column past-games" });
const head = el("header");
const warning = el("p", { class: "card problem", role: "status" });
const trends = new Trends();
const recent = new Recent();
const keeping = new Keeping(refresh);

function refresh(): void {
  const { games, damaged } = readHistory();
  const trouble = storageTrouble();
  const skipped = damaged > 0 && `Left out as damaged: ${countOf(damaged, "game")}.`;
  setText(warning, [trouble && TROUBLES[trouble], skipped].filter(Boolean).join(" "));
  if (games.length === 0) {
    fill(page, warning, nothingYet(trouble === "blocked"), damaged > 0 && keeping.element);
    return;
  }
  show(games);
}

function show(games: Summary[]): void {
  const selections = selectionsOf(games);
  const select = (key: string | null) => {
    const selection = selections.find((each) => each.key === key) ?? selections[0];
    trends.show(selection);
    recent.show(selection.listed);
    return selection.key;
  };
  showInOrder(page, [head, warning, trends.element, recent.element, keeping.element]);
  const options = selections.map(({ key, name }) => [key, name] as const);
  const menu = choice("Board", options, select(addressQuery().get("board")), (key) => {
    amendAddress({ board: key || undefined, rows: undefined });
    select(key);
  });
  fill(head, el("h1", {}, "Your history"), menu);
}

function nothingYet(blocked: boolean): HTMLElement {
  const why = blocked
    ? "You can still play. Allow this site to store data, and the games that you finish will be here."
    : "Each game that you finish, won or lost, is kept in this browser. Come back to review it, and to see your win rate and pace.";
  const play = el("a", { class: "button primary", href: "/" }, "Play Orb");
  return pageNotice("No games yet", why, play);
}

openPage().append(page);
refresh();

let settling = 0;
addEventListener("storage", ({ key }) => {
  if (key !== null && !key.startsWith("orbview.history")) return;
  clearTimeout(settling);
  settling = window.setTimeout(refresh, SETTLE_MS);
});
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) refresh();
});
