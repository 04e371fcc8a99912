/** Values over time, as dots and a line. */

import type { LeaderboardKey, Looks, Score } from "../../network/api.ts";
import { el, fill, svg } from "../../shell/dom.ts";
import { formatTime } from "../../shell/time.ts";
import "./chart.css";
import { formatValue } from "../figures.ts";
import { replayUrl } from "../links.ts";
import { ticks } from "./ticks.ts";

const HEIGHT = 210;
const MARGIN = { top: 12, right: 12, bottom: 26 };
const CHARACTER_WIDTH = 7;
const DAY_MS = 86_400_000;

type Scale = Pick<LeaderboardKey, "unit" | "higherIsBetter"> & Partial<Looks>;

interface Point {
  /** Unix time in milliseconds. */
  at: number;
  value: number;
}

interface Dot extends Point {
  title: string;
  href?: string;
  /** Drawn larger, and reached by Tab. */
  best?: boolean;
}

interface Drawing {
  dots: readonly Dot[];
  /** In order of time. */
  line: readonly Point[];
  /** Each value of the line holds until the next, and the last to the end. */
  stepped?: boolean;
  /** Times, in order, to space evenly: every point is at one. Without them the axis runs to now. */
  evenly?: readonly number[];
  /** Values that the axis must reach, whatever is drawn. */
  range?: readonly number[];
  unit: string | null;
  nameLevel(level: number, step: number): string;
}

export class Plot {
  readonly element = el("div", { class: "chart" });
  private drawing: Drawing | undefined;

  constructor(private readonly label: string) {
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  plot(drawing: Drawing): void {
    this.drawing = drawing;
    this.element.hidden = drawing.line.length === 0;
    this.draw();
  }

  /** Empties the chart but keeps its room, so that the page does not jump while the next loads. */
  clear(): void {
    this.drawing = undefined;
    fill(this.element);
  }

  private draw(): void {
    const { drawing } = this;
    const width = this.element.clientWidth;
    if (!width || !drawing?.line.length) return;

    const { stepped, evenly, range = [] } = drawing;
    const points = [...drawing.dots, ...drawing.line];
    const values = [...range, ...points.map(({ value }) => value)];
    const levels = ticks(Math.min(...values), Math.max(...values), drawing.unit);
    const names = levels.map((level) => drawing.nameLevel(level, levels[1] - levels[0]));
    const left = CHARACTER_WIDTH * Math.max(...names.map((name) => name.length)) + 10;
    const right = width - MARGIN.right;
    const axis = evenly ? evenAxis(evenly) : clockAxis(points.map(({ at }) => at));
    const across = linear(0, 1, left + 10, right);
    const x = (at: number) => across(axis.share(at));
    const y = linear(levels[0], levels[levels.length - 1], HEIGHT - MARGIN.bottom, MARGIN.top);

    const grid = levels.flatMap((level, index) => [
      svg("path", { class: "level", d: `M${left} ${y(level)}H${right}` }),
      svg("text", { x: left - 8, y: y(level) + 4, "text-anchor": "end" }, names[index]),
    ]);
    const span = axis.named[2] - axis.named[0];
    const [start, middle, end] = axis.named.map((at) => nameMoment(at, span));
    // A short span would have one name two or three times.
    const moments = [
      start,
      middle !== start && middle !== end ? middle : "",
      end !== start ? end : "",
    ];
    const dates = (["start", "middle", "end"] as const).map((anchor, index) => {
      const place = { x: across(index / 2), y: HEIGHT - 4, "text-anchor": anchor };
      return svg("text", place, moments[index]);
    });

    const line = drawing.line.map(({ at, value }, index) =>
      index > 0 && stepped ? `H${x(at)}V${y(value)}` : `${index ? "L" : "M"}${x(at)} ${y(value)}`,
    );
    const dots = drawing.dots.map(({ at, value, title, href, best }) => {
      const centre = { cx: x(at), cy: y(value) };
      const parts = [
        svg("title", {}, title),
        svg("circle", { ...centre, class: best ? "best" : "other", r: best ? 4.5 : 3 }),
      ];
      return href ? svg("a", { href, tabindex: best ? 0 : -1 }, ...parts) : svg("g", {}, ...parts);
    });
    const path = svg("path", { class: "line", d: `${line.join("")}H${right}` });
    const frame = { width, height: HEIGHT, role: "group", "aria-label": this.label };
    fill(this.element, svg("svg", frame, ...grid, ...dates, path, ...dots));
  }
}

/** Scores over time: a dot for each, and a stepped line for the best so far. */
export class Chart extends Plot {
  /** `describe` gives the tooltip of a dot, which links to the score's replay. */
  constructor(
    label: string,
    private readonly describe: (score: Score) => string,
  ) {
    super(label);
  }

  show(scores: readonly Score[], { unit, higherIsBetter, decimals }: Scale): void {
    const sign = higherIsBetter ? 1 : -1;
    let record = -Infinity;
    const dots = scores
      .map((score) => ({ at: Date.parse(score.createdAt), score }))
      .filter(({ at }) => !isNaN(at))
      .sort((a, b) => a.at - b.at)
      .map(({ at, score }) => {
        const { value, uri } = score;
        const best = sign * value > record;
        if (best) record = sign * value;
        return { at, value, best, title: this.describe(score), href: replayUrl(uri) };
      });
    const nameLevel = (level: number, step: number) => {
      if (unit !== "ms" || decimals || level < 0) return formatValue(level, null, decimals);
      const clock = formatTime(level, step % 1000 ? 1 : 0);
      return clock.includes(":") ? clock : `${clock} s`;
    };
    this.plot({ dots, line: dots.filter(({ best }) => best), stepped: true, unit, nameLevel });
  }
}

/** How far across each time lies, and the times to name at the start, the middle and the end. */
interface Axis {
  share(at: number): number;
  named: number[];
}

function clockAxis(times: readonly number[]): Axis {
  const end = Math.max(...times, Date.now());
  const start = Math.min(...times, end - DAY_MS / 24);
  return { share: (at) => (at - start) / (end - start), named: [start, (start + end) / 2, end] };
}

/** Games come in sittings, which a clock's axis would squash into a few stripes. */
function evenAxis(times: readonly number[]): Axis {
  const last = times.length - 1;
  return {
    share: (at) => (last ? times.indexOf(at) / last : 0),
    named: [times[0], times[last >> 1], times[last]],
  };
}

function linear(from: number, to: number, near: number, far: number) {
  return (value: number) => Math.round(near + ((value - from) / (to - from)) * (far - near));
}

function nameMoment(at: number, span: number): string {
  const format: Intl.DateTimeFormatOptions =
    span < 3 * DAY_MS
      ? { weekday: "short", hour: "numeric", minute: "2-digit" }
      : { month: "short", ...(span < 300 * DAY_MS ? { day: "numeric" } : { year: "numeric" }) };
  return new Date(at).toLocaleString(undefined, format);
}
