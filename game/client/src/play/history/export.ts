/** The history as a file. docs/review.md describes it, so its fields are only ever added to. */

import { readPlayed, type Summary } from "./games.ts";

export function exportOf(games: readonly Summary[], now = new Date()) {
  return {
    format: "orbview-history",
    version: 1,
    exportedAt: now.toISOString(),
    games: games.map(exportGame),
  };
}

function exportGame(summary: Summary) {
  const { id, game, kind, date = null, won, endedAt, ms, bbbv, guesses, hinted } = summary;
  const played = readPlayed(summary);
  return {
    id,
    site: game.site,
    game: game.id,
    kind,
    date,
    triedFrom: summary.triedFrom ?? null,
    won,
    endedAt: new Date(endedAt).toISOString(),
    ms,
    bbbv,
    guesses,
    hinted,
    board: played
      ? { seed: played.seed, mesh: played.mesh, first: played.first, mines: played.mines }
      : null,
    moves: played?.moves.map((move) => [move.ms, move.action, move.cell]) ?? null,
  };
}
