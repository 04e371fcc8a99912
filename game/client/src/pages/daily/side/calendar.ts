/** A month of dailies, with those that have been played marked. */

import { FIRST_DATE } from "../../../engine/daily/calendar.ts";
import { addDays } from "../../../play/daily/dates.ts";
import { el, fill, iconButton, setText } from "../../../shell/dom.ts";
import { dayUrl } from "../address.ts";
import type { Played } from "../played.ts";
import { formatDay, longDay } from "../words.ts";

const A_MONDAY = "2024-01-01";
const MARKS = { "on-the-day": "done on the day", finished: "done later", begun: "unfinished" };

const monthOf = (date: string) => `${date.slice(0, 8)}01`;

function markOf(date: string, played: Played): keyof typeof MARKS | undefined {
  if (played.onTheDay.has(date)) return "on-the-day";
  if (played.finished.has(date)) return "finished";
  return played.begun.has(date) ? "begun" : undefined;
}

export class Calendar {
  private readonly title = el("h3", { "aria-live": "polite" });
  private readonly back = iconButton("Earlier month", "M14 6l-6 6 6 6", () => this.turn(-1));
  private readonly forward = iconButton("Later month", "M10 6l6 6-6 6", () => this.turn(31));
  private readonly days = el("div", { class: "days" });
  readonly element = el(
    "nav",
    { class: "calendar", "aria-label": "Days" },
    el("header", {}, this.back, this.title, this.forward),
    this.days,
    el(
      "p",
      { class: "legend muted" },
      ...Object.entries(MARKS).map(([mark, text]) => el("span", { class: mark }, text)),
    ),
  );
  private month = "";
  private shown: { date: string; today: string; played: Played } | undefined;
  private drawn = "";

  /** It turns to the month of `date` whenever that changes. */
  show(date: string, today: string, played: Played): void {
    if (date !== this.shown?.date) this.month = monthOf(date);
    this.shown = { date, today, played };
    this.draw();
  }

  /** To the month that holds the day this far from the first of the present one. */
  private turn(days: number): void {
    this.month = monthOf(addDays(this.month, days));
    this.draw();
  }

  private draw(): void {
    if (!this.shown) return;
    const { month } = this;
    const { date: current, today, played } = this.shown;
    const dates = Array.from({ length: 31 }, (_, i) => addDays(month, i)).filter(
      (date) => monthOf(date) === month,
    );
    const marks = dates.map((date) => markOf(date, played));
    // Drawing the same again would take the focus from a day.
    const picture = String([month, current, today, marks]);
    if (picture === this.drawn) return;
    this.drawn = picture;

    setText(this.title, formatDay(month, { month: "long", year: "numeric" }));
    this.back.disabled = month <= FIRST_DATE;
    this.forward.disabled = month >= monthOf(today);
    const heads = [0, 1, 2, 3, 4, 5, 6].map((i) =>
      el(
        "span",
        { class: "label", "aria-hidden": "true" },
        formatDay(addDays(A_MONDAY, i), { weekday: "narrow" }),
      ),
    );
    const cells = dates.map((date, i) => {
      const mark = marks[i];
      if (date > today && !played.begun.has(date))
        return el("span", { class: "future", "aria-hidden": "true" }, String(i + 1));
      const label = [longDay(date), date === today && "today", mark && MARKS[mark]].filter(Boolean);
      const attributes = {
        class: mark,
        href: dayUrl(date, today),
        "aria-label": label.join(", "),
        "aria-current": date === current && "date",
      };
      return el("a", attributes, String(i + 1));
    });
    cells[0].style.gridColumn = String(new Date(month).getUTCDay() || 7);
    fill(this.days, ...heads, ...cells);
  }
}
