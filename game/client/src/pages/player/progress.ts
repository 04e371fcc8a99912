import {
  type Best,
  describeFailure,
  getPlayer,
  type PlayerPage,
  type Score,
} from "../../network/api.ts";
import { MOST_PAGE_ROWS } from "../../network/paging.ts";
import { Chart } from "../../panels/chart/chart.ts";
import { choice } from "../../panels/choice.ts";
import { leaderboardName, formatDate, formatScore, scaleName } from "../../panels/figures.ts";
import { byGame } from "../../panels/game-order.ts";
import { keyParameters, leaderboardUrl } from "../../panels/links.ts";
import { addressQuery, amendAddress } from "../../shell/address.ts";
import { el, fill, setText } from "../../shell/dom.ts";
import { charted } from "./charted.ts";

const MOST_PAGES = 10;

/** A chart of one player's scores on one of their leaderboards. */
export class ProgressChart {
  private best: Best | undefined;
  private readonly header = el("header");
  private readonly note = el("p", { class: "muted" }, "Loading…");
  private readonly chart = new Chart(
    "Progress",
    ({ value, createdAt }) =>
      `${formatScore({ unit: "", ...this.best, value })}, ${formatDate(createdAt)}`,
  );
  readonly element = el(
    "section",
    { class: "card progress" },
    this.header,
    this.chart.element,
    this.note,
  );

  /** Opens on the leaderboard that the address names, or else the one played most lately. */
  show({ bests, history }: PlayerPage): void {
    const byUrl = new Map(bests.toSorted(byGame).map((best) => [leaderboardUrl(best), best]));
    const preferred = [...bests.filter(isInAddress), ...history, ...bests];
    const chosen = preferred.map((key) => leaderboardUrl(key)).find((url) => byUrl.has(url));
    this.element.hidden = !chosen;
    if (!chosen) return;
    const load = (url: string) => {
      this.best = byUrl.get(url);
      if (this.best) void this.load(this.best);
    };
    const options = [...byUrl].map(([url, best]) => {
      const name = leaderboardName(best);
      const isShared = bests.some((other) => other !== best && leaderboardName(other) === name);
      return [url, isShared ? `${name} (${scaleName(best)})` : name] as const;
    });
    const menu = choice("Board", options, chosen, (url) => {
      load(url);
      this.chart.clear();
      setText(this.note, "Loading…");
      if (this.best) amendAddress(keyParameters(this.best));
    });
    fill(this.header, el("h2", {}, "Progress"), menu);
    load(chosen);
  }

  private async load(best: Best): Promise<void> {
    const query = { actor: best.did, site: best.site, game: best.game, limit: MOST_PAGE_ROWS };
    const draw = (scores: readonly Score[], note: string) => {
      if (best !== this.best) return;
      this.chart.show(scores, best);
      setText(this.note, note);
    };
    try {
      let page = await getPlayer(query);
      const history = [...page.history];
      for (let pages = 1; page.cursor && pages < MOST_PAGES; pages++) {
        page = await getPlayer({ ...query, cursor: page.cursor });
        history.push(...page.history);
      }
      const { scores, note } = charted(best, history, page.cursor === null);
      draw(scores, note);
    } catch (error) {
      draw([], describeFailure(error));
    }
  }
}

function isInAddress(best: Best): boolean {
  const query = addressQuery();
  return Object.entries(keyParameters(best)).every(
    ([name, value]) => query.get(name) === (value === undefined ? null : String(value)),
  );
}
