// A drag only slides a flat board, so its numbers are painted once, on a sheet, which a frame
// copies for each repeat. Tiles cannot be kept like that: their light changes as they move.
import type { Brush } from "../../brush.ts";
import type { Point } from "../../camera.ts";
import { GLYPH_RADIUS } from "../../glyphs.ts";
import { numberOn } from "../../paint-tiles.ts";
import type { Palette } from "../../palette.ts";
import type { Scene } from "../../scene.ts";
import type { FlatCamera } from "./flat-camera.ts";

type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/** A sheet may have this many times the canvas's pixels. Beyond that, few numbers are in sight. */
const LARGEST_SHEET = 1.5;

/** The numbers of one position at one zoom. All its lengths are in device pixels. */
class Numbers {
  /** By hand, since a mirrored repeat has its numbers elsewhere, but upright. */
  private readonly sheets = new Map<number, ImageBitmap>();
  /** From a sheet's corner to its centre. */
  private readonly half: Point;

  constructor(
    private readonly brush: Brush,
    private readonly camera: FlatCamera,
    private readonly glyphs: readonly number[],
  ) {
    const corner = camera.toScreen(camera.flat.width / 2, 0.5);
    const padded = (length: number) => Math.ceil((Math.abs(length) + camera.unit) * brush.ratio);
    this.half = { x: padded(corner.x), y: padded(corner.y) };
  }

  paint(fromSheets: boolean): void {
    const { brush, half } = this;
    const { context, ratio } = brush;
    const { width, height } = context.canvas;
    const fits = 4 * half.x * half.y <= LARGEST_SHEET * width * height;
    context.save();
    context.resetTransform();
    for (const { x, y, hand } of this.camera.repeats()) {
      // A sheet that lay between pixels would blur.
      const centre = { x: Math.round(x * ratio), y: Math.round(y * ratio) };
      const sheet = fromSheets && fits && this.sheet(hand);
      if (sheet) context.drawImage(sheet, centre.x - half.x, centre.y - half.y);
      else this.paintRepeat(context, centre, hand);
    }
    context.restore();
  }

  /** Sheets take megabytes, which should not wait for the garbage collector. */
  close(): void {
    for (const sheet of this.sheets.values()) sheet.close();
  }

  private sheet(hand: number): ImageBitmap | undefined {
    if (!this.sheets.has(hand)) {
      const context = new OffscreenCanvas(2 * this.half.x, 2 * this.half.y).getContext("2d");
      if (!context) return undefined;
      this.paintRepeat(context, this.half, hand);
      this.sheets.set(hand, context.canvas.transferToImageBitmap());
    }
    return this.sheets.get(hand);
  }

  private paintRepeat(context: Context, centre: Point, hand: number): void {
    const { brush, camera } = this;
    const { width, height } = context.canvas;
    const typical = 2 * GLYPH_RADIUS * camera.unit * brush.ratio;
    this.glyphs.forEach((glyph, cell) => {
      if (!glyph) return;
      const site = camera.siteIn(hand, cell);
      const side = typical * camera.roominess[cell];
      const left = centre.x + site.x * brush.ratio - side / 2;
      const top = centre.y + site.y * brush.ratio - side / 2;
      if (left < -side || top < -side || left > width || top > height) return;
      context.drawImage(brush.glyphs.get(glyph), left, top, side, side);
    });
  }
}

/** What each brush last painted, and everything that it depended on. */
const kept = new WeakMap<Brush, { numbers: Numbers; inputs: readonly unknown[] }>();

export function paintNumbers(brush: Brush, camera: FlatCamera, scene: Scene, palette: Palette) {
  const glyphs = camera.roominess.map((_, cell) => numberOn(cell, scene));
  const inputs = [camera, brush.ratio, palette, camera.unit, camera.turned, ...glyphs];
  let last = kept.get(brush);
  const unchanged = last?.inputs.every((input, i) => input === inputs[i]) ?? false;
  if (!last || !unchanged) {
    last?.numbers.close();
    kept.set(brush, (last = { numbers: new Numbers(brush, camera, glyphs), inputs }));
  }
  // While the player zooms, no two frames are alike, and a sheet would be made for nothing.
  last.numbers.paint(unchanged);
}
