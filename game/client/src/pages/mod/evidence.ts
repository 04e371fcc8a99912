/** What speaks for and against one score, a card for each kind. */

import type { Evidence, Observation } from "../../network/api.ts";
import { formatPace, leaderboardName } from "../../panels/figures.ts";
import { replayUrl } from "../../panels/links.ts";
import { explainCode } from "../../panels/reasons.ts";
import { meaningOf, trustBadge } from "../../panels/verdicts.ts";
import { type Child, el } from "../../shell/dom.ts";
import { modUrl } from "./addresses.ts";
import { boardsOf } from "./boards.ts";
import type { Desk } from "./desk.ts";
import { decisionsCard, profileCard } from "./player.ts";
import { onBoards } from "./proposals.ts";
import { buttonRow, card, linkButton, listOf, moment, quiet, relatedRow } from "./rows.ts";

const OTHER_SCORES_SHOWN = 5;

/** `rhythm` is the viewer's own card, which comes with the replay. */
export function evidenceCards(evidence: Evidence, desk: Desk, rhythm: HTMLElement): Child[] {
  const { player } = evidence;
  return [
    reportsCard(evidence),
    signalsCard(evidence),
    rhythm,
    verdictCard(evidence),
    sameBoardCard(evidence),
    profileCard(player, desk, null),
    otherScoresCard(evidence),
    decisionsCard(player, desk),
    boardCard(evidence, desk),
  ];
}

function reportsCard({ reports }: Evidence): Child {
  const rows = reports.map(({ at, text }) =>
    el(
      "li",
      { class: "remark" },
      text ? el("q", { dir: "auto" }, text) : quiet("No reason was given."),
      el("small", { class: "muted" }, moment(at)),
    ),
  );
  const caution = quiet("Anyone can send these, and say anything.");
  return rows.length > 0 && card("Reports", listOf(rows, ""), caution);
}

function signalsCard({ observations, score }: Evidence): HTMLElement {
  const row = ({ raised, title, text }: Observation) =>
    el(
      "li",
      { class: "remark" },
      el(
        "p",
        { class: "signal" },
        el("b", {}, title),
        el(
          "span",
          { class: raised ? "badge waiting" : "badge muted" },
          raised ? "raised" : "not raised",
        ),
      ),
      el("p", { class: raised ? "" : "muted" }, text),
    );
  const raisedFirst = observations.toSorted((a, b) => Number(b.raised) - Number(a.raised));
  const none = score.hasReplay ? "Its moves were not measured." : "It has no moves to measure.";
  return card(
    "Signals",
    listOf(raisedFirst.map(row), none),
    observations.length > 0 &&
      quiet(
        "A signal is a reason to watch the replay, and no proof. A careful program raises none.",
      ),
  );
}

function verdictCard({ score, record, place }: Evidence): HTMLElement {
  const [shown, unknown] = meaningOf(score.trust, score.site);
  const notes = [...(score.reason ? [score.reason] : []), ...score.flags].map((code) =>
    explainCode(code, score.site),
  );
  const fact = (name: string, value: Child) =>
    value && el("div", {}, el("dt", { class: "muted" }, name), el("dd", {}, value));
  const pace = formatPace(score);
  return card(
    "Verdict",
    el(
      "p",
      {},
      trustBadge(score.trust, score.site),
      " ",
      shown,
      " ",
      el("span", { class: "muted" }, unknown),
    ),
    ...notes.map((note) => el("p", { class: "finding" }, note)),
    el(
      "dl",
      { class: "facts" },
      fact("Place now", place !== null && `#${place}`),
      fact("Speed", pace && `${pace} 3BV/s, on a board of 3BV ${score.bbbv ?? ""}`),
      fact("First seen", moment(score.firstSeen)),
      fact("Dated", typeof record.createdAt === "string" && moment(record.createdAt)),
      fact("Detail", score.detail && el("bdi", {}, score.detail)),
    ),
    score.shown && buttonRow(linkButton(replayUrl(score.uri), "Public page")),
  );
}

function sameBoardCard({ sameBoard }: Evidence): Child {
  return (
    sameBoard.length > 0 &&
    card(
      "On the same mines",
      quiet(
        "These have its seed and first cell, so one may copy another. The earliest comes first.",
      ),
      listOf(
        sameBoard.map((other) => relatedRow(other, "board")),
        "",
      ),
    )
  );
}

function otherScoresCard({ score, player }: Evidence): HTMLElement {
  const others = player.scores.filter(({ uri }) => uri !== score.uri);
  const rows = others.slice(0, OTHER_SCORES_SHOWN).map((other) => relatedRow(other, "player"));
  return card(
    "Their other scores",
    listOf(rows, "This is their only one."),
    others.length > rows.length && linkButton(modUrl({ actor: player.did }), "All their scores"),
  );
}

function boardCard({ score }: Evidence, desk: Desk): HTMLElement {
  const { site, game, unit, higherIsBetter } = score;
  const choices = [{ site, game, unit, higherIsBetter }, boardsOf(site)];
  return card(
    "Board",
    el("p", {}, el("bdi", {}, leaderboardName(score))),
    score.boardHidden
      ? linkButton(modUrl({ view: "boards", site }), "See what is hidden")
      : buttonRow(...choices.map((boards) => desk.button(onBoards("hide", boards)))),
  );
}
