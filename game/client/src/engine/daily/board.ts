/** The board of a date. Nothing here may ever change: see docs/daily.md. */

import { type Board, makeBoard } from "../board.ts";
import { findGame, type Game } from "../catalog.ts";
import { NoBoard, Undecided } from "../errors.ts";
import { bbbv } from "../rules.ts";
import { Stream } from "../streams.ts";
import { loadSurface, makeSurface, type Mesh, type Surface } from "../surface.ts";
import { isDailyDate } from "./calendar.ts";

/** From Sunday, as `Date` counts. */
const WEEK = [
  "torus-pure-160-28",
  "pure-160-28",
  "torus-pure-160-28",
  "proj-pure-160-28",
  "klein-pure-200-36",
  "pure-160-28",
  "genus2-pure-160-28",
];
const MESH = "even";
const BBBV_FLOOR = 25;
const MOST_SEEDS = 100;

export interface Daily extends Board {
  date: string;
  game: Game;
  seed: string;
  mesh: Mesh;
  first: number;
  bbbv: number;
  surface: Surface;
}

/** Whatever makes surfaces and boards. A page passes its `Forge`. */
export interface BoardMaker {
  surface(order: { game: Game; seed: string; mesh: Mesh }): Promise<Surface>;
  board(order: { game: Game; surface: Surface; seed: string; first: number }): Promise<Board>;
}

const IN_THIS_THREAD: BoardMaker = {
  surface: ({ game, seed, mesh }) => loadSurface(game).then(() => makeSurface(game, seed, mesh)),
  board: ({ game, surface, seed, first }) => Promise.resolve(makeBoard(game, surface, seed, first)),
};

/** The game that a date's board is made with. Throws `RangeError` if it is no date. */
export function dailyGame(date: string): Game {
  const game = isDailyDate(date) && findGame("orb", WEEK[new Date(date).getUTCDay()]);
  if (!game) throw new RangeError(`${date} is not a date in the form YYYY-MM-DD`);
  return game;
}

/** Rejects with `RangeError` if it is no date, and `NotLoaded` if the surface's code is missing. */
export async function makeDaily(date: string, maker = IN_THIS_THREAD): Promise<Daily> {
  const game = dailyGame(date);
  const first = new Stream("daily", date, "first").below(game.cells);
  for (let attempt = 1; attempt <= MOST_SEEDS; attempt++) {
    const seed = `daily-${date}-${attempt}`;
    const surface = await maker.surface({ game, seed, mesh: MESH });
    try {
      const board = await maker.board({ game, surface, seed, first });
      const digs = bbbv(surface.neighbours, board.mines);
      if (digs >= BBBV_FLOOR) {
        return { ...board, date, game, seed, mesh: MESH, first, bbbv: digs, surface };
      }
    } catch (error) {
      if (!(error instanceof Undecided || error instanceof NoBoard)) throw error;
    }
  }
  throw new NoBoard(`${MOST_SEEDS} seeds gave no board for ${date}`);
}
