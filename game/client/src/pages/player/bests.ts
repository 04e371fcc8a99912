import { findGame } from "../../engine/catalog.ts";
import type { Best } from "../../network/api.ts";
import { formatPace, formatScore, leaderboardName, whoWins } from "../../panels/figures.ts";
import { term } from "../../panels/glossary.ts";
import { rankingUrl, replayUrl } from "../../panels/links.ts";
import { reviewedMark, trustBadge } from "../../panels/verdicts.ts";
import { el, fitted } from "../../shell/dom.ts";

/** A longer figure gets a card of double width. */
const NARROW_CHARACTERS = 15;

/** A player's best on one leaderboard, linked to the very ranking that gives it this place. */
export function bestCard(best: Best): HTMLElement {
  const pace = formatPace(best);
  const value = formatScore(best);
  const isOurs = findGame(best.site, best.game) !== undefined;
  const onPodium = best.place <= 3 && (!isOurs || best.trust === "witnessed");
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
      el("b", { class: onPodium ? "podium" : "" }, `#${best.place.toLocaleString()}`),
      ` of ${best.players.toLocaleString()}`,
      // Our leaderboards open on the witnessed times alone, where the place is another or none.
      isOurs ? " among\u00a0all\u00a0times" : ` · ${whoWins(best)}`,
    ),
    pace && el("p", { class: "muted" }, `${pace}\u00a0`, term("3BV/s")),
    el("p", { class: "marks" }, trustBadge(best.trust, best.site), reviewedMark(best)),
  );
}
