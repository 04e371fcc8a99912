import { findGame, isSite, SITES } from "../../engine/catalog.ts";
import { DAILY_SITE } from "../../engine/daily/calendar.ts";
import { describeFailure, getGames, getSites, type LeaderboardKey } from "../../network/api.ts";
import { choice } from "../../panels/choice.ts";
import { gameName, nameOf, scaleName, siteName } from "../../panels/figures.ts";
import { byGame } from "../../panels/game-order.ts";
import { leaderboardUrl } from "../../panels/links.ts";
import { MoreButton } from "../../panels/more.ts";
import { el, fill, setText } from "../../shell/dom.ts";
import { isSame, keyOf, OURS, usualLeaderboard } from "./lookup.ts";
import { surfaceLabel, SurfaceTabs } from "./surface-tabs.ts";

type Entry = LeaderboardKey & { players?: number };

/** Undefined for a stranger's leaderboard, even one that has the id of a game of ours. */
const gameOf = (key: LeaderboardKey) =>
  OURS.some((ours) => isSame(ours, key)) ? findGame(key.site, key.game) : undefined;

/** One of the API's lists, read a page at a time, with the button that asks for the next. */
class Listing<Item> {
  readonly items: Item[] = [];
  readonly more: MoreButton;
  /** Settles when the first page has come, or has failed to. */
  readonly opened: Promise<void>;
  problem: string | null = null;
  private cursor: string | null = null;

  constructor(
    label: string,
    private readonly get: (cursor: string | null) => Promise<[Item[], string | null]>,
    private readonly onChange: () => void,
  ) {
    this.more = new MoreButton(label, () => this.readOn());
    this.opened = this.loadMore();
  }

  retryIfFailed(): void {
    if (this.problem) this.readOn();
  }

  private readOn(): void {
    this.problem = null;
    this.more.show(true, true);
    void this.loadMore();
  }

  private async loadMore(): Promise<void> {
    try {
      const [items, cursor] = await this.get(this.cursor);
      this.items.push(...items);
      this.cursor = cursor;
    } catch (error) {
      this.problem = describeFailure(error);
    }
    this.more.show(this.cursor !== null || this.problem !== null);
    this.onChange();
  }
}

/**
 * Chooses a site, then one of its leaderboards. The most lately played are fetched first, so that
 * names invented to sort early cannot bury them, and are shown in order of name.
 */
export class Directory {
  readonly element = el("nav", { class: "directory", "aria-label": "Boards" });
  private site = "";
  private current: LeaderboardKey | null = null;
  private leaderboards: Listing<Entry> | undefined;
  private readonly sites = new Listing(
    "List more sites",
    (cursor) => getSites(cursor).then((page) => [page.sites, page.cursor]),
    () => this.renderSites(),
  );
  private readonly menu = el("div", { class: "site-menu" });
  private readonly tabs = new SurfaceTabs((game) => this.onChoose(keyOf(game)));
  private readonly list = el("ul");
  private readonly footer = el("div", { class: "directory-more" });
  private readonly problem = el("p", { class: "muted", role: "status" });

  constructor(private readonly onChoose: (key: LeaderboardKey) => void) {
    fill(this.element, this.menu, this.tabs.element, this.list, this.footer, this.problem);
  }

  /** Lists a site's leaderboards, and marks the one on show if there is one. */
  show(site: string, current: LeaderboardKey | null): void {
    this.current = current;
    if (site !== this.site || !this.leaderboards) {
      this.site = site;
      this.leaderboards = new Listing<Entry>(
        "List more boards",
        (cursor) => getGames(site, cursor).then((page) => [page.games, page.cursor]),
        () => this.renderLeaderboards(),
      );
      this.renderSites();
    }
    this.sites.retryIfFailed();
    this.leaderboards.retryIfFailed();
    this.renderLeaderboards();
    this.revealCurrent();
  }

  /** Opens the site's usual leaderboard, or else the one played most lately. */
  private async chooseSite(site: string): Promise<void> {
    if (site === DAILY_SITE) {
      // Back may restore this page as it was left, so the menu is first put right.
      this.renderSites();
      location.assign("/daily/");
      return;
    }
    if (isSite(site)) {
      this.onChoose(usualLeaderboard(site));
      return;
    }
    this.show(site, null);
    const listing = this.leaderboards;
    await listing?.opened;
    const latest = listing?.items.at(0);
    if (latest && listing === this.leaderboards && !this.current) this.onChoose(latest);
  }

  private renderSites(): void {
    const titles = new Map(this.sites.items.map(({ site, title }) => [site, title]));
    const sites = new Set([...Object.keys(SITES), ...titles.keys()]);
    if (this.leaderboards) sites.add(this.site);
    const options = [...sites].map((site) => [site, siteName(site, titles.get(site))] as const);
    const focused = this.menu.contains(document.activeElement);
    const select = choice("Site", options, this.site, (site) => void this.chooseSite(site));
    fill(this.menu, select);
    if (focused) select.focus();
    this.renderFooter();
  }

  private renderLeaderboards(): void {
    const { current, list } = this;
    const entries: Entry[] = OURS.filter(({ site }) => site === this.site);
    for (const listed of this.leaderboards?.items ?? []) {
      const known = entries.findIndex((entry) => isSame(entry, listed));
      entries[known < 0 ? entries.length : known] = listed;
    }
    if (current && !entries.some((entry) => isSame(entry, current))) entries.push(current);
    entries.sort(byGame);

    const focused = list.querySelector<HTMLAnchorElement>(":focus")?.href;
    const before = list.children.length;
    fill(list, ...this.items(entries));
    const links = [...list.querySelectorAll("a")];
    links.find(({ href }) => href === focused)?.focus({ preventScroll: true });
    if (before <= 1) this.revealCurrent();
    this.renderFooter();
  }

  /** Where a site has several surfaces, its games are listed under a heading for each. */
  private items(entries: readonly Entry[]): HTMLElement[] {
    const { current, site, tabs } = this;
    const usual = isSite(site) ? gameOf(usualLeaderboard(site)) : undefined;
    const shown = (current && gameOf(current)) ?? usual;
    tabs.show(shown);
    const games = entries.map((entry) => (tabs.element.hidden ? undefined : gameOf(entry)));
    return entries.flatMap((entry, i) => {
      const game = games[i];
      if (!game) return el("li", {}, this.link(entry, entries));
      const kind = `${game.hard ? "hard" : "normal"}${game.surface === shown?.surface ? "" : " elsewhere"}`;
      const item = el("li", { class: kind }, this.link(entry, entries, nameOf(game, false)));
      if (game.surface === games[i - 1]?.surface) return item;
      return [el("li", { class: "surface-heading" }, ...surfaceLabel(game.surface)), item];
    });
  }

  private renderFooter(): void {
    const { sites, leaderboards, footer } = this;
    const buttons = [leaderboards?.more.element, sites.more.element];
    if (footer.firstChild !== buttons[0]) fill(footer, ...buttons);
    const problem = sites.problem ?? leaderboards?.problem;
    setText(this.problem, problem ? `Not everything is listed. ${problem}` : "");
  }

  /** Scrolls the list alone, where `scrollIntoView` would move the page too. */
  private revealCurrent(): void {
    const link = this.list.querySelector("[aria-current]")?.getBoundingClientRect();
    if (!link) return;
    const frame = this.list.getBoundingClientRect();
    const hidden = link.top < frame.top || link.bottom > frame.bottom;
    this.list.scrollBy(link.left - frame.left - 60, hidden ? link.top - frame.top - 60 : 0);
  }

  private link(entry: Entry, all: readonly Entry[], short?: string): HTMLAnchorElement {
    const onclick = (event: Event) => {
      const { ctrlKey, metaKey, shiftKey } = event as MouseEvent;
      if (ctrlKey || metaKey || shiftKey) return;
      event.preventDefault();
      this.onChoose(entry);
    };
    const hasNamesake = all.some((other) => other !== entry && other.game === entry.game);
    const name = hasNamesake ? `${gameName(entry)} (${scaleName(entry)})` : gameName(entry);
    const isCurrent = this.current !== null && isSame(entry, this.current);
    const players = entry.players?.toLocaleString();
    return el(
      "a",
      { href: leaderboardUrl(entry), title: name, "aria-current": isCurrent && "page", onclick },
      el("bdi", { class: "clip", "aria-hidden": short && "true" }, short ?? name),
      short && el("span", { class: "visually-hidden" }, name),
      players && el("small", { title: "Players, at any level of trust" }, players),
    );
  }
}
