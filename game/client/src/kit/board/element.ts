/** `<orbview-board site game>`: a live leaderboard on any page. */

import { call, type LeaderboardPage, queryString } from "../../network/api.ts";
import { type PageReader, type Standings, StandingsLoader } from "../../network/standings.ts";
import styles from "./board.text.css";
import { Following } from "./following.ts";
import { BoardTable } from "./table.ts";

const TAG = "orbview-board";
const DEFAULT_ROWS = "10";

/** Each attribute's parameter of `/api/board`, which is also the name of its property. */
export const PARAMETERS = {
  site: "site",
  game: "game",
  unit: "unit",
  "higher-is-better": "higherIsBetter",
  period: "period",
  trust: "trust",
  limit: "limit",
  actor: "actor",
  around: "around",
  follows: "follows",
};

/** Does nothing under Node, or if another copy of the kit came first. */
export function defineBoard({ origin }: URL, mostStreams = 3): void {
  if (typeof customElements === "undefined" || customElements.get(TAG)) return;
  const following = new Following(origin, mostStreams);
  const read: PageReader = (query) =>
    call(`${origin}/api/board?${queryString(query)}`, { cache: "no-cache" });
  // The page's Content-Security-Policy may forbid a <style>, but not a constructed sheet.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);

  class BoardElement extends HTMLElement {
    static readonly observedAttributes = Object.keys(PARAMETERS);
    readonly #table = new BoardTable(origin);
    #shown: string | undefined;
    #stop: (() => void) | undefined;

    constructor() {
      super();
      const root = this.attachShadow({ mode: "open" });
      root.adoptedStyleSheets = [sheet];
      root.append(...this.#table.elements);
    }

    connectedCallback(): void {
      // A property that was set before the kit had loaded would hide the real one.
      for (const name of Object.values(PARAMETERS).filter((name) => Object.hasOwn(this, name))) {
        const value: unknown = Reflect.get(this, name);
        Reflect.deleteProperty(this, name);
        Reflect.set(this, name, value);
      }
      this.attributeChangedCallback();
    }

    disconnectedCallback(): void {
      this.attributeChangedCallback();
    }

    /** Waits a moment, so that several changes, or a move within the page, make one load at most. */
    attributeChangedCallback(): void {
      queueMicrotask(() => this.#update());
    }

    #update(): void {
      const query = this.#query();
      const wanted = this.isConnected ? queryString(query) : undefined;
      if (wanted === this.#shown) return;
      this.#shown = wanted;
      this.#stop?.();
      this.#stop = undefined;
      const { site, game } = query;
      this.#table.show(null, site ? "Loading…" : "This board does not say which site it is for.");
      if (!site || !wanted) return;
      const show = (standings: Standings) =>
        this.#table.show(standings.leaderboard, noteOn(standings));
      const loader = new StandingsLoader(query, show, 0, read);
      const unfollow = following.follow(site, game, (version) => loader.refresh(version));
      this.#stop = () => {
        loader.stop();
        unfollow();
      };
    }

    /** The server judges the values, and its refusal names the one that is wrong. */
    #query(): Record<string, string> {
      const query: Record<string, string> = { game: "", limit: DEFAULT_ROWS };
      for (const [attribute, name] of Object.entries(PARAMETERS)) {
        const value = this.getAttribute(attribute);
        if (value || (value === "" && name === "unit")) query[name] = value;
      }
      return query;
    }
  }

  for (const [attribute, name] of Object.entries(PARAMETERS)) {
    Object.defineProperty(BoardElement.prototype, name, {
      get(this: HTMLElement) {
        return this.getAttribute(attribute);
      },
      set(this: HTMLElement, value?: string | number | boolean | null) {
        if (value === null || value === undefined) this.removeAttribute(attribute);
        else this.setAttribute(attribute, String(value));
      },
    });
  }
  customElements.define(TAG, BoardElement);
}

function noteOn({ leaderboard, error }: Standings): string {
  if (!error) return leaderboard ? countOf(leaderboard) : "";
  if (!error.passing) return `This board cannot be shown. ${error.message}`;
  const stale = leaderboard?.rows.length ? " These rows may be out of date." : "";
  return `The leaderboard does not answer.${stale} Trying again…`;
}

function countOf({ players, period, higherIsBetter }: LeaderboardPage): string {
  const when = { all: "", week: " in the last 7 days", today: " in the last 24 hours" }[period];
  if (players === 0) return `No scores${when || " yet"}.`;
  const count = `${players.toLocaleString()} ${players === 1 ? "player" : "players"}`;
  return `${count}${when} · ${higherIsBetter ? "higher" : "lower"} wins`;
}
