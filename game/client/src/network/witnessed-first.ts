/** A leaderboard as a visitor first sees it: no unwitnessed time stands above a witnessed one. */

import { getLeaderboard, type Row } from "./api.ts";
import type { PageReader } from "./standings.ts";

/** With fewer witnessed players than this a leaderboard looks deserted, so the others follow. */
const ENOUGH_WITNESSED = 10;

/**
 * The witnessed ranking, and after a short one the other players in the order of `query`. The row
 * of `actor` is their witnessed one if they have one. A page's `trust` says which of the two
 * rankings its cursor belongs to.
 */
export const witnessedFirst: PageReader = async (query, before) => {
  if (before) {
    const next = await getLeaderboard({ ...query, trust: before.trust });
    const rows = next.trust === "witnessed" ? next.rows : next.rows.filter(isUnwitnessed);
    return { ...next, rows, you: before.you };
  }
  const top = await getLeaderboard({ ...query, trust: "witnessed", actorTrust: query.trust });
  if (top.players >= ENOUGH_WITNESSED) return top;

  // The two answers may be a moment apart. A witnessed time that is new in the second has caused a
  // live event, and is left for the refresh to put in its place.
  const all = await getLeaderboard(query);
  const leaders = new Set(top.rows.map(({ did }) => did));
  const others = all.rows.filter((row) => isUnwitnessed(row) && !leaders.has(row.did));
  return { ...all, you: top.you, rows: [...top.rows, ...others] };
};

const isUnwitnessed = ({ trust }: Row) => trust !== "witnessed";
