/** The lists and cards that the screens share. */

import type { Case, Decision, ScoreUnderReview } from "../../network/api.ts";
import { formatPace, formatValue, leaderboardName } from "../../panels/figures.ts";
import { avatar, displayName, verifiedName } from "../../panels/people.ts";
import { reviewedMark, trustBadge } from "../../panels/verdicts.ts";
import { addressQuery } from "../../shell/address.ts";
import { type Child, el } from "../../shell/dom.ts";
import { modUrl } from "./addresses.ts";
import type { Desk } from "./desk.ts";
import { onUndo } from "./proposals.ts";
import { deed, formatMoment, targetOf, WHY, whyText } from "./words.ts";

export const card = (title: string, ...children: Child[]) =>
  el("section", { class: "card" }, el("h2", {}, title), ...children);

export const quiet = (text: string) => el("p", { class: "muted" }, text);

export const linkButton = (href: string, text: string) => el("a", { class: "button", href }, text);

export const buttonRow = (...buttons: Child[]) => el("div", { class: "buttons" }, ...buttons);

export const moment = (when: string) => el("time", { datetime: when }, formatMoment(when));

/** `empty` stands in for a list with no items. */
export const listOf = (items: HTMLElement[], empty: string) =>
  items.length ? el("ul", { class: "entries" }, ...items) : quiet(empty);

/** Links to the next page of a list and back to its first. */
export function pager(cursor: string | null): Child {
  const { cursor: current, ...others } = Object.fromEntries(addressQuery());
  if (!cursor && !current) return null;
  return el(
    "nav",
    { class: "buttons", "aria-label": "Pages of this list" },
    current && linkButton(modUrl(others), "First page"),
    cursor && linkButton(modUrl({ ...others, cursor }), "Next page"),
  );
}

/** Its trust, and whatever has been decided about it. */
export function standing(score: ScoreUnderReview): Child[] {
  const causes = [
    score.hidden && "hidden",
    score.banned && "player banned",
    score.boardHidden && "board hidden",
  ].filter((cause) => cause !== false);
  if (!score.shown && causes.length === 0) causes.push("not public");
  return [
    trustBadge(score.trust, score.site),
    reviewedMark(score),
    ...causes.map((cause) => el("span", { class: "badge problem" }, cause)),
  ];
}

export function causes(entry: Pick<Case, "score" | "reports">): Child {
  const lines = entry.score.why.map((why) =>
    el("span", { class: `cause ${why}` }, el("b", {}, WHY[why]), " ", whyText(why, entry)),
  );
  return lines.length > 0 && el("span", { class: "causes" }, ...lines);
}

/** One score in a list. `about` is the line that tells it from its neighbours. */
function scoreLink(score: ScoreUnderReview, about: string, note: Child, ...more: Child[]) {
  const pace = formatPace(score);
  return el(
    "a",
    { class: "case", href: modUrl({ uri: score.uri }) },
    el("bdi", { class: "about clip" }, about),
    el("bdi", { class: "figure" }, formatValue(score.value, score.unit)),
    el("span", { class: "note muted clip" }, note),
    el("span", { class: "pace muted" }, pace && `${pace} 3BV/s`),
    el("span", { class: "badges" }, ...standing(score), ...more),
  );
}

export function queueRow(entry: Case): HTMLElement {
  const { score, place } = entry;
  const board = el("bdi", {}, `${place ? `#${place} in ` : ""}${leaderboardName(score)}`);
  const since = el("span", { class: "muted" }, moment(score.firstSeen));
  const name = [verifiedName(score), displayName(score)].filter(Boolean).join(" · ");
  const link = scoreLink(score, name, board, since);
  link.prepend(avatar(score));
  link.append(causes(entry) || "");
  return el("li", {}, link);
}

/** A score beside others that share its player or its board. */
export function relatedRow(score: ScoreUnderReview, shares: "player" | "board"): HTMLElement {
  const about = shares === "player" ? leaderboardName(score) : verifiedName(score);
  const waits = score.why.map((why) =>
    el("span", { class: "badge waiting" }, WHY[why].toLowerCase()),
  );
  return el("li", {}, scoreLink(score, about, moment(score.firstSeen), ...waits));
}

export function decisionRow(decision: Decision, desk: Desk): HTMLElement {
  const { uri, did } = decision;
  const target = el("bdi", {}, targetOf(decision));
  const href = modUrl(uri ? { uri } : did ? { actor: did } : { view: "boards" });
  const summary = `${decision.by} ${deed(decision)}, ${targetOf(decision)}`;
  return el(
    "li",
    { class: "decision" },
    el(
      "a",
      { href },
      el("span", {}, el("bdi", { class: "by" }, decision.by), ` ${deed(decision)}`),
      el("span", { class: "target" }, target),
    ),
    decision.stands && desk.button(onUndo(decision), summary),
    el("q", { dir: "auto" }, decision.reason),
    el(
      "small",
      { class: "muted" },
      moment(decision.at),
      decision.undoes !== null && " · an undo",
      !decision.stands && " · no longer stands",
    ),
  );
}
