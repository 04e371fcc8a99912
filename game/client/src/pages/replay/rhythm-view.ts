/** Shows a replay's rhythm: as a picture along the timeline, and in figures and words. */

import type { Judgement } from "../../engine/judge.ts";
import { stats } from "../../panels/stats.ts";
import { el, svg } from "../../shell/dom.ts";
import { formatSpan } from "../../shell/time.ts";
import "./rhythm.css";
import type { Rhythm } from "./rhythm.ts";

type HardMoments = Judgement["hardMoments"];

const WIDTH = 1000;
const BAR_HEIGHT = 26;
const TURNS_AT = 47;
const HEIGHT = 50;
/** A gap of this many medians fills the height, so one long pause does not flatten the rest. */
const TALLEST_MEDIANS = 6;
const LISTED_MOMENTS = 24;

const span = (ms: number) => formatSpan(ms, 2, 0);

/** A bar at each move, as tall as the wait before it, and a dot at each turn. */
export function rhythmStrip({ gaps, turns, lengths }: Rhythm, duration: number): SVGSVGElement {
  const x = (ms: number) => ((WIDTH * ms) / (duration || 1)).toFixed(1);
  const tallest = TALLEST_MEDIANS * Math.max(1, lengths?.median ?? 1);
  const height = (ms: number) => (1 + (BAR_HEIGHT - 1) * Math.min(1, ms / tallest)).toFixed(1);
  const bars = gaps.map(({ at, ms }) => `M${x(at)} ${BAR_HEIGHT}v-${height(ms)}`);
  const dots = turns.map((at) => `M${x(at)} ${TURNS_AT}h0.01`);
  return svg(
    "svg",
    {
      class: "rhythm-strip",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      preserveAspectRatio: "none",
      "aria-hidden": "true", // the card says the same in words
    },
    svg("path", { class: "gaps", d: bars.join("") }),
    svg("path", { class: "turns", d: dots.join("") }),
  );
}

/** `show` takes the replay to a time. Null for a game that was won at its first dig. */
export function rhythmCard(
  { gaps, turns, lengths }: Rhythm,
  { hardMoments, guesses }: Judgement,
  show: (ms: number) => void,
): HTMLElement | null {
  if (!lengths) return null;
  const key = (kind: string, meaning: string) => el("li", { class: kind }, meaning);
  return el(
    "section",
    { class: "rhythm", "aria-labelledby": "rhythm-title" },
    el("h2", { id: "rhythm-title" }, "Rhythm"),
    stats(
      ["Moves", (gaps.length + 1).toLocaleString("en")],
      ["Turns", turns.length.toLocaleString("en")],
      ["Median gap", span(lengths.median)],
    ),
    el(
      "p",
      {},
      `Eight in ten gaps between moves took from ${span(lengths.short)} to ${span(lengths.long)}. `,
      `The longest took ${span(lengths.longest)}.`,
    ),
    ...pauses(hardMoments, show),
    el(
      "ul",
      { class: "rhythm-key muted", "aria-label": "Marks on the timeline" },
      key("gaps", "A move; taller after a longer gap"),
      hardMoments.length > 0 && key("hard", "A hard moment"),
      guesses.length > 0 && key("guess", "A guess"),
      turns.length > 0 && key("turns", "A turn or pan of the board"),
    ),
  );
}

function pauses(hardMoments: HardMoments, show: (ms: number) => void): HTMLElement[] {
  if (!hardMoments.length) return [el("p", {}, "No hard moment was cracked.")];
  const items = hardMoments.slice(0, LISTED_MOMENTS).map(({ from, to }, index) => {
    const [took, at] = [span(to - from), `at ${span(from)}`];
    const label = `${took} ${at}: show hard moment ${index + 1}`;
    const attributes = { class: "button", "aria-label": label, onclick: () => show(from) };
    return el("li", {}, el("button", attributes, el("b", {}, took), " ", el("small", {}, at)));
  });
  const some = hardMoments.length > LISTED_MOMENTS;
  const which = some ? `the first ${LISTED_MOMENTS} of ${hardMoments.length}` : "the";
  return [
    el("h3", { class: "label" }, `Time spent at ${which} hard moments`),
    el("ol", { class: "rhythm-pauses" }, ...items),
  ];
}
