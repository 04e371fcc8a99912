/** What a game is played on. Rules and solver see only the neighbour lists. */

import type { Game } from "./catalog.ts";
import { Delaunay, nextEdge, previousEdge, triangleOf } from "./delaunay.ts";
import { makeMesh, type Mesh } from "./mesh.ts";

export type { Mesh };

/** Each cell's neighbours, ascending. */
export type Neighbours = readonly (readonly number[])[];

export interface Sphere {
  kind: "sphere";
  cells: number;
  neighbours: Neighbours;
  /** x, y, z for each cell. */
  sites: Float64Array;
  /** x, y, z for each corner. */
  corners: Float64Array;
  /** Each cell's corners, counter-clockwise seen from outside. */
  rings: readonly (readonly number[])[];
}

/** Cells are numbered row by row. */
export interface Grid {
  kind: "grid";
  cells: number;
  neighbours: Neighbours;
  width: number;
  height: number;
}

export type Surface = Sphere | Grid;

export function makeSurface(game: Game, seed: string, mesh: Mesh = "even"): Surface {
  if (game.grid) return makeGrid(game.grid.width, game.grid.height);
  return sphereOf(makeMesh(seed, game.cells, mesh));
}

/** The surface of a witnessed run, whose seed is withheld. Throws `RangeError` on bad sites. */
export function surfaceFromSites(
  game: Game,
  sites: readonly (readonly number[])[] | undefined,
): Surface {
  if (game.grid) return makeGrid(game.grid.width, game.grid.height);
  const onSphere = (site: readonly number[]) =>
    site.length === 3 && Math.abs(Math.hypot(...site) - 1) < 1e-6;
  if (sites?.length !== game.cells || !sites.every(onSphere)) {
    throw new RangeError(`${game.id} needs ${game.cells} sites on the unit sphere`);
  }
  return sphereOf(new Delaunay(Float64Array.from(sites.flat())));
}

export function sphereOf(hull: Delaunay): Sphere {
  const { origin, twin, sites } = hull;
  const cells = sites.length / 3;
  const corners = new Float64Array(origin.length);
  hull.writeCorners(corners);
  const leaving = new Int32Array(cells);
  for (let edge = 0; edge < origin.length; edge++) leaving[origin[edge]] = edge;

  const neighbours: number[][] = [];
  const rings: number[][] = [];
  for (const start of leaving) {
    const around: number[] = [];
    const ring: number[] = [];
    let edge = start;
    do {
      around.push(origin[nextEdge(edge)]);
      ring.push(triangleOf(edge));
      edge = twin[previousEdge(edge)];
    } while (edge !== start);
    neighbours.push(around.sort((a, b) => a - b));
    rings.push(ring);
  }
  return { kind: "sphere", cells, neighbours, sites, corners, rings };
}

export function makeGrid(width: number, height: number): Grid {
  const neighbours: number[][] = [];
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const around: number[] = [];
      for (let y = Math.max(row - 1, 0); y <= Math.min(row + 1, height - 1); y++) {
        for (let x = Math.max(column - 1, 0); x <= Math.min(column + 1, width - 1); x++) {
          if (y !== row || x !== column) around.push(y * width + x);
        }
      }
      neighbours.push(around);
    }
  }
  return { kind: "grid", cells: width * height, neighbours, width, height };
}
