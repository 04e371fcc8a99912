/** The published vectors, and positions made by playing at random. */

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { makeBoard } from "../../src/engine/board.ts";
import { type Game, GAMES } from "../../src/engine/catalog.ts";
import { Referee } from "../../src/engine/referee.ts";
import { unreservedCells } from "../../src/engine/rules.ts";
import { SAFE } from "../../src/engine/solver/chase.ts";
import {
  certainCells,
  chasePosition,
  HIDDEN,
  type Position,
  settledCells,
} from "../../src/engine/solver/certain.ts";
import type { Stream } from "../../src/engine/streams.ts";
import {
  loadSurface,
  makeSurface,
  type Mesh,
  type Neighbours,
  type Surface,
} from "../../src/engine/surface.ts";

// So that a test can make any surface.
await Promise.all(GAMES.map(loadSurface));

export interface BoardVector {
  game: string;
  mesh: Mesh;
  seed: string;
  first: number;
  adjacency: string;
  deals: number;
  bbbv: number;
  hard_total: number;
  mines: number[];
}

export function vectors<Line>(name: string): Line[] {
  const text = readFileSync(new URL(`../../../../tests/vectors/${name}.jsonl`, import.meta.url));
  return String(text)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as Line);
}

export function gameOf(id: string): Game {
  const game = GAMES.find((candidate) => candidate.id === id);
  assert.ok(game, id);
  return game;
}

export function adjacency(neighbours: Neighbours): string {
  const text = neighbours.map((around) => around.join(",")).join(";");
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}

/** The sites as the run API gives them. */
export function sitesOf(surface: Surface): number[][] {
  assert.ok(surface.kind !== "grid");
  const { sites, cells } = surface.kind === "projective" ? surface.cover : surface;
  const size = sites.length / cells;
  return surface.neighbours.map((_, cell) => [...sites.subarray(size * cell, size * (cell + 1))]);
}

/** A uniform deal, opened one safe cell at a time whether or not the cell was certain. */
export function* luckyPositions(
  neighbours: Neighbours,
  mineCount: number,
  stream: Stream,
): Generator<Position> {
  const first = stream.below(neighbours.length);
  const cells = unreservedCells(neighbours, first);
  stream.shuffle(cells);
  const referee = new Referee(neighbours, cells.slice(0, mineCount));
  for (const cell of [first, ...cells.slice(mineCount)]) {
    const opened = referee.field.apply("dig", cell);
    if (opened.length > 0 && referee.field.state === "playing") yield referee.position();
  }
}

/** The hard moments of some boards, met by a player who digs one safe cell at each. */
export function* hardMoments(id: string, boards: number): Generator<Position> {
  const game = gameOf(id);
  for (let board = 0; board < boards; board++) {
    const seed = `moments-${board}`;
    const surface = makeSurface(game, seed);
    const referee = new Referee(surface.neighbours, makeBoard(game, surface, seed, 40).mines);
    const { field } = referee;
    for (field.apply("dig", 40); field.state === "playing";) {
      const position = referee.position();
      const certain = certainCells(position);
      assert.ok(certain);
      if (certain.hardMoment) yield position;
      const easy = settledCells(chasePosition(position), SAFE);
      for (const cell of certain.hardMoment ? [certain.safe[0]] : easy) field.apply("dig", cell);
    }
  }
}

/**
 * Calls `visit` with every placement of mines on `cells` that fits the numbers in `readable`.
 * It shares nothing with the solver.
 */
export function forEachPlacement(
  { neighbours, numbers }: Position,
  cells: readonly number[],
  readable: readonly number[],
  visit: (mines: ReadonlySet<number>) => void,
): void {
  const mines = new Set<number>();
  const undecided = new Set(cells);
  const fits = (number: number) => {
    const placed = neighbours[number].filter((cell) => mines.has(cell)).length;
    const room = neighbours[number].filter((cell) => undecided.has(cell)).length;
    return placed <= numbers[number] && numbers[number] <= placed + room;
  };
  const decide = (index: number) => {
    if (!readable.every(fits)) return;
    if (index === cells.length) {
      visit(mines);
      return;
    }
    undecided.delete(cells[index]);
    decide(index + 1);
    mines.add(cells[index]);
    decide(index + 1);
    mines.delete(cells[index]);
    undecided.add(cells[index]);
  };
  decide(0);
}

export const hiddenCells = ({ numbers }: Position) =>
  [...numbers.keys()].filter((cell) => numbers[cell] === HIDDEN);

export const openCells = ({ numbers }: Position) =>
  [...numbers.keys()].filter((cell) => numbers[cell] !== HIDDEN);
