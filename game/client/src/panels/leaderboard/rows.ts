import { DAILY_SITE } from "../../engine/daily/calendar.ts";
import type { LeaderboardPage, Row } from "../../network/api.ts";
import { el, setText, showInOrder } from "../../shell/dom.ts";
import { formatDate, formatPace, formatScore } from "../figures.ts";
import { playerUrl, replayUrl } from "../links.ts";
import { avatar, displayName, verifiedName } from "../people.ts";
import { noReplayMark, reviewedMark, trustBadge } from "../verdicts.ts";

const UNWITNESSED = "Unwitnessed times, which can be made up:";

/** A leaderboard's rows. Those that have not changed keep their elements, and so the focus. */
export class LeaderboardRows {
  readonly element = el("ol", { class: "rows" });
  private items = new Map<string, HTMLElement>();
  private uris: Set<string> | null = null;
  private readonly divider = el("li", { class: "divider" });

  clear(): void {
    this.items.clear();
    this.uris = null;
    this.element.replaceChildren();
  }

  /** With `witnessedLead`, only witnessed rows have a place, and the rest come under a heading. */
  show(leaderboard: LeaderboardPage, witnessedLead: boolean): void {
    const { you } = leaderboard;
    const below = you && !leaderboard.rows.some((row) => row.did === you.did) ? [you] : [];
    const rows = [...leaderboard.rows, ...below];
    const items = new Map<string, HTMLElement>();
    const isRanked = (row: Row) => !witnessedLead || row.trust === "witnessed";
    for (const row of rows) {
      const key = JSON.stringify([row, leaderboard.decimals]);
      const item = this.items.get(key) ?? this.makeItem(row, leaderboard, isRanked(row));
      item.classList.toggle("you", row.did === you?.did);
      items.set(key, item);
    }
    const children = [...items.values()];
    const ranked = rows.filter(isRanked).length;
    if (ranked < rows.length) children.splice(ranked, 0, this.divider);
    setText(this.divider, `${ranked ? "" : "No witnessed times here yet. "}${UNWITNESSED}`);
    showInOrder(this.element, children);
    this.items = items;
    this.uris = new Set(rows.map((row) => row.uri));
  }

  private makeItem(row: Row, leaderboard: LeaderboardPage, ranked: boolean): HTMLElement {
    const name = displayName(row);
    const verified = verifiedName(row);
    const value = formatScore({ ...leaderboard, value: row.value });
    const pace = formatPace(row);
    const [figure, aside] =
      leaderboard.sort === "3bvs" && pace
        ? [`${pace} 3BV/s`, value]
        : [value, pace ? `${pace} 3BV/s` : formatDate(row.createdAt)];
    // It goes on whichever line does not hold the verified name, so as not to crowd that out.
    const mark = noReplayMark(row, leaderboard.site);
    const arrived = this.uris !== null && !this.uris.has(row.uri) && row.rank <= this.uris.size + 1;
    const podium = ranked && row.place <= 3 && leaderboard.site !== DAILY_SITE;
    return el(
      "li",
      { class: arrived ? "row arrived" : "row" },
      el("span", { class: podium ? "rank podium" : "rank" }, ranked ? String(row.place) : "–"),
      el("a", { class: "face", href: playerUrl(row.did), "aria-label": verified }, avatar(row)),
      el(
        "a",
        { class: "entry", href: replayUrl(row.uri), title: formatDate(row.createdAt) },
        el(
          "span",
          { class: "over" },
          el("bdi", { class: "name clip" }, name ?? verified),
          name && mark,
          reviewedMark(row),
        ),
        el("bdi", { class: "figure" }, figure),
        el(
          "span",
          { class: "under" },
          trustBadge(row.trust, leaderboard.site),
          name ? el("span", { class: "clip" }, verified) : mark,
        ),
        el("span", { class: "aside" }, aside),
      ),
    );
  }
}
