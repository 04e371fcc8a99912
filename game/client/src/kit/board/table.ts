/** What `<orbview-board>` shows. The names of its parts are public: pages style them. */

import { type LeaderboardPage, queryString, type Row } from "../../network/api.ts";
import { type Child, el, setText, showInOrder } from "../../shell/dom.ts";
import { formatValue } from "../../shell/values.ts";

export class BoardTable {
  private readonly title = el("a", { part: "title", target: "_blank", dir: "auto" });
  private readonly body = el("tbody", { part: "rows" });
  private readonly table = el("table", { part: "table" }, headings(), this.body);
  private readonly note = el("p", { part: "note", role: "status" });
  private readonly gap = el("tr", { part: "gap", "aria-hidden": "true" }, el("td", {}, "⋮"));
  readonly elements = [this.title, this.table, this.note];
  /** Rows that have not changed keep their elements, and so the focus. */
  private rows = new Map<string, HTMLElement>();

  constructor(private readonly origin: string) {}

  /** Null shows the note alone. */
  show(page: LeaderboardPage | null, note: string): void {
    setText(this.note, note);
    this.title.hidden = !page;
    this.table.hidden = !page?.rows.length;
    if (!page) return;
    const { site, game, unit, higherIsBetter, you } = page;
    const name = page.title ?? (game || (page.siteTitle ?? site));
    setText(this.title, name);
    this.table.ariaLabel = name;
    const played = page.players > 0 && { unit, higherIsBetter };
    this.title.href = `${this.origin}/boards/?${queryString({ site, game, ...played })}`;

    const below = you && !page.rows.some(({ did }) => did === you.did) ? [you] : [];
    const rows = [...page.rows, ...below].map((row) => {
      const key = JSON.stringify([row, page.unit, page.decimals, row.did === you?.did]);
      return [key, this.rows.get(key) ?? this.makeRow(row, page)] as const;
    });
    this.rows = new Map(rows);
    const children = rows.map(([, element]) => element);
    const skips = below.length > 0 && below[0].rank > (page.rows.at(-1)?.rank ?? 0) + 1;
    if (skips) children.splice(-1, 0, this.gap);
    showInOrder(this.body, children);
  }

  private makeRow(row: Row, page: LeaderboardPage): HTMLElement {
    const isYou = row.did === page.you?.did;
    // Anyone can take any display name, so the name that cannot be borrowed is always there too.
    const verified = row.handle ? `@${row.handle}` : row.did;
    const name = row.displayName?.trim();
    const link = (path: string, ...children: Child[]) =>
      el("a", { part: "link", href: this.origin + path, target: "_blank" }, ...children);
    const player = link(
      `/player/?${queryString({ actor: row.did })}`,
      el("bdi", { part: "name" }, name || verified),
      name && el("bdi", { part: "handle" }, verified),
    );
    const value = link(
      `/replay/?${queryString({ uri: row.uri })}`,
      el("bdi", { part: "value" }, formatValue(row.value, page.unit, page.decimals)),
      trustMark(row),
    );
    return el(
      "tr",
      { part: `row${isYou ? " you" : ""}`, "aria-current": isYou && "true" },
      el("td", { part: "cell place" }, row.place.toLocaleString()),
      el("th", { part: "cell player", scope: "row" }, player),
      el("td", { part: "cell score" }, value),
    );
  }
}

function headings(): HTMLElement {
  const cells = ["Place", "Player", "Score"].map((name) => el("th", { scope: "col" }, name));
  return el("thead", {}, el("tr", {}, ...cells));
}

/** Nothing for a bare claim, which is all that most games have. */
function trustMark({ trust, vouchedBy }: Row): Child {
  if (trust === "claimed") return null;
  const level = trust === "checked" ? "unproven" : trust;
  return el("small", { part: "trust" }, vouchedBy ? `vouched for by ${vouchedBy}` : level);
}
