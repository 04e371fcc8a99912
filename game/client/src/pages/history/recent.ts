import { formatDate } from "../../panels/figures.ts";
import { guessCount } from "../../panels/guesses.ts";
import { MoreButton } from "../../panels/more.ts";
import { boardOf, kindBadge, outcomeOf, timeOf } from "../../panels/past-game.ts";
import { idsWithMoves, type Summary } from "../../play/history/games.ts";
import { reviewAddress } from "../../play/history/keep.ts";
import { addressQuery, amendAddress, wholeNumber } from "../../shell/address.ts";
import { el, fill } from "../../shell/dom.ts";

const PAGE_ROWS = 20;

const rowsShown = () => Math.max(wholeNumber(addressQuery(), "rows") ?? 0, PAGE_ROWS);

/** The games, newest first. Each opens its review. */
export class Recent {
  private games: readonly Summary[] = [];
  private readonly list = el("ol");
  private readonly more = new MoreButton("Show more", () => {
    amendAddress({ rows: rowsShown() + PAGE_ROWS });
    this.show(this.games);
  });
  readonly element = el(
    "section",
    { class: "card recent" },
    el("h2", {}, "Recent games"),
    this.list,
    this.more.element,
  );

  show(games: readonly Summary[]): void {
    this.games = games;
    const replayable = idsWithMoves();
    const shown = games.slice(0, rowsShown());
    fill(this.list, ...shown.map((game) => row(game, replayable.has(game.id))));
    this.more.show(shown.length < games.length);
  }
}

function row(game: Summary, hasMoves: boolean): HTMLElement {
  const outcome = outcomeOf(game);
  const { won, guesses, hinted } = game;
  const helps = [
    won && guesses > 0 && guessCount(guesses),
    hinted && "hint",
    !hasMoves && "no replay",
  ];
  return el(
    "li",
    {},
    el(
      "a",
      { href: reviewAddress(game.id) },
      el("span", { class: "figure" }, timeOf(game)),
      el("span", { class: "which muted" }, [boardOf(game), ...helps].filter(Boolean).join(" · ")),
      el(
        "span",
        { class: "badges" },
        kindBadge(game),
        el("span", { class: `badge ${outcome.toLowerCase()}` }, outcome),
      ),
      el("span", { class: "when muted" }, formatDate(game.endedAt)),
    ),
  );
}
