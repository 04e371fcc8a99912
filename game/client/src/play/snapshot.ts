/** A game as browser storage holds it. */

import { findGame, meshOrDefault, type Site } from "../engine/catalog.ts";
import { type Action, Field, type Move } from "../engine/rules.ts";
import { atOnce, type Steps } from "../engine/steps.ts";
import { isSurfaceLoaded, makeSurface, type Surface, variesWithSeed } from "../engine/surface.ts";
import { isObject } from "../shell/storage.ts";
import { Clock } from "./clock.ts";
import { type Deal, isTry, sessionId, Session } from "./session.ts";

export interface Saved extends Omit<Deal, "game"> {
  game: string;
  startedAt: number;
  hinted: boolean;
  /** Flat pairs, to keep each write small: milliseconds, then `cell * 4 + action`. */
  moves: number[];
  /** How the game stands, which would otherwise take its mesh to find out. A grid needs none. */
  state?: Field["state"];
}

const STATES: readonly Field["state"][] = ["playing", "won", "lost"];
const ACTIONS: readonly Action[] = ["dig", "flag", "chord", "look"];
/** Centuries away, and early enough for a date and a record key. */
const LATEST_MS = 2 ** 43;

export function isSaved(site: Site, value: unknown): value is Saved {
  if (!isObject(value)) return false;
  const game = findGame(site, String(value.game));
  const { mines, moves } = value;
  if (!game || !Array.isArray(mines) || !Array.isArray(moves)) return false;
  const isBelow = (limit: number, n: unknown) =>
    typeof n === "number" && Number.isInteger(n) && n >= 0 && n < limit;
  return (
    typeof value.seed === "string" &&
    // Earlier releases stored one of the sphere's mesh names with a grid, where it meant nothing.
    (game.meshes.length === 1 || game.meshes.some((mesh) => mesh === value.mesh)) &&
    (value.run === null || typeof value.run === "string") &&
    [value.race, value.review].every((text) => typeof (text ?? "") === "string") &&
    [value.practice, value.hinted].every((flag) => typeof flag === "boolean") &&
    isBelow(LATEST_MS, value.startedAt) &&
    [value.hardTotal, value.discarded, value.triedFrom ?? 0].every((n) => isBelow(Infinity, n)) &&
    new Set(mines).size === game.mines &&
    [value.first, ...(mines as unknown[])].every((cell) => isBelow(game.cells, cell)) &&
    moves.length > 0 &&
    moves.length % 2 === 0 &&
    moves.every((n, i) => isBelow(i % 2 ? game.cells * 4 : LATEST_MS, n)) &&
    moves.every((n, i) => i % 2 || i === 0 || n >= moves[i - 2])
  );
}

export const idOf = ({ seed, startedAt }: Saved) => sessionId(seed, startedAt);

export const clicksIn = ({ moves }: Saved) =>
  moves.filter((code, i) => i % 2 && ACTIONS[code & 3] !== "look").length;

export function snapshot({ deal, clock, hinted, moves, field }: Session): Saved {
  return {
    ...deal,
    game: deal.game.id,
    startedAt: clock.startedAt,
    hinted,
    moves: moves.flatMap(({ ms, action, cell }) => [ms, cell * 4 + ACTIONS.indexOf(action)]),
    ...(variesWithSeed(deal.game.surface) && { state: field.state }),
  };
}

/** `saved` must have passed `isSaved` for this site, here and below. */
export function dealOf(site: Site, saved: Saved): Deal {
  const { seed, first, mines, hardTotal, discarded, run, practice, triedFrom, review, race } =
    saved;
  const game = findGame(site, saved.game);
  if (!game) throw new Error(`${site} has no game ${saved.game}`);
  const mesh = meshOrDefault(game, saved.mesh);
  const deal = { game, seed, mesh, first, mines, hardTotal, discarded, run, practice };
  return { ...deal, ...(isTry(saved) && { triedFrom, review }), ...(race && { race }) };
}

function* movesOf({ moves }: Saved): Generator<Move> {
  for (let i = 0; i < moves.length; i += 2) {
    yield { ms: moves[i], action: ACTIONS[moves[i + 1] & 3], cell: moves[i + 1] >> 2 };
  }
}

/** Earlier releases stored no state, but had only surfaces that are built in. */
export function stateOf(site: Site, saved: Saved): Field["state"] {
  if (saved.state && STATES.includes(saved.state)) return saved.state;
  const { game, seed, mesh, mines } = dealOf(site, saved);
  if (!isSurfaceLoaded(game)) return "playing";
  const field = new Field(makeSurface(game, seed, mesh).neighbours, mines);
  for (const { action, cell } of movesOf(saved)) field.apply(action, cell);
  return field.state;
}

export const isOver = (site: Site, saved: Saved) => stateOf(site, saved) !== "playing";

/** Plays a saved game through again, on the surface that its seed makes. */
export const restore = (...game: Parameters<typeof restoring>) => atOnce(restoring(...game));

/** The same, a move at a time. */
export function* restoring(site: Site, saved: Saved, surface: Surface): Steps<Session> {
  const clock = new Clock(saved.startedAt, saved.moves.at(-2));
  const session = new Session(dealOf(site, saved), surface, clock);
  session.hinted = saved.hinted;
  for (const move of movesOf(saved)) {
    session.apply(move);
    yield;
  }
  return session;
}
