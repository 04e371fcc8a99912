import { GAMES } from "../../engine/catalog.ts";
import { leaderboardName } from "../../panels/figures.ts";
import type { Summary } from "../../play/history/games.ts";

/** One choice in the page's menu. */
export interface Selection {
  /** The `board` of the address: a game id, `daily`, or nothing for all. */
  key: string;
  name: string;
  listed: Summary[];
  /** Those of them that the figures and the charts count: the new boards, or else the dailies. */
  counted: Summary[];
}

/** All games, then the dailies and each board, if they have been played. */
export function selectionsOf(games: readonly Summary[]): Selection[] {
  const selection = (key: string, name: string, listed: Summary[]) => {
    const fresh = listed.filter(({ kind }) => kind === "fresh");
    const counted = fresh.length > 0 ? fresh : listed.filter(({ kind }) => kind === "daily");
    return { key, name, listed, counted };
  };
  const dailies = games.filter(({ kind }) => kind === "daily");
  const boards = GAMES.map((game) =>
    selection(
      game.id,
      leaderboardName({ site: game.site, game: game.id }),
      games.filter((past) => past.game === game && past.kind !== "daily"),
    ),
  );
  const played = [selection("daily", "Dailies", dailies), ...boards];
  return [selection("", "All boards", [...games]), ...played.filter(({ listed }) => listed.length)];
}
