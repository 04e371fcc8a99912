import type { Tile } from "./camera.ts";
import { GLYPH_RADIUS, Glyphs } from "./glyphs.ts";
import { INK, type Palette } from "./palette.ts";

/** In cell radii: how far a hidden tile stands out, and how far it is tipped to show its edge. */
const HEIGHT = 0.13;
const LIP = 0.055;

/** Draws on single tiles. A `lift` of 0 is the board's surface, 1 the face of a hidden tile. */
export class Brush {
  readonly glyphs = new Glyphs();
  /** A picture shrunk to under half its size would shimmer. */
  private readonly smallGlyphs = new Glyphs();
  /** Device pixels to a CSS pixel. */
  ratio = 1;
  private unit = 1;
  /** Whether the context is known to be as `flat` leaves it. */
  private isFlat = false;

  constructor(readonly context: CanvasRenderingContext2D) {}

  begin(ratio: number, unit: number, palette: Palette): void {
    this.ratio = ratio;
    this.unit = unit;
    this.glyphs.prepare(2 * GLYPH_RADIUS * unit * ratio, palette);
    this.smallGlyphs.prepare(GLYPH_RADIUS * unit * ratio, palette);
    const { width, height } = this.context.canvas;
    this.flat().clearRect(0, 0, width / ratio + 1, height / ratio + 1);
    this.context.lineCap = this.context.lineJoin = "round";
  }

  /** The context, set to draw in CSS pixels. */
  flat(): CanvasRenderingContext2D {
    this.context.setTransform(this.ratio, 0, 0, this.ratio, 0, 0);
    this.isFlat = true;
    return this.context;
  }

  fill(tile: Tile, colour: string, lift = 0, scale = 1): void {
    this.place(tile, lift, scale, tile.a, tile.b, tile.c, tile.d);
    this.context.fillStyle = colour;
    this.context.fill(tile.outline);
  }

  /** Fills tiles in order of colour, since a change of colour costs as much as a fill. */
  fillAll(
    tiles: readonly Tile[],
    colourOf: (tile: Tile) => string,
    liftOf?: (tile: Tile) => number,
    scale = 1,
  ): void {
    const groups = new Map<string, Tile[]>();
    for (const tile of tiles) {
      const colour = colourOf(tile);
      const group = groups.get(colour);
      if (group) group.push(tile);
      else groups.set(colour, [tile]);
    }
    for (const [colour, group] of groups) {
      this.context.fillStyle = colour;
      for (const tile of group) {
        this.place(tile, liftOf?.(tile) ?? 0, scale, tile.a, tile.b, tile.c, tile.d);
        this.context.fill(tile.outline);
      }
    }
  }

  /** `width` is in CSS pixels. */
  ring(tile: Tile, colour: string, width: number, lift = 0, scale = 1): void {
    this.place(tile, lift, scale, tile.a, tile.b, tile.c, tile.d);
    this.context.strokeStyle = colour;
    this.context.lineWidth = width / (this.unit * scale);
    this.context.stroke(tile.outline);
  }

  /** A ring with a dark edge, which shows on any colour. */
  casedRing(tile: Tile, colour: string, width: number, lift = 0, scale = 1): void {
    this.ring(tile, INK, width * 2.3, lift, scale);
    this.ring(tile, colour, width, lift, scale);
  }

  /** Foreshortened with its tile, but upright however the sphere is turned. */
  glyph(tile: Tile, glyph: number, lift = 0, scale = 1, opacity = 1): void {
    const { normalX: x, normalY: y, normalZ: z } = tile;
    if (z < 0.12) return;
    const size = this.unit * GLYPH_RADIUS * tile.roominess * tile.size;
    const picture = (tile.size < 0.6 ? this.smallGlyphs : this.glyphs).get(glyph);
    const alpha = opacity * Math.min(1, (z - 0.12) * 4);
    if (alpha < 1) this.context.globalAlpha = alpha;
    if (x || y || lift) {
      const squeeze = size / (1 + z);
      const shear = -x * y * squeeze;
      this.place(tile, lift, scale, size - x * x * squeeze, shear, shear, size - y * y * squeeze);
      this.context.drawImage(picture, -1, -1, 2, 2);
    } else {
      // Numbers that face the player squarely can all share one transform.
      if (!this.isFlat) this.flat();
      const half = size * scale;
      this.context.drawImage(picture, tile.x - half, tile.y - half, 2 * half, 2 * half);
    }
    if (alpha < 1) this.context.globalAlpha = 1;
  }

  private place(
    tile: Tile,
    lift: number,
    scale: number,
    a: number,
    b: number,
    c: number,
    d: number,
  ): void {
    const { ratio, unit } = this;
    const k = ratio * scale;
    // A tile rises less as it nears the horizon, or it would stick out past the edge as a sliver.
    const rise = lift * unit * tile.normalZ * tile.size;
    const x = tile.x + rise * HEIGHT * tile.normalX;
    const y = tile.y + rise * (HEIGHT * tile.normalY - LIP);
    this.context.setTransform(a * k, b * k, c * k, d * k, x * ratio, y * ratio);
    this.isFlat = false;
  }
}
