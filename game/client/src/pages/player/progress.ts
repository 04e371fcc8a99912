import { type BoardKey, getPlayer, messageOf, type PlayerPage } from "../../network/api.ts";
import { Chart } from "../../panels/chart.ts";
import { choice } from "../../panels/choice.ts";
import { boardName, countOf, formatDate, formatValue } from "../../panels/figures.ts";
import { boardUrl } from "../../panels/links.ts";
import { el, fill, setText } from "../../shell/dom.ts";

const MOST_PAGES = 10;

/** A chart of one player's scores on one of their boards. */
export class Progress {
  private board: BoardKey | undefined;
  private readonly header = el("header");
  private readonly note = el("p", { class: "muted" });
  private readonly chart = new Chart(
    "Progress",
    ({ value, createdAt }) =>
      `${formatValue(value, this.board?.unit ?? null)}, ${formatDate(createdAt)}`,
  );
  readonly element = el(
    "section",
    { class: "card progress" },
    this.header,
    this.chart.element,
    this.note,
  );

  /** Opens on the board on show before, or else the one played most lately. */
  show({ did, bests, history }: PlayerPage): void {
    const boards = new Map<string, BoardKey>(bests.map((best) => [boardUrl(best), best]));
    const preferred = [...(this.board ? [this.board] : []), ...history, ...bests].map(boardUrl);
    const chosen = preferred.find((url) => boards.has(url));
    this.element.hidden = !chosen;
    if (!chosen) return;
    const load = (url: string) => {
      this.board = boards.get(url);
      if (this.board) void this.load(did, this.board);
    };
    const options = [...boards].map(([url, board]) => [url, boardName(board)] as const);
    fill(this.header, el("h2", {}, "Progress"), choice("Board", options, chosen, load));
    load(chosen);
  }

  private async load(actor: string, board: BoardKey): Promise<void> {
    const query = { actor, site: board.site, game: board.game ?? "", limit: 100 };
    try {
      let page = await getPlayer(query);
      const scores = [...page.history];
      for (let pages = 1; page.cursor && pages < MOST_PAGES; pages++) {
        page = await getPlayer({ ...query, cursor: page.cursor });
        scores.push(...page.history);
      }
      if (board !== this.board) return;
      const counted = scores.filter(
        (score) => score.trust !== "rejected" && boardUrl(score) === boardUrl(board),
      );
      this.chart.show(counted, board);
      const latest = page.cursor ? "The latest " : "";
      setText(
        this.note,
        `${latest}${countOf(counted.length, "score")}. The line is the best so far.`,
      );
    } catch (error) {
      if (board !== this.board) return;
      this.chart.show([], board);
      setText(this.note, messageOf(error));
    }
  }
}
