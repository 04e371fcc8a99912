/** One live leaderboard with its filters, beside a game or on a page of its own. */

import { findGame, type Game } from "../../engine/catalog.ts";
import { currentAccount, onAccountChange } from "../../network/account.ts";
import {
  type ApiError,
  describeFailure,
  type LeaderboardKey,
  type LeaderboardPage,
  type LeaderboardQuery,
} from "../../network/api.ts";
import { watchLeaderboard } from "../../network/live.ts";
import { type Standings, StandingsLoader } from "../../network/standings.ts";
import { witnessedFirst } from "../../network/witnessed-first.ts";
import { el, fill, setText } from "../../shell/dom.ts";
import { segmented } from "../../shell/segmented.ts";
import { LeaderboardRows } from "./rows.ts";
import {
  CIRCLES,
  DEFAULTS,
  filtersOf,
  FLOORS,
  keepBesideGames,
  PERIODS,
  viewBesideGames,
  SORTS,
  type Tab,
  TABS,
  type View,
  withoutDefaults,
} from "./view.ts";
import { choice } from "../choice.ts";
import { leaderboardName, countOf, whoWins } from "../figures.ts";
import "./leaderboard.css";
import { leaderboardUrl } from "../links.ts";
import { MoreButton } from "../more.ts";

export type LeaderboardChoice = Pick<LeaderboardKey, "site" | "game"> & Partial<LeaderboardKey>;

export interface Listeners {
  /** The visitor chose another tab or filter. */
  filtered(key: LeaderboardChoice, view: View): void;
  /** The visitor asked for more rows. */
  lengthened?(view: View): void;
  /** The scores may have changed. */
  changed?(): void;
  /** Null until rows have come. */
  drawn?(page: LeaderboardPage | null): void;
}

export class Leaderboard {
  readonly element: HTMLElement;
  private key: LeaderboardChoice = { site: "", game: "" };
  private view: View = {};
  /** Whom the rows were loaded for. */
  private viewer: string | undefined;
  private loader: StandingsLoader | undefined;
  private stopWatching: (() => void) | undefined;

  private readonly title = el("a", { class: "clip two-lines" });
  private readonly direction = el("span", { class: "direction" });
  private readonly liveness = el("span", { class: "liveness" });
  private readonly rows = new LeaderboardRows();
  private readonly note = el("p", { class: "board-note", role: "status" });
  private readonly more = new MoreButton("Show more", () => this.showMore());
  private readonly tabs = segmented<Tab>("Which times", TABS, "all", (tab) => this.filter({ tab }));
  private readonly periods = choice("Period", PERIODS, "all", (period) => this.filter({ period }));
  private readonly sorts = choice("Ranking", SORTS, "value", (sort) => this.filter({ sort }));
  private readonly floors = choice("Lowest trust shown", FLOORS, "checked", (trust) =>
    this.filter({ trust, tab: "all" }),
  );
  private readonly circles = choice("Players", CIRCLES, "everyone", (players) =>
    this.filter({ players }),
  );

  constructor(private readonly listeners: Listeners) {
    this.element = el(
      "section",
      { class: "leaderboard", "aria-label": "Leaderboard" },
      el("header", {}, el("h2", {}, this.title), this.direction, this.liveness),
      this.tabs.element,
      el("div", { class: "filters" }, this.periods, this.circles, this.sorts, this.floors),
      this.rows.element,
      this.more.element,
      this.note,
    );
    onAccountChange(() => {
      if (this.stopWatching && this.viewer !== currentAccount()?.did) this.load();
    });
  }

  get list(): HTMLElement {
    return this.rows.element;
  }

  /** Without a view, the filters stay as they are. */
  show(key: LeaderboardChoice, view = filtersOf(this.view)): void {
    this.close();
    this.key = key;
    this.view = view;
    setText(this.title, leaderboardName(key));
    this.tabs.element.hidden = this.sorts.hidden = this.floors.hidden = !this.checkable;
    this.load();
    this.stopWatching = watchLeaderboard(key.site, key.game, {
      changed: (version) => {
        this.loader?.refresh(version);
        this.listeners.changed?.();
      },
      connected: (isConnected) => {
        setText(this.liveness, isConnected ? "Live" : "Offline");
        this.liveness.classList.toggle("live", isConnected);
      },
    });
  }

  /** Stops loading and watching until the next `show`. */
  close(): void {
    this.loader?.stop();
    this.stopWatching?.();
    this.loader = this.stopWatching = undefined;
    this.rows.clear();
  }

  private get checkable(): boolean {
    return findGame(this.key.site, this.key.game) !== undefined;
  }

  private get filters() {
    return { ...DEFAULTS, ...this.view };
  }

  /** Whether witnessed times come first, as they do until the visitor chooses a tab. */
  private get witnessedLead(): boolean {
    return this.checkable && !this.view.tab;
  }

  private get following(): boolean {
    return this.view.players === "following";
  }

  private filter(change: View): void {
    this.view = withoutDefaults({ ...this.view, ...change, rows: undefined });
    this.listeners.filtered(this.key, this.view);
    this.load();
  }

  private showMore(): void {
    this.more.show(true, true);
    this.view = { ...this.view, rows: this.loader?.showMore() };
    this.listeners.lengthened?.(this.view);
  }

  private load(): void {
    this.loader?.stop();
    this.loader = undefined;
    this.viewer = currentAccount()?.did;
    this.rows.clear();
    this.showControls();
    if (this.following && !this.viewer) {
      this.say("Sign in to see how the people you follow have done.");
      return;
    }
    this.say("Loading…");
    const { tab, period, sort, trust, player, rows } = this.filters;
    const { site, game, unit, higherIsBetter } = this.key;
    const query: LeaderboardQuery = {
      site,
      game,
      // Our games have one unit and direction. Without them, all pages share the server's reads.
      ...(this.checkable
        ? { sort, trust: tab === "witnessed" ? tab : trust }
        : { unit, higherIsBetter }),
      period,
      actor: player ?? this.viewer,
      follows: this.following ? this.viewer : undefined,
    };
    const read = this.witnessedLead ? witnessedFirst : undefined;
    this.loader = new StandingsLoader(query, (standings) => this.render(standings), rows, read);
  }

  private showControls(): void {
    const { tab, period, sort, trust, players } = this.filters;
    this.tabs.select(tab ?? "witnessed");
    this.floors.disabled = tab === "witnessed";
    this.periods.value = period;
    this.sorts.value = sort;
    this.floors.value = trust;
    this.circles.value = players;
    this.title.href = leaderboardUrl(this.key, filtersOf(this.view));
    const higherIsBetter = this.key.higherIsBetter || (this.checkable && sort === "3bvs");
    setText(this.direction, whoWins({ higherIsBetter }));
    this.more.show(false);
  }

  private render({ leaderboard, error }: Standings): void {
    if (leaderboard) {
      setText(this.title, leaderboardName(leaderboard));
      this.rows.show(leaderboard, this.witnessedLead);
    }
    this.more.show(Boolean(leaderboard?.cursor));
    if (error) {
      const shown = leaderboard?.rows.length ? " These rows may be out of date." : "";
      this.say(`${this.whyFailed(error)}${shown}${error.passing ? " Trying again…" : ""}`);
    } else if (leaderboard) {
      const summary =
        leaderboard.players > 0 ? countOf(leaderboard.players, "player") : this.whyEmpty();
      const pending =
        leaderboard.pending > 0 && `${countOf(leaderboard.pending, "score")} being judged`;
      const invitation =
        leaderboard.players === 0 && this.checkable && "A pure clear takes first place.";
      this.say(summary, pending || invitation);
    }
    this.listeners.drawn?.(leaderboard);
  }

  private whyFailed(error: ApiError): string {
    return this.following && [400, 502].includes(error.status)
      ? "Bluesky did not say whom you follow."
      : describeFailure(error);
  }

  private whyEmpty(): string {
    const times = this.view.tab === "witnessed" ? "witnessed times" : "times";
    const what = this.checkable ? times : "scores";
    const who = this.following ? " from you or people you follow" : "";
    const when = { all: "yet", week: "in the last 7 days", today: "in the last 24 hours" };
    return `No ${what}${who} ${when[this.filters.period]}.`;
  }

  private say(...lines: (string | false)[]): void {
    if (this.note.textContent === lines.filter(Boolean).join("")) return;
    fill(this.note, ...lines.map((line) => line && el("span", {}, line)));
  }
}

export function mountLeaderboard(root: HTMLElement, game: Game) {
  const keyOf = ({ site, id }: Game) => ({ site, game: id });
  const leaderboard = new Leaderboard({ filtered: (_, view) => keepBesideGames(view) });
  root.append(leaderboard.element);
  leaderboard.show(keyOf(game), viewBesideGames());
  let shown = game;
  return {
    show(next: Game): void {
      if (next.id !== shown.id) leaderboard.show(keyOf(next));
      shown = next;
    },
  };
}
