/** Finished games, made to order. */

import assert from "node:assert/strict";
import { makeBoard } from "../../src/engine/board.ts";
import type { Action } from "../../src/engine/rules.ts";
import { certainCells } from "../../src/engine/solver/certain.ts";
import { makeSurface } from "../../src/engine/surface.ts";
import { Clock } from "../../src/play/clock.ts";
import { Session } from "../../src/play/session.ts";
import { gameOf } from "../engine/fixtures.ts";

export const STARTED = Date.UTC(2026, 0, 1);

export function begin(id = "pure-12x12-22", seed = "past", startedAt = STARTED): Session {
  const game = gameOf(id);
  const surface = makeSurface(game, seed);
  const origin = { game, seed, mesh: game.defaultMesh, first: 40, run: null, practice: false };
  const deal = { ...makeBoard(game, surface, seed, 40), ...origin };
  const session = new Session(deal, surface, new Clock(startedAt));
  session.apply({ ms: 0, action: "dig", cell: 40 });
  return session;
}

/** Makes a move this long after the last. */
export function after(session: Session, gap: number, action: Action, cell: number): void {
  session.apply({ ms: session.moves[session.moves.length - 1].ms + gap, action, cell });
}

/** Digs a certain cell after each of these gaps. */
export function digSafely(session: Session, ...gaps: number[]): void {
  for (const gap of gaps) {
    const safe = certainCells(session.referee.position())?.safe ?? [];
    const cell = safe.find((one) => !session.field.flagged[one]);
    assert.ok(cell !== undefined);
    after(session, gap, "dig", cell);
  }
}

export function win(session: Session, gap = 500): Session {
  while (!session.over) digSafely(session, gap);
  return session;
}

/** Digs a mine beside an open cell. */
export function hitMine(session: Session, gap = 500): Session {
  const { open, flagged, neighbours } = session.field;
  const isNear = (mine: number) => !flagged[mine] && neighbours[mine].some((cell) => open[cell]);
  after(session, gap, "dig", session.deal.mines.find(isNear) ?? -1);
  return session;
}
