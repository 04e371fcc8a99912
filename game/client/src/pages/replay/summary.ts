/** Whose score it is, its figures, and the verdict in plain words. */

import { bbbv } from "../../engine/rules.ts";
import type { FullScore } from "../../network/api.ts";
import {
  leaderboardName,
  formatDate,
  formatPace,
  formatScore,
  whoWins,
} from "../../panels/figures.ts";
import { term } from "../../panels/glossary.ts";
import { openingUrl, playerUrl } from "../../panels/links.ts";
import { avatar, displayName, verifiedName } from "../../panels/people.ts";
import { stats } from "../../panels/stats.ts";
import { explainCode } from "../../panels/reasons.ts";
import { meaningOf, REVIEWED, reviewedMark, trustBadge } from "../../panels/verdicts.ts";
import { type Child, el, fitted } from "../../shell/dom.ts";
import { actions } from "./actions.ts";
import { selfCheck } from "./check/button.ts";
import { dailyFigures } from "./daily/figures.ts";
import type { Recording } from "./recording.ts";
import { reportButton } from "./report-button.ts";

export function summary(score: FullScore, recording: Recording | null): Child[] {
  const name = displayName(score);
  return [
    el(
      "a",
      { class: "who", href: playerUrl(score.did) },
      avatar(score),
      el("bdi", { class: "clip" }, name ?? verifiedName(score)),
      name && el("span", { class: "muted clip" }, verifiedName(score)),
    ),
    el(
      "div",
      {},
      fitted(el("h1", { class: "figure" }, formatScore(score))),
      el(
        "p",
        { class: "muted" },
        el("a", { href: openingUrl(score) }, el("bdi", {}, leaderboardName(score))),
        !recording && ` · ${whoWins(score)}`,
        ` · ${formatDate(score.createdAt)}`,
      ),
      recording?.game.hard &&
        el("small", { class: "muted" }, term("Hard mode", "What is hard mode?")),
    ),
    actions(score, recording),
    recording
      ? (recording.daily ? dailyFigures : figures)(score, recording)
      : score.detail && el("bdi", {}, score.detail),
    verdict(score),
    selfCheck(score),
    reportButton(score),
  ];
}

function figures(score: FullScore, { surface, mines, replay }: Recording): HTMLElement {
  const fewest = bbbv(surface.neighbours, mines);
  const played = typeof replay === "string" ? null : replay;
  const clicks = played?.moves.filter(({ action }) => action !== "look").length;
  const won = played?.judgement.ending === "won";
  return stats(
    ["3BV", String(fewest)],
    ["3BV/s", formatPace({ bbbv: fewest, value: score.value })],
    ["Efficiency", won && clicks ? `${Math.round((100 * fewest) / clicks)}%` : null],
    ["Cracked", played && String(played.judgement.cracks.length)],
  );
}

function verdict({ site, trust, reason, flags, reviewed }: FullScore): HTMLElement {
  const [shown, unknown] = meaningOf(trust, site);
  const notes = [...(reason ? [reason] : []), ...flags].map((code) => explainCode(code, site));
  return el(
    "section",
    { class: "verdict", "aria-label": "Verdict" },
    trustBadge(trust, site),
    el("p", {}, ...(trust === "rejected" && notes.length ? [] : [shown, " "]), notes.join(" ")),
    reason !== "within-bounds" && el("p", { class: "muted" }, unknown),
    reviewed && el("p", {}, reviewedMark({ reviewed }), " ", REVIEWED),
  );
}
