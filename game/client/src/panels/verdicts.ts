/** Trust levels in plain words. */

import { isSite } from "../engine/catalog.ts";
import { DAILY_SITE } from "../engine/daily/calendar.ts";
import type { Trust } from "../network/api.ts";
import { el } from "../shell/dom.ts";
import { trustName } from "./figures.ts";
import "./verdicts.css";

/** What each level shows, and what it cannot. */
const TRUST: Record<Trust, readonly [shown: string, unknown: string]> = {
  rejected: ["The record contradicts itself or human limits.", "It is on no board."],
  claimed: ["Someone published this number.", "Nothing else about it is known."],
  checked: [
    "A number with no moves behind it. It names a real board, and is not too fast for it.",
    "Nothing shows that it was played at all.",
  ],
  replayed: [
    "Its moves clear this board with no guess, in this time.",
    "The board may have been rehearsed, or the clock edited.",
  ],
  witnessed: [
    "A trusted server dealt the board fresh and timed it, and the moves clear it with no guess.",
    "A program could still have chosen the moves, and the time may be up to a second off.",
  ],
};

const DAILY_REPLAYED =
  "Its moves clear the day's board in this time, counting 15 s for each guess.";

/** Another game's score can be witnessed only by the key of its own site. */
export const isVouched = (trust: Trust, site = "orb") => trust === "witnessed" && !isSite(site);

/** The same for a score of this site: a daily may hold guesses, and we deal no other game. */
export function meaningOf(trust: Trust, site?: string): readonly string[] {
  if (isVouched(trust, site)) {
    return ["The game's own site signed this score.", "This server did not see it played."];
  }
  const isDaily = site === DAILY_SITE && trust === "replayed";
  return isDaily ? [DAILY_REPLAYED, TRUST[trust][1]] : TRUST[trust];
}

/** The reasons that a win card gives by itself, without asking the server. */
export const UNRANKED = {
  "impossible-speed": "At over 13 3BV a second, it is faster than any human.",
  "easy-board": "The board is too easy to rank.",
  "needs-witness": "Over 6 3BV a second counts only when witnessed.",
};

export const REVIEWED =
  "A moderator looked at this score and let it stand. That proves nothing more.";

export const reviewedMark = ({ reviewed }: { reviewed: boolean }) =>
  reviewed && el("span", { class: "badge reviewed", title: REVIEWED }, "reviewed");

/** Only our own games have replays to lack. */
export const noReplayMark = ({ hasReplay }: { hasReplay: boolean }, site: string) =>
  !hasReplay &&
  (isSite(site) || site === DAILY_SITE) &&
  el("span", { class: "no-replay" }, "no replay");

export function trustBadge(trust: Trust, site?: string): HTMLElement {
  const title = meaningOf(trust, site).join(" ");
  const kind = `badge trust ${trust}`;
  if (!isVouched(trust, site)) return el("span", { class: kind, title }, trustName(trust));
  const by = el("span", {}, ` for by ${site ?? ""}`);
  return el("span", { class: `${kind} vouched`, title }, "vouched", by);
}
