import { findGame } from "../../engine/catalog.ts";
import type { Best } from "../../network/api.ts";
import { formatPace, formatScore, gameName, siteName, whoWins } from "../../panels/figures.ts";
import { byGame } from "../../panels/game-order.ts";
import { term } from "../../panels/glossary.ts";
import { rankingUrl, replayUrl } from "../../panels/links.ts";
import { MoreButton } from "../../panels/more.ts";
import { reviewedMark, trustBadge } from "../../panels/verdicts.ts";
import { recall, remember } from "../../shell/address.ts";
import { el, fitted } from "../../shell/dom.ts";

/** A longer figure gets a card of double width. */
const NARROW_CHARACTERS = 15;
/** A site that has over `MOST_CARDS` shows only its first, so that the rest of the page is in reach. */
const MOST_CARDS = 12;
const FIRST_CARDS = 8;

/** A section of cards for each site. The daily's card, if given, leads Orb's. */
export function bestsBySite(bests: readonly Best[], daily?: HTMLElement): HTMLElement[] {
  const cards = new Map<string, HTMLElement[]>(daily ? [["orb", [daily]]] : []);
  for (const best of bests.toSorted(byGame)) {
    cards.set(best.site, [...(cards.get(best.site) ?? []), bestCard(best)]);
  }
  const titles = new Map(bests.map(({ site, siteTitle }) => [site, siteTitle]));
  return [...cards].map(([site, all]) => siteSection(site, siteName(site, titles.get(site)), all));
}

function siteSection(site: string, name: string, cards: HTMLElement[]): HTMLElement {
  // Kept with the history entry, so that Back returns to the card that was opened.
  const key = `all bests of ${site}`;
  const isFolded = cards.length > MOST_CARDS && !recall(key);
  const list = el("ul", { class: "bests" }, ...(isFolded ? cards.slice(0, FIRST_CARDS) : cards));
  const more = new MoreButton(`Show all ${cards.length}`, () => {
    remember(key, "shown");
    list.append(...cards.slice(FIRST_CARDS));
    cards[FIRST_CARDS].querySelector("a")?.focus({ preventScroll: true });
    more.show(false);
  });
  more.show(isFolded);
  const heading = el("h2", {}, el("bdi", {}, name));
  return el("section", { class: "site-bests" }, heading, list, more.element);
}

/** A player's best on one leaderboard, linked to the very ranking that gives it this place. */
function bestCard(best: Best): HTMLElement {
  const pace = formatPace(best);
  const value = formatScore(best);
  const isOurs = findGame(best.site, best.game) !== undefined;
  const onPodium = best.place <= 3 && (!isOurs || best.trust === "witnessed");
  return el(
    "li",
    { class: value.length > NARROW_CHARACTERS ? "card wide" : "card" },
    el("a", { class: "muted board-name", href: rankingUrl(best) }, el("bdi", {}, gameName(best))),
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
