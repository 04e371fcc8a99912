import { INK, type Palette } from "./palette.ts";

/** Numbers are glyphs too: on their own, or plus `LIT` for the ink of a lit tile. */
export const Glyph = { FLAG: -1, MINE: -2, PALE_MINE: -3, CROSS: -4, TICK: -5, LIT: 100 } as const;

/** In cell radii: half the side of a glyph's picture. */
export const GLYPH_RADIUS = 0.76;

/** Shapes on a 24 by 24 grid, as a filled part and a stroked part. */
const MINE = [
  "M12 6.4a5.6 5.6 0 100 11.2 5.6 5.6 0 000-11.2M10.2 8.8a1.4 1.4 0 110 2.8 1.4 1.4 0 010-2.8",
  "M12 4.4V7m0 10v2.6M4.4 12H7m10 0h2.6M7 7l1.2 1.2m7.6 7.6L17 17m0-10l-1.2 1.2m-7.6 7.6L7 17",
] as const;
const SHAPES: Record<number, readonly [colour: string, filled: string, stroked: string]> = {
  [Glyph.FLAG]: [INK, "M9 5.5l8.5 3.7L9 13z", "M9 18.5v-13l8.5 3.7L9 13"],
  [Glyph.MINE]: [INK, ...MINE],
  [Glyph.PALE_MINE]: ["#fff", ...MINE],
  [Glyph.CROSS]: ["#c00d30", "", "M4.5 4.5l15 15m0-15l-15 15"],
  [Glyph.TICK]: ["#04332f", "", "M7 12.5l3.5 3.5 6.5-7.5"],
};

/**
 * Small pictures of digits and signs. Copying one under a transform is far cheaper than drawing
 * text, which the browser would rasterise afresh at every angle.
 */
export class Glyphs {
  private readonly drawn = new Map<number, CanvasImageSource>();
  private size = 0;
  private palette: Palette | undefined;

  /** Keeps the pictures a little larger than they are shown, so that they stay sharp. */
  prepare(devicePixels: number, palette: Palette): void {
    const sharp = this.size >= devicePixels && this.size <= devicePixels * 1.6 + 2;
    if (sharp && palette === this.palette) return;
    this.size = Math.ceil(devicePixels * 1.25);
    this.palette = palette;
    this.drawn.clear();
  }

  get(glyph: number): CanvasImageSource {
    let picture = this.drawn.get(glyph);
    if (!picture) this.drawn.set(glyph, (picture = this.draw(glyph)));
    return picture;
  }

  private draw(glyph: number): CanvasImageSource {
    const picture = new OffscreenCanvas(this.size, this.size);
    const context = picture.getContext("2d");
    if (!context || !this.palette) return picture;
    context.scale(this.size / 24, this.size / 24);
    if (glyph < 0) {
      const [colour, filled, stroked] = SHAPES[glyph];
      context.fillStyle = context.strokeStyle = colour;
      context.lineWidth = filled ? 1.8 : 2.6;
      context.lineCap = context.lineJoin = "round";
      context.fill(new Path2D(filled));
      context.stroke(new Path2D(stroked));
    } else {
      const { numbers } = this.palette;
      const text = String(glyph % Glyph.LIT);
      context.fillStyle = glyph >= Glyph.LIT ? INK : numbers[Math.min(glyph, numbers.length) - 1];
      context.font = `700 17px ui-rounded, ${getComputedStyle(document.body).fontFamily}`;
      context.textAlign = "center";
      context.fillText(text, 12, 12 + context.measureText(text).actualBoundingBoxAscent / 2);
    }
    // A bitmap is quicker to draw from than a canvas, which might have changed since last time.
    return picture.transferToImageBitmap();
  }
}
