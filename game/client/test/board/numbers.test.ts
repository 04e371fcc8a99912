// A flat board's numbers are copied from sheets, which must never outlive what they show.
import "./stand-ins.ts";
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Brush } from "../../src/board/brush.ts";
import { type Area, isWithin } from "../../src/board/camera.ts";
import { GLYPH_RADIUS, Glyph } from "../../src/board/glyphs.ts";
import { type Palette, PALETTES } from "../../src/board/palette.ts";
import { Scene } from "../../src/board/scene.ts";
import { FlatCamera } from "../../src/board/surfaces/flat/flat-camera.ts";
import { paintNumbers } from "../../src/board/surfaces/flat/numbers.ts";
import type { Game } from "../../src/engine/catalog.ts";
import type { Field } from "../../src/engine/rules.ts";
import type { Flat } from "../../src/engine/surfaces/flat/flat.ts";
import { klein } from "../../src/engine/surfaces/flat/klein.ts";
import { torus } from "../../src/engine/surfaces/flat/torus.ts";

const WIDE: Area = { x: 0, y: 0, width: 600, height: 420 };
const TALL: Area = { x: 0, y: 0, width: 420, height: 600 };
const CELLS = 160;

interface Stamp {
  glyph: number;
  palette: Palette;
  x: number;
  y: number;
  side: number;
}

/** A canvas, its context and its bitmap in one, which lists the glyphs that end up on it. */
class Paper {
  static readonly made: Paper[] = [];
  readonly canvas = this;
  readonly stamps: Stamp[] = [];
  closed = false;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    Paper.made.push(this);
  }

  drawImage(image: Paper | Stamp, left: number, top: number, side = 0): void {
    if (image instanceof Paper) {
      assert.ok(!image.closed && Number.isInteger(left) && Number.isInteger(top));
      for (const stamp of image.stamps) {
        assert.ok(
          isWithin(
            { x: 0, y: 0, width: image.width, height: image.height },
            stamp.x,
            stamp.y,
            stamp.side / 2,
          ),
        );
        this.stamps.push({ ...stamp, x: stamp.x + left, y: stamp.y + top });
      }
    } else this.stamps.push({ ...image, x: left + side / 2, y: top + side / 2, side });
  }

  getContext = () => this;
  transferToImageBitmap = () => this;
  close = () => (this.closed = true);
  save = () => {};
  restore = () => {};
  resetTransform = () => {};
}
Object.assign(globalThis, { OffscreenCanvas: Paper });

class View {
  readonly scene = new Scene(CELLS);
  readonly open = Uint8Array.from({ length: CELLS }, (_, cell) => +(cell % 5 > 0));
  readonly numbers = Uint8Array.from({ length: CELLS }, (_, cell) => cell % 7);
  camera: FlatCamera;
  palette = PALETTES.dark;
  area = WIDE;
  ratio = 1.25;
  private readonly screen = new Paper(2000, 2000);
  private readonly brush = new Brush(this.screen as unknown as CanvasRenderingContext2D);

  constructor(surface: Flat<string>) {
    this.camera = new FlatCamera(surface);
    this.camera.scale = 20;
    this.scene.field = { open: this.open, numbers: this.numbers } as unknown as Field;
  }

  /** Paints a frame, and checks that each tile in sight has its number and nothing else. */
  frame(): void {
    const { area, brush, camera, palette, ratio, screen } = this;
    Object.assign(brush, { ratio, glyphs: { get: (glyph: number) => ({ glyph, palette }) } });
    camera.frame(area, area);
    camera.project();
    screen.stamps.length = 0;
    paintNumbers(brush, camera, this.scene, palette);
    for (const { cell, x, y, roominess } of camera.tiles) {
      if (!isWithin(area, x, y, -camera.unit / 2)) continue;
      const isHere = (stamp: Stamp) =>
        Math.max(Math.abs(stamp.x - x * ratio), Math.abs(stamp.y - y * ratio)) < 0.501;
      const found = screen.stamps.filter(isHere);
      const glyph = this.open[cell] * (this.numbers[cell] + (this.scene.marks[cell] && Glyph.LIT));
      assert.deepEqual(
        found.map((stamp) => stamp.glyph),
        glyph ? [glyph] : [],
      );
      const side = 2 * GLYPH_RADIUS * camera.unit * roominess * ratio;
      assert.ok(found.every((is) => is.palette === palette && Math.abs(is.side - side) < 1e-9));
    }
  }

  /** The sheets that are made while something is done. */
  sheetsOf(action: () => void): Paper[] {
    const before = Paper.made.length;
    action();
    return Paper.made.slice(before);
  }

  settle(): Paper[] {
    return this.sheetsOf(() => [1, 2].forEach(() => this.frame()));
  }
}

for (const [name, maker] of Object.entries({ torus, klein })) {
  const deal = (seed: string) => maker.fromSeed({ id: "any", cells: CELLS } as Game, seed, "even");
  const surface = deal("numbers");

  describe(name, () => {
    test("a drag of any length needs only one sheet for each hand", () => {
      for (const area of [WIDE, TALL]) {
        const view = Object.assign(new View(surface), { area });
        const sheets = view.sheetsOf(() => {
          for (let i = 0; i < 12; i++) {
            view.camera.drag(171.3, 133.7);
            view.frame();
          }
        });
        assert.equal(sheets.length, name === "klein" ? 2 : 1);
      }
    });

    test("sheets are dropped when anything on them changes", () => {
      const view = new View(surface);
      const changes = [
        () => (view.open[5] = 1),
        () => (view.open[6] = 0),
        () => (view.numbers[8] = 4),
        () => view.scene.mark({ numbers: [9, 14] }),
        () => view.scene.mark({}),
        () => (view.palette = PALETTES.light),
        () => (view.ratio = 2),
        () => (view.area = TALL),
        () => (view.camera = Object.assign(new FlatCamera(deal("another")), { scale: 20 })),
        () => view.camera.zoom(1.01, 0, 0),
      ];
      let sheets = view.settle();
      for (const change of changes) {
        change();
        const next = view.settle();
        assert.ok(next.length > 0 && sheets.every((sheet) => sheet.closed), String(change));
        sheets = next;
      }
    });

    test("no sheet is made during a zoom, or for a board much larger than the canvas", () => {
      const view = Object.assign(new View(surface), { ratio: 2 });
      const zoom = () => {
        view.camera.zoom(1.3, 100, 100);
        view.frame();
      };
      assert.deepEqual(
        view.sheetsOf(() => [1, 2, 3, 4, 5].forEach(zoom)),
        [],
      );
      assert.deepEqual(view.settle(), []);
    });
  });
}
