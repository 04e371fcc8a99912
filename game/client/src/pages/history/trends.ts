import { Plot } from "../../panels/chart/chart.ts";
import { formatDate } from "../../panels/figures.ts";
import { boardOf } from "../../panels/past-game.ts";
import { stats } from "../../panels/stats.ts";
import type { Summary } from "../../play/history/games.ts";
import { reviewAddress } from "../../play/history/keep.ts";
import { isPure, mean, median, paceOf, trend, WINDOW } from "../../play/history/trends.ts";
import { el, fill, setText } from "../../shell/dom.ts";
import type { Selection } from "./selections.ts";

const WHAT_COUNTS =
  "New boards that you finished count here. Practice and races do not, and dailies have their own figures.";
const WHAT_COUNTS_DAILY =
  "These are your dailies. Everyone finishes, so the rate is of pure clears. Pace leaves out the penalties.";
/** A single game is no trend, and the figures have said it all. */
const FEWEST_CHARTED = 2;
/** More dots than this would only blot the chart. */
const MOST_DOTS = 300;

const percent = (value: number) => `${Math.round(value)}%`;
/** An axis has whole numbers, so pace is plotted in hundredths. */
const hundredths = (value: number) => (value / 100).toFixed(2);
const scored = (passed: boolean) => (passed ? 100 : 0);

class Panel {
  readonly title = el("h2");
  readonly caption = el("p", { class: "muted" });
  readonly plot: Plot;
  readonly element: HTMLElement;

  constructor(label: string) {
    this.plot = new Plot(label);
    this.element = el("section", { class: "card" }, this.title, this.plot.element, this.caption);
  }
}

/** The figures of the games that count, and their win rate and pace over time. */
export class Trends {
  private readonly figures = el("section", { class: "card figures", "aria-label": "Figures" });
  private readonly rate = new Panel("Rate over time");
  private readonly pace = new Panel("Pace over time");
  readonly element = el(
    "div",
    { class: "trends" },
    this.figures,
    this.rate.element,
    this.pace.element,
  );

  show({ key, counted }: Selection): void {
    const daily = counted.at(0)?.kind === "daily";
    const games = [...counted].reverse();
    const share = (passes: (game: Summary) => boolean) =>
      percent(mean(games.map((game) => scored(passes(game)))));
    const paces = games.flatMap((game) => paceOf(game) ?? []);
    fill(
      this.figures,
      games.length === 0
        ? el("p", {}, "No win rate or pace yet.")
        : stats(
            ["Games", games.length.toLocaleString()],
            ["Win rate", !daily && share(({ won }) => won)],
            ["Pure", share(isPure)],
            ["3BV/s", paces.length > 0 && median(paces).toFixed(2)],
          ),
      el("p", { class: "muted" }, daily ? WHAT_COUNTS_DAILY : WHAT_COUNTS),
    );
    this.showRate(games, daily);
    this.showPace(games, key === "");
  }

  private showRate(games: readonly Summary[], daily: boolean): void {
    const { element, title, plot, caption } = this.rate;
    const results = games.map((game) => ({
      at: game.endedAt,
      value: scored(daily ? isPure(game) : game.won),
    }));
    const line = trend(results, mean);
    const dots = line
      .slice(-1)
      .map((last) => ({ ...last, best: true, title: `${percent(last.value)} of late` }));
    element.hidden = games.length < FEWEST_CHARTED;
    setText(title, daily ? "Pure rate" : "Win rate");
    setText(caption, `Game by game, the share of the last ${WINDOW}.`);
    const evenly = results.map(({ at }) => at);
    plot.plot({ dots, line, evenly, range: [0, 100], unit: null, nameLevel: percent });
  }

  private showPace(games: readonly Summary[], mixed: boolean): void {
    const { element, title, plot, caption } = this.pace;
    const wins = games.flatMap((game) => {
      const pace = paceOf(game);
      if (pace === undefined) return [];
      const title = `${pace.toFixed(2)} 3BV/s, ${boardOf(game)}, ${formatDate(game.endedAt)}`;
      return { at: game.endedAt, value: 100 * pace, title, href: reviewAddress(game.id) };
    });
    const charted = wins.length < FEWEST_CHARTED ? [] : wins;
    element.hidden = games.length < FEWEST_CHARTED;
    setText(title, "Pace");
    const meaning = `3BV a second. A dot is a win, and the line is the median of the last ${WINDOW}.`;
    const note = mixed ? " Boards differ, so choose one to compare like with like." : "";
    setText(caption, charted.length > 0 ? meaning + note : "It is charted from your second win.");
    const [dots, evenly] = [charted.slice(-MOST_DOTS), charted.map(({ at }) => at)];
    plot.plot({ dots, line: trend(charted, median), evenly, unit: null, nameLevel: hundredths });
  }
}
