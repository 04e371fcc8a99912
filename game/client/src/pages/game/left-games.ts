import { countOf, gameName } from "../../panels/figures.ts";
import { clicksIn, idOf, type Saved } from "../../play/snapshot.ts";
import { el, fill, setText } from "../../shell/dom.ts";

/** The list of games that were left unfinished, each with a way back to it. */
export class LeftGames {
  private readonly summary = el("summary");
  private readonly list = el("ul");
  readonly element = el("details", { class: "left-games", hidden: true }, this.summary, this.list);

  constructor(
    private readonly site: string,
    private readonly goBack: (id: string) => void,
  ) {}

  show(games: readonly Saved[]): void {
    this.element.hidden = games.length === 0;
    setText(this.summary, countOf(games.length, "unfinished game"));
    fill(this.list, ...games.map((saved) => this.item(saved)));
  }

  private item(saved: Saved): HTMLElement {
    const name = gameName({ site: this.site, game: saved.game });
    const kind = saved.race ? "race, " : saved.practice ? "practice, " : "";
    const about = kind + countOf(clicksIn(saved), "move");
    // The list changes at the first click, so the second of a double click would pick another game.
    const onclick = (event: Event) => (event as UIEvent).detail > 1 || this.goBack(idOf(saved));
    return el(
      "li",
      {},
      el("b", {}, name),
      el("span", { class: "muted" }, about),
      el("button", { class: "button", onclick }, "Resume"),
    );
  }
}
