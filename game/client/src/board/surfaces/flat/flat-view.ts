import type { Flat } from "../../../engine/surfaces/flat/flat.ts";
import type { Brush } from "../../brush.ts";
import { type Area, middleOf } from "../../camera.ts";
import type { Palette } from "../../palette.ts";
import { paintArrows, paintLabel, paintWhole } from "../repeating/whole.ts";
import { sphere } from "../sphere.ts";
import type { Controls, SurfaceView } from "../surface-view.ts";
import { FlatCamera } from "./flat-camera.ts";
import { paintNumbers } from "./numbers.ts";

/** The view of a surface that is a rectangle with its sides joined. */
export function flatView(words: Pick<Controls, "drag" | "repeats">): SurfaceView<Flat<string>> {
  return {
    camera: (surface) => new FlatCamera(surface),
    paintGround,
    paintNumbers,
    paintOver,
    ringsNeighbours: true,
    controls: { ...sphere.controls, ...words },
  };
}

function paintOver(brush: Brush, camera: FlatCamera, palette: Palette, fresh: boolean): void {
  camera.curtain.paint(brush);
  if (!fresh) return;
  const { x, y } = middleOf(camera.area);
  const corner = camera.toScreen(camera.flat.width / 2, 0.5);
  const [right, down] = [Math.abs(corner.x), Math.abs(corner.y)];
  // Each spot is clear of the arrows, which are in the middle of the sides.
  const spots = [
    { x: x - Math.min(right, camera.area.width / 2) / 2 - 10, y: y - down },
    { x: x - right, y: y - 60 },
  ];
  paintLabel(brush, spots, camera.curtain.live, palette);
}

function paintGround(
  brush: Brush,
  area: Area,
  camera: FlatCamera,
  palette: Palette,
  tiles: () => void,
): void {
  const context = brush.flat();
  const { shown } = camera.curtain;
  context.fillStyle = palette.core;
  context.fillRect(shown.x, shown.y, shown.width, shown.height);
  tiles();

  // Any rectangle of the board's size holds all of it once, so this one can stay in the middle.
  const { width, flips } = camera.flat;
  const { x, y } = middleOf(area);
  const corner = camera.toScreen(width / 2, 0.5);
  const whole = new Path2D();
  whole.rect(x - corner.x, y - corner.y, 2 * corner.x, 2 * corner.y);
  paintWhole(brush, whole, palette);

  const arrow = (along: number, across: number, heading: [number, number], heads: number) => {
    const [at, to] = [camera.toScreen(along, across), camera.toScreen(...heading)];
    return [x + at.x, y + at.y, Math.sign(to.x), Math.sign(to.y), heads] as const;
  };
  const arrows = [-1, 1].flatMap((end) => [
    arrow(0, end / 2, [1, 0], 1),
    arrow((end * width) / 2, 0, [0, flips ? end : -1], 2),
  ]);
  paintArrows(brush, arrows, palette);
}
