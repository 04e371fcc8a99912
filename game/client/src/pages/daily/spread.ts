/** Where a result falls among the day's. */

import { type DailySpread, describeFailure } from "../../network/api.ts";
import { countOf } from "../../panels/figures.ts";
import { el } from "../../shell/dom.ts";
import { formatSpan } from "../../shell/time.ts";
import type { DayNews } from "./news.ts";

/** With fewer results than these, a histogram or a percentage would say more than is known. */
const FEWEST_FOR_BARS = 3;
const FEWEST_FOR_PERCENT = 20;

export function describeSpread({ players, you, slower }: DailySpread): string {
  const others = players - (you ? 1 : 0);
  if (typeof slower !== "number") {
    return players ? `${countOf(players, "result")} posted so far.` : "No results posted yet.";
  }
  if (others <= 0) return "No one else has posted a result yet.";
  if (others === 1)
    return slower ? "Faster than the one other result." : "One other result so far, and no slower.";
  const all = countOf(others, "other result");
  if (slower === 0) return `${all} so far, and none slower.`;
  if (slower === others)
    return `Faster than ${others === 2 ? "both other results" : `all ${all}`}.`;
  const percent = Math.floor((100 * slower) / others);
  return `Faster than ${others < FEWEST_FOR_PERCENT || !percent ? slower : `${percent}%`} of ${all}.`;
}

/** The bars to draw. A value that is outside them all gets an empty one of its own at that end. */
export function barsOf(bins: DailySpread["bins"], value: number | undefined) {
  const bars = bins.map((bin) => ({
    ...bin,
    own: value !== undefined && value >= bin.from && value < (bin.to ?? Infinity),
  }));
  if (value === undefined || bars.some(({ own }) => own)) return bars;
  const own = { from: value, to: value, players: 0, own: true };
  return value < bins[0].from ? [own, ...bars] : [...bars, own];
}

const clock = (ms: number) => formatSpan(ms, 0);

function histogram({ bins }: DailySpread, value: number | undefined): HTMLElement {
  const bars = barsOf(bins, value);
  const most = Math.max(...bars.map(({ players }) => players));
  const columns = bars.map(({ from, to, players, own }) => {
    const range = to === null ? `${clock(from)} or more` : `${clock(from)} to ${clock(to)}`;
    const title = from !== to && `${range}: ${countOf(players, "result")}`;
    const bar = el("div", { class: own ? "bar own" : "bar", title }, own && el("b", {}, "You"));
    bar.style.setProperty("--share", String(players / most));
    return bar;
  });
  const last = bars[bars.length - 1];
  const ends = [clock(bars[0].from), last.to === null ? `${clock(last.from)}+` : clock(last.to)];
  return el(
    "div",
    { class: "histogram", role: "img", "aria-label": `The results, from ${ends.join(" to ")}` },
    el("div", { class: "bars" }, ...columns),
    el("div", { class: "ends muted" }, ...ends.map((end) => el("span", {}, end))),
  );
}

/** `value` is the player's result, if they have one. */
export function spreadParts(
  { isListed, spread, placed, error }: DayNews,
  value: number | undefined,
): HTMLElement[] {
  const say = (text: string) => el("p", { class: "muted" }, text);
  if (!isListed) return [say("This server does not keep the daily's results.")];
  if (!spread || placed !== value) {
    return [
      say(
        error
          ? `Other results cannot be shown. ${describeFailure(error)}`
          : "Loading the day's results…",
      ),
    ];
  }
  const words = el("p", {}, describeSpread(spread), error && " This may be out of date.");
  return spread.players < FEWEST_FOR_BARS ? [words] : [histogram(spread, value), words];
}
