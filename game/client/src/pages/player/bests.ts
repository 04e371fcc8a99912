import { findGame } from "../../engine/catalog.ts";
import type { Best } from "../../network/api.ts";
import { formatPace, formatScore, leaderboardName, whoWins } from "../../panels/figures.ts";
import { term } from "../../panels/glossary.ts";
import { rankingUrl, replayUrl } from "../../panels/links.ts";
import { reviewedMark, trustBadge } from "../../panels/verdicts.ts";
import { el, fitted } from "../../shell/dom.ts";

/** A longer figure gets a card of double width. */
const NARROW_CHARACTERS = 15;

/** A player's best on one leaderboard, linked to the very ranking that gives it this rank. */
export function bestCard(best: Best): HTMLElement {
  const pace = formatPace(best);
  const value = formatScore(best);
  const isOurs = findGame(best.site, best.game) !== undefined;
  const onPodium = best.rank <= 3 && (!isOurs || best.trust === "witnessed");
  return el(
    "li",
    { class: value.length > NARROW_CHARACTERS ? "card wide" : "card" },
    el(
      "a",
      { class: "muted board-name", href: rankingUrl(best) },
      el("bdi", {}, leaderboardName(best)),
    ),
    fitted(el("a", { class: "figure", href: replayUrl(best.uri) }, value)),
    el(
      "p",
      { class: "muted" },
      el("b", { class: onPodium ? "podium" : "" }, `#${best.rank.toLocaleString()}`),
      ` of ${best.players.toLocaleString()}`,
      ...(pace ? [` · ${pace}\u00a0`, term("3BV/s")] : []),
      !isOurs && ` · ${whoWins(best)}`,
    ),
    el("p", { class: "marks" }, trustBadge(best.trust, best.site), reviewedMark(best)),
  );
}
