/** The sites and boards that are hidden, and those that could be. */

import { type BoardChoice, getGames, getSites } from "../../network/api.ts";
import { countOf, siteName } from "../../panels/figures.ts";
import { byGame } from "../../panels/game-order.ts";
import { leaderboardUrl } from "../../panels/links.ts";
import { addressQuery } from "../../shell/address.ts";
import { el, fill } from "../../shell/dom.ts";
import { setTitle } from "../../shell/page.ts";
import { modUrl } from "./addresses.ts";
import { getHiddenBoards } from "./calls.ts";
import type { Desk, Screen } from "./desk.ts";
import { onBoards } from "./proposals.ts";
import { buttonRow, card, listOf, pager } from "./rows.ts";
import { boardsName } from "./words.ts";

/** A game in any unit and direction, or with no game, a whole site. */
export const boardsOf = (site: string, game: string | null = null): BoardChoice => ({
  site,
  game,
  unit: null,
  higherIsBetter: null,
});

export function boardsScreen(desk: Desk): Screen {
  const element = el("div", { class: "stack" });
  const [site, game, cursor] = ["site", "game", "cursor"].map((name) => addressQuery().get(name));
  setTitle("Sites and boards");

  function row(
    action: "hide" | "restore",
    boards: BoardChoice,
    name: string,
    note = "",
    href = "",
  ) {
    const label = [el("bdi", {}, name), el("small", { class: "muted" }, note)];
    return el(
      "li",
      { class: "listed" },
      href ? el("a", { href }, ...label) : el("span", {}, ...label),
      desk.button(onBoards(action, boards), name),
    );
  }

  async function listSites() {
    const page = await getSites(cursor);
    const rows = page.sites.map(({ site, leaderboards, scores }) => {
      const note = `${countOf(leaderboards, "board")}, ${countOf(scores, "score")}`;
      return row("hide", boardsOf(site), siteName(site), note, modUrl({ view: "boards", site }));
    });
    return card("Public sites", listOf(rows, "No site has a public score."), pager(page.cursor));
  }

  async function listBoards(site: string) {
    const page = await getGames(site, cursor);
    const rows = page.games.toSorted(byGame).map(({ game, unit, higherIsBetter, players }) => {
      const key = { site, game, unit, higherIsBetter };
      return row("hide", key, boardsName(key), countOf(players, "player"), leaderboardUrl(key));
    });
    return card("Public boards", listOf(rows, "It has no public board."), pager(page.cursor));
  }

  async function refresh(): Promise<void> {
    const [all, listed] = await Promise.all([
      getHiddenBoards(),
      site === null ? listSites() : listBoards(site),
    ]);
    const hidden = all.hidden.filter((boards) => site === null || boards.site === site);
    const isHidden = (boards: BoardChoice) =>
      hidden.some((one) => one.game === null || (one.game === boards.game && one.unit === null));
    const asked =
      site === null ? [] : [...(game === null ? [] : [boardsOf(site, game)]), boardsOf(site)];
    const offers = asked.filter((boards) => !isHidden(boards));
    const restorable = hidden.map((boards) => row("restore", boards, boardsName(boards)));
    const title =
      site === null ? "Sites and boards" : game === null ? siteName(site) : boardsName(asked[0]);
    fill(
      element,
      el("h1", {}, el("bdi", {}, title)),
      offers.length > 0 && buttonRow(...offers.map((one) => desk.button(onBoards("hide", one)))),
      card("Hidden", listOf(restorable, "Nothing is hidden.")),
      listed,
    );
  }

  return { element, refresh };
}
