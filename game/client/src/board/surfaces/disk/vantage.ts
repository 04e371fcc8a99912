import {
  apply,
  compose,
  CORNER_DISTANCE,
  COSH_SIDE,
  invert,
  type Isometry,
  shift,
  sidePassed,
  SIDES,
} from "../../../engine/surfaces/double-torus/disk.ts";
import { along } from "./outlines.ts";

type Pair = readonly [number, number];

/** Far enough to hold every copy of the view's centre that bounds one whole board round it. */
const LEAST_SEARCH = 5.6;
const SAME_CENTRE = 0.01;
/** A point further out than this is nowhere near any cell whose site is in the octagon. */
const NEAR_OCTAGON = Math.tanh((CORNER_DISTANCE + 1) / 2);
/** Where a side is drawn through. Klein coordinates crowd its ends together, so most are there. */
const SHARES = Array.from({ length: 10 }, (_, point) => (1 - Math.cos((Math.PI * point) / 10)) / 2);

/** The hyperbolic plane as seen from one point of the double torus, which is at the disk's centre. */
export class Vantage {
  /** The point, within the octagon. */
  readonly centre: Pair;
  /** How far the picture is turned, in radians. */
  readonly angle: number;
  /** For each copy of the octagon that comes within `depth`, the isometry that takes it there. */
  readonly octagons: Isometry[];
  /** The same for those and more, all round them. */
  private readonly surroundings: Isometry[];

  /** `view` takes the board to the picture. It is wrapped and made afresh, so errors never grow. */
  constructor(
    view: Isometry,
    private readonly depth: number,
  ) {
    for (let side; (side = sidePassed(...apply(invert(view), 0, 0))) >= 0;) {
      view = compose(view, SIDES[side]);
    }
    this.centre = apply(invert(view), 0, 0);
    this.angle = 2 * Math.atan2(view[1], view[0]);
    this.surroundings = octagonsRound(viewFrom(this.centre, this.angle), depth);
    this.octagons = this.surroundings.filter((octagon) => mayComeWithin(octagon, depth));
  }

  /** The vantage after the picture has been moved by an isometry. */
  moved(by: Isometry): Vantage {
    return new Vantage(compose(by, this.octagons[0]), this.depth);
  }

  /** The copy of a point of the board that is nearest to a point of the picture. */
  nearestCopy(x: number, y: number, [toX, toY]: Pair): Pair {
    let [best, least]: [Pair, number] = [[0, 0], Infinity];
    for (const octagon of this.octagons) {
      const copy = apply(octagon, x, y);
      const gap = ((copy[0] - toX) ** 2 + (copy[1] - toY) ** 2) / (1 - copy[0] ** 2 - copy[1] ** 2);
      if (gap < least) [best, least] = [copy, gap];
    }
    return best;
  }

  /** Which of these sites, as x and y for each, has the copy nearest to a point of the picture. */
  nearestSite(sites: Float64Array, pointX: number, pointY: number): number {
    let [best, least] = [0, Infinity];
    for (const octagon of this.octagons) {
      const [x, y] = apply(invert(octagon), pointX, pointY);
      if (x * x + y * y > NEAR_OCTAGON ** 2) continue;
      const room = 1 - x * x - y * y;
      for (let i = 0; i < sites.length; i += 2) {
        const siteRoom = 1 - sites[i] ** 2 - sites[i + 1] ** 2;
        const gap = ((sites[i] - x) ** 2 + (sites[i + 1] - y) ** 2) / (room * siteRoom);
        if (gap < least) [best, least] = [i / 2, gap];
      }
    }
    return best;
  }

  /**
   * The edge of one whole board: all that is nearer to the centre than to any copy of the centre.
   * In Klein coordinates each copy p cuts it along the straight line k · p = |p|².
   */
  wholeBoard(): Pair[] {
    let corners: Pair[] = [-1, 1, 1, -1].map((x, i) => [x, i < 2 ? -1 : 1]);
    for (const octagon of this.surroundings.slice(1)) {
      const [x, y] = apply(octagon, ...this.centre);
      corners = cut(corners, x, y);
    }
    const edge: Pair[] = [];
    corners.forEach((corner, i) => {
      const next = corners[(i + 1) % corners.length];
      for (const share of SHARES) edge.push(along(corner, next, share));
    });
    return edge;
  }
}

/** What is left of a convex polygon on the centre's side of the line k · p = |p|². */
function cut(corners: readonly Pair[], x: number, y: number): Pair[] {
  const beyond = (corner: Pair) => (corner[0] - x) * x + (corner[1] - y) * y;
  const kept: Pair[] = [];
  for (let i = 0; i < corners.length; i++) {
    const p = corners[i];
    const q = corners[(i + 1) % corners.length];
    if (beyond(p) <= 0) kept.push(p);
    if (beyond(p) <= 0 === beyond(q) <= 0) continue;
    const share = beyond(p) / (beyond(p) - beyond(q));
    kept.push([p[0] + (q[0] - p[0]) * share, p[1] + (q[1] - p[1]) * share]);
  }
  return kept;
}

/** The isometry that takes a point of the board to the disk's centre, and then turns the picture. */
export function viewFrom([x, y]: Pair, angle: number): Isometry {
  return compose([Math.cos(angle / 2), Math.sin(angle / 2), 0, 0], shift(-x, -y));
}

/** False if the line of one of an octagon's sides keeps it further than this from the centre. */
function mayComeWithin(octagon: Isometry, distance: number): boolean {
  const [x, y] = apply(invert(octagon), 0, 0);
  const squared = x * x + y * y;
  return sidePassed(x, y, (Math.sinh(distance) * (1 - squared)) / (1 + squared) / COSH_SIDE) < 0;
}

/** `view` comes first. Every other octagon has a nearer neighbour, so a walk finds them all. */
function octagonsRound(view: Isometry, depth: number): Isometry[] {
  const reach = Math.max(LEAST_SEARCH, depth + CORNER_DISTANCE);
  const limit = Math.cosh(reach / 2) ** 2;
  const found: Isometry[] = [];
  // Each centre as seen on the hyperboloid, where the nearest two are still far apart.
  const centres: number[] = [];
  const visit = (octagon: Isometry) => {
    const ar = octagon[0];
    const ai = octagon[1];
    if (ar * ar + ai * ai > limit) return;
    const x = ar * octagon[2] - ai * octagon[3];
    const y = ar * octagon[3] + ai * octagon[2];
    for (let i = centres.length - 2; i >= 0; i -= 2) {
      if (Math.abs(centres[i] - x) + Math.abs(centres[i + 1] - y) < SAME_CENTRE) return;
    }
    found.push(octagon);
    centres.push(x, y);
  };
  visit(view);
  for (const octagon of found) for (const side of SIDES) visit(compose(octagon, side));
  return found;
}
