import { MoreButton } from "../../../panels/more.ts";
import { stats } from "../../../panels/stats.ts";
import { currentStreak, longestStreak } from "../../../play/daily/streak.ts";
import { el, fill, setText, showInOrder } from "../../../shell/dom.ts";
import { Calendar } from "./calendar.ts";
import { followedRows, followingNote, resultRow } from "../following.ts";
import type { DayNews } from "../news.ts";
import type { Played } from "../played.ts";
import { spreadParts } from "../spread.ts";

/** The panel beside the game: the day's results, and the player's days. */
export class DailySide {
  private readonly spread = el("div", { class: "spread" });
  private readonly everyone = el("section", {}, el("h2", {}, "The day's results"), this.spread);
  private readonly rows = el("ol", { class: "rows" });
  private items = new Map<string, HTMLElement>();
  private readonly more = new MoreButton("Show more", () => {
    this.more.show(true, true);
    this.news?.showMore();
  });
  private readonly note = el("p", { class: "muted", role: "status" });
  private readonly figures = el("div");
  private readonly calendar = new Calendar();
  private news: DayNews | undefined;
  readonly following = el(
    "section",
    { class: "leaderboard" },
    el("h2", {}, "People you follow"),
    this.rows,
    this.more.element,
    this.note,
  );
  readonly days = el("section", {}, el("h2", {}, "Your days"), this.figures, this.calendar.element);
  readonly element = el("div", { class: "daily-side" }, this.everyone, this.following, this.days);

  /** The spread is shown here only until the result's card has it. */
  show(news: DayNews, today: string, played: Played, hasResult: boolean): void {
    this.news = news;
    this.everyone.hidden = hasResult;
    this.following.hidden = !news.isListed;
    if (!hasResult) fill(this.spread, ...spreadParts(news, undefined));

    const { leaderboard } = news.following;
    const rows = leaderboard && followedRows(news).length > 0 ? leaderboard.rows : [];
    this.items = new Map(
      rows.map((row) => {
        const key = JSON.stringify([row, news.actor]);
        return [key, this.items.get(key) ?? resultRow(row, row.did === news.actor)];
      }),
    );
    showInOrder(this.rows, [...this.items.values()]);
    this.more.show(Boolean(leaderboard?.cursor));
    setText(this.note, followingNote(news));

    fill(
      this.figures,
      stats(
        ["Streak", String(currentStreak(played.onTheDay, today))],
        ["Longest", String(longestStreak(played.onTheDay))],
        ["Played", String(played.finished.size)],
      ),
    );
    this.calendar.show(news.date, today, played);
  }
}
