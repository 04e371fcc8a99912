/** The order in which pages list leaderboards. */

import { findGame, GAMES, SITES } from "../engine/catalog.ts";
import type { LeaderboardKey } from "../network/api.ts";

type GameName = Pick<LeaderboardKey, "site" | "game">;

/** As the catalogue has them, but with each surface's hard games after its others. */
export const LISTED_GAMES = GAMES.toSorted((a, b) =>
  a.site === b.site && a.surface === b.surface ? Number(a.hard) - Number(b.hard) : 0,
);

/** Ours first, then the others by site and game, with `level-2` before `level-10` as in the API. */
export function byGame(a: GameName, b: GameName): number {
  const [ours, theirs] = [a, b].map(sortKey);
  const at = ours.findIndex((part, i) => part !== theirs[i]);
  return at < 0 ? 0 : ours[at] < theirs[at] ? -1 : 1;
}

function sortKey({ site, game }: GameName): (string | number)[] {
  const known = findGame(site, game);
  const siteAt = Object.keys(SITES).indexOf(site);
  return [
    siteAt < 0 ? Infinity : siteAt,
    site,
    known ? LISTED_GAMES.indexOf(known) : Infinity,
    game.replace(/\d+/g, spellNumber),
    game,
  ];
}

/** With its length first, so that numbers of any size compare as text. */
function spellNumber(number: string): string {
  const digits = number.replace(/^0+/, "");
  return String(digits.length).padStart(2, "0") + digits;
}
