import { apply, type Isometry, shift } from "../../../engine/surfaces/double-torus/disk.ts";
import type { DoubleTorus } from "../../../engine/surfaces/double-torus/double-torus.ts";
import { roominessOf } from "../../camera.ts";

const TILE_SCALE = 0.95;
/** In cell radii: how far along its walls a corner is rounded off. */
const ROUNDING = 0.2;
/** In CSS pixels: how far an outline may be from its true shape and still be used. */
const TOLERANCE = 0.5;
/** More than the copies of a cell that are ever in sight together. */
const KEPT = 24;

type Pair = readonly [number, number];

export function toKlein([x, y]: Pair): Pair {
  const scale = 2 / (1 + x * x + y * y);
  return [x * scale, y * scale];
}

/** The point that is this share of the way along a geodesic, from two ends in Klein coordinates. */
export function along([x, y]: Pair, [toX, toY]: Pair, share: number): Pair {
  const [kleinX, kleinY] = [x + (toX - x) * share, y + (toY - y) * share];
  const scale = 1 / (1 + Math.sqrt(1 - kleinX * kleinX - kleinY * kleinY));
  return [kleinX * scale, kleinY * scale];
}

/** A cell's outlines, and the x and y of each one's bend. Bare numbers are quick to search. */
interface Built {
  bends: number[];
  paths: Path2D[];
}

/**
 * The shapes of cells in the disk, with geodesic walls. An isometry does three things to a cell as
 * seen from its site: it bends it by z → z / (1 + q z), turns it and shrinks it. A tile's matrix
 * does the last two. The bend changes slowly, so an outline serves for many frames.
 */
export class Outlines {
  readonly roominess: number[] = [];
  /** How far each cell's furthest corner is from its site, in cell radii. */
  readonly reaches: number[] = [];
  /** For each wall, four points: the corner before it, and where it starts, is halved and ends. */
  private readonly guides: Pair[][] = [];
  private readonly built: Built[] = [];

  constructor(
    { sites, polygons }: DoubleTorus,
    private readonly cellRadius: number,
  ) {
    polygons.forEach((polygon, cell) => {
      const fromSite: Isometry = shift(-sites[2 * cell], -sites[2 * cell + 1]);
      const corners = Array.from({ length: polygon.length / 2 }, (_, corner): Pair => {
        const [x, y] = apply(fromSite, polygon[2 * corner], polygon[2 * corner + 1]);
        return [x * TILE_SCALE, y * TILE_SCALE];
      });
      const inRadii = corners.map(([x, y]) => [x / cellRadius, y / cellRadius]);
      this.roominess.push(roominessOf(inRadii));
      this.reaches.push(Math.max(...inRadii.map((corner) => Math.hypot(...corner))));
      this.guides.push(
        corners.flatMap((corner, i) => this.wall(corner, corners[(i + 1) % corners.length])),
      );
      this.built.push({ bends: [], paths: [] });
    });
  }

  /** A cell's outline under the bend q = x + iy, for a tile with a radius of `pixels`. */
  of(cell: number, x: number, y: number, pixels: number): Path2D {
    const slack = TOLERANCE / (pixels * this.cellRadius * this.reaches[cell] ** 2);
    const { bends, paths } = this.built[cell];
    for (let i = paths.length - 1; i >= 0; i--) {
      if ((bends[2 * i] - x) ** 2 + (bends[2 * i + 1] - y) ** 2 < slack * slack) return paths[i];
    }
    const path = this.bend(cell, x, y);
    bends.push(x, y);
    if (paths.push(path) > KEPT) {
      paths.shift();
      bends.splice(0, 2);
    }
    return path;
  }

  /** As on the sphere, the middle of even the shortest wall is not rounded. */
  private wall(from: Pair, to: Pair): Pair[] {
    const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
    const share = Math.min(0.33, (ROUNDING * this.cellRadius) / length);
    return [0, share, 0.5, 1 - share].map((part) => along(toKlein(from), toKlein(to), part));
  }

  private bend(cell: number, qx: number, qy: number): Path2D {
    const points = this.guides[cell].map(([x, y]): Pair => {
      const [belowX, belowY] = [1 + qx * x - qy * y, qx * y + qy * x];
      const scale = 1 / ((belowX * belowX + belowY * belowY) * this.cellRadius);
      return [(x * belowX + y * belowY) * scale, (y * belowX - x * belowY) * scale];
    });
    const path = new Path2D();
    path.moveTo(...points[points.length - 1]);
    for (let i = 0; i < points.length; i += 4) {
      const [corner, start, half, end] = [points[i], points[i + 1], points[i + 2], points[i + 3]];
      path.quadraticCurveTo(corner[0], corner[1], start[0], start[1]);
      const pull = (axis: number) => 2 * half[axis] - (start[axis] + end[axis]) / 2;
      path.quadraticCurveTo(pull(0), pull(1), end[0], end[1]);
    }
    path.closePath();
    return path;
  }
}
