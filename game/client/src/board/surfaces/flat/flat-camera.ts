import type { Flat } from "../../../engine/surfaces/flat/flat.ts";
import {
  type Area,
  type Camera,
  clamp,
  distance,
  grain,
  isWithin,
  middleOf,
  type Point,
  roominessOf,
  roundedPolygon,
  type Tile,
} from "../../camera.ts";
import { Copies } from "../repeating/copies.ts";
import { Curtain } from "../repeating/curtain.ts";

/** A way across the board: along its length, which is its width w, and across it. */
type Offset = [along: number, across: number];

/** One appearance of the board's rectangle: its centre on the canvas, and -1 if it is mirrored. */
export interface Repeat extends Point {
  hand: number;
}

/** The share of its area that one whole board fills, if that leaves its cells a good size. */
const FILL = 0.94;
/** Radii of a cell, in CSS pixels. */
const SMALLEST_ZOOMED = 8;
const SMALLEST_FITTED = 19;
const LARGEST_FITTED = 40;
const LARGEST_ZOOMED = 64;
/** Zooming out stops at about this many tiles, which keeps a frame quick on any screen. */
const MOST_TILES = 1100;
const TILE_SCALE = 0.95;

/** What is left of a length once whole periods are taken away: at most half of one, either way. */
const shortest = (length: number, period: number) => length - period * Math.round(length / period);

/**
 * The torus or the Klein bottle, as the plane that its rectangle tiles. The middle of the view is
 * kept within that rectangle, so a pan can go on for ever and lose no precision.
 */
export class FlatCamera implements Camera {
  readonly horizon = Infinity;
  readonly movable = true;
  /** Here, the radius of a cell in CSS pixels, so that turning a phone keeps the cells' size. */
  scale: number | null = null;
  area: Area = { x: 0, y: 0, width: 1, height: 1 };
  curtain = new Curtain(this.area, this.area);
  /** On a tall screen the board's length runs down it. */
  turned = false;
  /** The point of the board in the middle of the view. */
  private x: number;
  private y = 0.5;
  /** -1 after an odd number of trips along a Klein bottle, each of which mirrors it. */
  private mirror = 1;
  /** The cell that a glide is bringing to the middle, and the way that is left to go. */
  private destination: { cell: number; way: Offset } | null = null;
  /** How much to scale the glyph of each cell. */
  readonly roominess: readonly number[];
  private readonly copies: Copies;
  /** A typical cell's radius on the board, and how far each one's furthest corner is in those. */
  private readonly cellRadius: number;
  private readonly reaches: number[];
  private smallest = SMALLEST_ZOOMED;

  constructor(readonly flat: Flat<string>) {
    this.x = flat.width / 2;
    this.cellRadius = Math.sqrt(flat.width / flat.cells / Math.PI);
    const scale = TILE_SCALE / this.cellRadius;
    const shapes = flat.polygons.map((polygon, cell) =>
      Array.from({ length: polygon.length / 2 }, (_, corner) =>
        [0, 1].map((axis) => (polygon[2 * corner + axis] - flat.sites[2 * cell + axis]) * scale),
      ),
    );
    this.reaches = shapes.map((shape) => Math.max(...shape.map((point) => Math.hypot(...point))));
    this.roominess = shapes.map(roominessOf);
    this.copies = new Copies(
      shapes.map((shape) => roundedPolygon(shape, 0.2)),
      this.roominess,
    );
  }

  get tiles(): readonly Tile[] {
    return this.copies.tiles;
  }

  get unit(): number {
    const wanted = this.scale ?? clamp(this.fitted, SMALLEST_FITTED, LARGEST_FITTED);
    return Math.max(wanted, this.smallest);
  }

  /** A glide's destination counts at once, so that quick key presses land where they aim. */
  get facing(): number {
    return this.destination?.cell ?? this.nearest([0, 0]);
  }

  /** The last number only tells a reader how the board lay. The screen decides that. */
  get pose(): readonly number[] {
    return [this.x, this.y, this.mirror, this.unit, +this.turned];
  }

  set pose(pose: readonly number[]) {
    if (pose.length !== 5) return;
    const [x, y, mirror, unit] = pose;
    // A pose comes from storage, and a centre far off the board would have lost its fractions.
    if (x >= 0 && x <= this.flat.width && y >= 0 && y <= 1) {
      [this.x, this.y, this.mirror] = [x, y, this.flat.flips && mirror < 0 ? -1 : 1];
      this.destination = null;
    }
    if (unit !== this.unit) this.scale = clamp(unit, SMALLEST_ZOOMED, LARGEST_ZOOMED);
  }

  frame(area: Area, canvas: Area): void {
    this.area = area;
    this.curtain = new Curtain(area, canvas);
    // These go by the canvas, since a card that takes part of the area must not turn the board.
    this.turned = canvas.height > canvas.width;
    const crowded = Math.sqrt((canvas.width * canvas.height) / MOST_TILES / Math.PI);
    this.smallest = Math.max(SMALLEST_ZOOMED, crowded);
  }

  project(): void {
    const { copies, unit, side } = this;
    const { sites, cells, width, flips } = this.flat;
    const { left, right, top, bottom } = this.bounds;
    copies.clear();
    for (let cell = 0; cell < cells; cell++) {
      const reach = this.reaches[cell] * this.cellRadius;
      const x = sites[2 * cell] - this.x;
      for (let a = Math.ceil((left - reach - x) / width); x + a * width < right + reach; a++) {
        const sign = flips && a & 1 ? -1 : 1;
        const y = (sign * sites[2 * cell + 1] - this.y) * this.mirror;
        for (let b = Math.ceil(top - reach - y); y + b < bottom + reach; b++) {
          const [along, across] = [(x + a * width) * side, (y + b) * side];
          this.place(copies.add(cell), along, across, unit, sign * this.mirror);
        }
      }
    }
  }

  /** Every appearance of the rectangle that comes within a cell's radius of being shown. */
  repeats(): Repeat[] {
    const { width, flips } = this.flat;
    const { left, right, top, bottom } = this.bounds;
    const middle = middleOf(this.area);
    const [x, y] = [width / 2 - this.x, 0.5 - this.y * this.mirror];
    const [reachX, reachY] = [width / 2 + this.cellRadius, 0.5 + this.cellRadius];
    const repeats: Repeat[] = [];
    for (let a = Math.ceil((left - reachX - x) / width); x + a * width < right + reachX; a++) {
      const hand = (flips && a & 1 ? -1 : 1) * this.mirror;
      for (let b = Math.ceil(top - reachY - y); y + b < bottom + reachY; b++) {
        const way = this.toScreen(x + a * width, y + b);
        repeats.push({ x: middle.x + way.x, y: middle.y + way.y, hand });
      }
    }
    return repeats;
  }

  /** The way from the centre of a repeat to a cell's site in it, in CSS pixels. */
  siteIn(hand: number, cell: number): Point {
    const { sites, width } = this.flat;
    return this.toScreen(sites[2 * cell] - width / 2, hand * (sites[2 * cell + 1] - 0.5));
  }

  tilesOf(cell: number): readonly Tile[] {
    const tiles = this.copies.of(cell);
    if (tiles.length > 0) return tiles;
    const tile = this.copies.spare(cell);
    const [along, across] = this.wayTo(cell, [0, 0]);
    this.place(tile, along * this.side, across * this.side, this.unit, 1);
    tile.normalZ = 0;
    return [tile];
  }

  remoteness(tile: Tile): number {
    return distance(tile, middleOf(this.area));
  }

  cellAt(x: number, y: number): number {
    return isWithin(this.curtain.live, x, y, 0) ? this.nearest(this.offsetOf({ x, y })) : -1;
  }

  drag(dx: number, dy: number): void {
    this.destination = null;
    this.pan(this.fromScreen(-dx, -dy));
  }

  zoom(factor: number, x: number, y: number): void {
    const before = this.offsetOf({ x, y });
    this.scale = clamp(this.unit * factor, this.smallest, LARGEST_ZOOMED);
    // The point under the pointer stays where it is.
    const after = this.offsetOf({ x, y });
    this.pan([before[0] - after[0], before[1] - after[1]]);
  }

  lookAt(cell: number): void {
    // A glide that is under way goes on to its own copy, though another may be nearer by now.
    if (cell !== this.destination?.cell) this.destination = { cell, way: this.wayTo(cell, [0, 0]) };
  }

  step(dx: number, dy: number): void {
    const { facing } = this;
    const from = this.destination?.way ?? this.wayTo(facing, [0, 0]);
    const [along, across] = this.fromScreen(dx, dy);
    const steps = this.flat.neighbours[facing].map((cell) => {
      const [x, y] = this.wayTo(cell, from);
      const way: Offset = [from[0] + x, from[1] + y];
      return { cell, way, alignment: (x * along + y * across) / Math.hypot(x, y) };
    });
    this.destination = steps.reduce((p, q) => (q.alignment > p.alignment ? q : p));
  }

  glide(share: number): boolean {
    if (!this.destination) return false;
    const { way } = this.destination;
    const arrives = Math.hypot(...way) * (1 - share) * this.side < 0.4;
    this.pan(arrives ? way : [way[0] * share, way[1] * share]);
    if (arrives) this.destination = null;
    return !arrives;
  }

  /** A way across the board, in CSS pixels. */
  toScreen(along: number, across: number): Point {
    const { side } = this;
    return this.turned
      ? { x: -across * side, y: along * side }
      : { x: along * side, y: across * side };
  }

  private fromScreen(dx: number, dy: number): Offset {
    const { side } = this;
    return this.turned ? [dy / side, -dx / side] : [dx / side, dy / side];
  }

  /** The way from the middle of the view to a point of the canvas. */
  private offsetOf({ x, y }: Point): Offset {
    const middle = middleOf(this.area);
    return this.fromScreen(x - middle.x, y - middle.y);
  }

  /** The part of the plane that is shown, as offsets from the middle. */
  private get bounds() {
    const { shown } = this.curtain;
    const from = this.offsetOf(shown);
    const to = this.offsetOf({ x: shown.x + shown.width, y: shown.y + shown.height });
    const [left, right] = [Math.min(from[0], to[0]), Math.max(from[0], to[0])];
    return { left, right, top: Math.min(from[1], to[1]), bottom: Math.max(from[1], to[1]) };
  }

  /** The rectangle's short side, in CSS pixels. */
  private get side(): number {
    return this.unit / this.cellRadius;
  }

  /** The radius of a cell when one whole board is in sight. */
  private get fitted(): number {
    const { width, height } = this.area;
    const [long, short] = this.turned ? [height, width] : [width, height];
    return Math.min(long / this.flat.width, short) * FILL * this.cellRadius;
  }

  /** `along` and `across` are in CSS pixels from the middle. `hand` is -1 for a mirrored copy. */
  private place(tile: Tile, along: number, across: number, unit: number, hand: number): void {
    const { area, turned } = this;
    const [x, y] = turned ? [-across, along] : [along, across];
    tile.x = area.x + area.width / 2 + x;
    tile.y = area.y + area.height / 2 + y;
    tile.a = turned ? 0 : unit;
    tile.b = turned ? unit : 0;
    tile.c = turned ? -hand * unit : 0;
    tile.d = turned ? 0 : hand * unit;
    const shadow = (0.2 * x) / area.width + (0.28 * y) / area.height;
    tile.light = 0.68 - shadow + grain(tile.cell) * 0.06;
  }

  /** The shortest way to a cell's site, from a point at this offset from the middle. */
  private wayTo(cell: number, [along, across]: Offset): Offset {
    const { sites, width, flips } = this.flat;
    const x = sites[2 * cell] - this.x - along;
    // The copy in the nearest column may be far off across it, so the other side is tried too.
    const first = Math.floor(-x / width);
    const [p, q] = [first, first + 1].map((a): Offset => {
      const y = (flips && a & 1 ? -1 : 1) * sites[2 * cell + 1] - this.y;
      return [x + a * width, shortest(y * this.mirror - across, 1)];
    });
    return p[0] ** 2 + p[1] ** 2 <= q[0] ** 2 + q[1] ** 2 ? p : q;
  }

  /** The cell at this offset from the middle. */
  private nearest([along, across]: Offset): number {
    const { sites, cells, width, flips } = this.flat;
    const [pointX, pointY] = [this.x + along, this.y + across * this.mirror];
    let [best, least] = [0, Infinity];
    for (let cell = 0; cell < cells; cell++) {
      const a = Math.round((pointX - sites[2 * cell]) / width);
      const x = sites[2 * cell] + a * width - pointX;
      const y = shortest((flips && a & 1 ? -1 : 1) * sites[2 * cell + 1] - pointY, 1);
      if (x * x + y * y < least) [best, least] = [cell, x * x + y * y];
    }
    return best;
  }

  /** Moves the middle of the view, and wraps it in a way that changes nothing on the screen. */
  private pan([along, across]: Offset): void {
    const { width, flips } = this.flat;
    const trips = Math.floor((this.x + along) / width);
    const sign = flips && trips & 1 ? -1 : 1;
    const y = sign * (this.y + across * this.mirror);
    this.x += along - trips * width;
    this.y = y - Math.floor(y);
    this.mirror *= sign;
    const { destination } = this;
    if (destination) destination.way = [destination.way[0] - along, destination.way[1] - across];
  }
}
