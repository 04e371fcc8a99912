/** The filters of a leaderboard, and how an address spells them. */

import { parseActor } from "../../network/actor.ts";
import { queryString } from "../../network/api.ts";
import { rowsIn } from "../../network/paging.ts";

export const TABS = [
  ["witnessed", "Witnessed"],
  ["all", "All times"],
] as const;
export const PERIODS = [
  ["all", "All time"],
  ["week", "This week"],
  ["today", "Today"],
] as const;
export const SORTS = [
  ["value", "By time"],
  ["3bvs", "By 3BV/s"],
] as const;
export const FLOORS = [
  ["claimed", "Claimed and up"],
  ["checked", "Unproven and up"],
  ["replayed", "Replayed and up"],
] as const;
export const CIRCLES = [
  ["everyone", "Everyone"],
  ["following", "People you follow"],
] as const;

type Options = readonly (readonly [value: string, text: string])[];
export type Tab = (typeof TABS)[number][0];

/** Each field is a parameter of the same name. What is undefined takes its default. */
export interface View {
  /** By default, witnessed times lead, and others follow while there are few of them. */
  tab?: Tab;
  period?: (typeof PERIODS)[number][0];
  sort?: (typeof SORTS)[number][0];
  trust?: (typeof FLOORS)[number][0];
  players?: (typeof CIRCLES)[number][0];
  /** Whose row is highlighted and kept in sight; by default, whoever is signed in. */
  player?: string;
  /** How many rows are loaded. */
  rows?: number;
}

export const DEFAULTS = {
  period: "all",
  sort: "value",
  trust: "checked",
  players: "everyone",
} as const satisfies View;

/** A value that no control offers is ignored, so the controls always tell what is on show. */
export function readView(query: URLSearchParams): View {
  const among = <Offered extends Options>(name: string, options: Offered) =>
    options.find(([value]) => value === query.get(name))?.[0] as Offered[number][0] | undefined;
  const trust = among("trust", FLOORS);
  // The API spells the witnessed tab as a level of trust.
  const implied = trust ? "all" : query.get("trust") === "witnessed" ? "witnessed" : undefined;
  return withoutDefaults({
    tab: among("tab", TABS) ?? implied,
    period: among("period", PERIODS),
    sort: among("sort", SORTS),
    trust,
    players: among("players", CIRCLES),
    player: parseActor(query.get("player") ?? "") ?? undefined,
    rows: rowsIn(query),
  });
}

export function withoutDefaults(view: View): View {
  const defaults: Record<string, unknown> = DEFAULTS;
  return Object.fromEntries(
    Object.entries(view).filter(([name, value]) => value !== undefined && value !== defaults[name]),
  );
}

/** The filters alone, which a visitor takes along to another leaderboard. */
export const filtersOf = (view: View) =>
  withoutDefaults({ ...view, player: undefined, rows: undefined });

/** A game's address is its permalink, so the filters beside it last as long as the tab instead. */
const BESIDE_GAMES = "orbview.filters";

export function keepBesideGames(view: View): void {
  try {
    sessionStorage.setItem(BESIDE_GAMES, queryString(view));
  } catch {
    // Storage is blocked, so they last as long as the page.
  }
}

export function viewBesideGames(): View {
  try {
    return readView(new URLSearchParams(sessionStorage.getItem(BESIDE_GAMES) ?? ""));
  } catch {
    return {};
  }
}
