/** Who asks, and for what. All of it is a stranger's text. */

import type { Posted, ScoreRecord } from "../../kit/public.d.ts";
import { countOf, formatValue, whoWins } from "../../panels/figures.ts";
import { readConfig } from "../../shell/config.ts";
import { type Child, el, fitted } from "../../shell/dom.ts";
import { isIndexed } from "./standing.ts";
import { scaleOf, type Terms } from "./terms.ts";

const LISTED = ["$type", "site", "game", "value", "unit", "higherIsBetter", "detail", "createdAt"];

/** Writes out the characters that would be invisible, or would reorder what follows them. */
const exposed = (text: string) =>
  text.replace(/(?!\n)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) =>
    character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );

export function askerLine(origin: string | null): HTMLElement {
  const [name, note] =
    origin === null
      ? ["An unknown page", "Your browser does not say which page asked."]
      : origin === "null"
        ? ["A page with an opaque origin", "A sandboxed frame or a file, which could be anyone's."]
        : [origin, null];
  return el(
    "div",
    { class: "asker" },
    el("span", { class: "label" }, "Asked by"),
    el("strong", {}, name),
    note && el("span", { class: "muted small" }, note),
  );
}

export function scoreSummary(terms: Terms, record: ScoreRecord): HTMLElement {
  const { value, detail } = record;
  const { unit, higherIsBetter } = scaleOf(record, terms.game);
  const others = Object.keys(record).filter((field) => !LISTED.includes(field));
  const row = (name: string, ...text: Child[]) => [el("dt", {}, name), el("dd", {}, ...text)];
  // A title is the site's own claim, so the name that is written stands beside it.
  const named = (name: string, title?: string) => [
    title && el("bdi", {}, title),
    el("bdi", { class: title ? "muted" : undefined }, exposed(name)),
  ];
  return el(
    "div",
    { class: "score" },
    fitted(el("bdi", { class: "figure" }, formatValue(value, unit, terms.game?.decimals))),
    el(
      "dl",
      {},
      ...row("Site", ...named(record.site, terms.siteTitle)),
      ...(record.game ? row("Game", ...named(record.game, terms.game?.title)) : []),
      ...row("Ranking", whoWins({ higherIsBetter })),
      ...(detail ? row("Detail", el("bdi", {}, detail)) : []),
      ...(others.length ? row("Also", el("bdi", {}, exposed(others.join(", ")))) : []),
    ),
    el(
      "details",
      {},
      el("summary", {}, "The exact record"),
      el("pre", { tabindex: 0 }, exposed(JSON.stringify(record, null, 2))),
    ),
  );
}

export function consequences({ site, record }: Terms): Child[] {
  const secrets = "It never gets your password or any access to your account.";
  const text = record
    ? "This is not a Bluesky post, and appears in no feed. It is a public record in your " +
      `account, which leaderboards read. The game learns your handle and DID. ${secrets}`
    : `The game learns your handle and DID, which are public. Nothing is written. ${secrets}`;
  return [
    el("p", { class: "muted small" }, text),
    record && !isIndexed(site) && el("p", { class: "caution small" }, notIndexed("will not be")),
  ];
}

const notIndexed = (verb: string) =>
  `${readConfig().name} does not index this site, so the score ${verb} on its boards.`;

export function standingText({ standing, place, players }: Posted): string {
  const where = `Place ${String(place)} of ${countOf(players ?? 0, "player")}`;
  return {
    best: `${where}.`,
    "earlier-best": `${where}, with an earlier score of yours.`,
    unknown: "It is in your account. Its rank is not known yet.",
    "not-indexed": `It is in your account. ${notIndexed("is not")}`,
    rejected: "It is in your account, but this leaderboard rejected it.",
  }[standing];
}
