// What the tiles lie on. Each function calls `tiles` to paint them, within its own edge.
import type { Brush } from "./brush.ts";
import type { Area, Camera } from "./camera.ts";
import type { Palette } from "./palette.ts";

/** The glow's opacity from just inside the horizon to well beyond it. */
const HALO = [
  [0, "00"],
  [0.2, "26"],
  [0.283, "78"],
  [0.29, "44"],
  [0.55, "14"],
  [1, "00"],
] as const;

export function paintSphere(
  brush: Brush,
  area: Area,
  radius: number,
  palette: Palette,
  tiles: () => void,
): void {
  const context = brush.flat();
  const [x, y] = [area.x + area.width / 2, area.y + area.height / 2];
  const circle = (share: number) => {
    context.beginPath();
    context.arc(x, y, radius * share, 0, 2 * Math.PI);
  };
  circle(1);
  context.fillStyle = palette.core;
  context.fill();
  context.save();
  context.clip();
  tiles();
  context.restore();

  const halo = context.createRadialGradient(x, y, radius * 0.92, x, y, radius * 1.2);
  for (const [stop, alpha] of HALO) halo.addColorStop(stop, palette.halo + alpha);
  circle(1.06);
  context.strokeStyle = halo;
  context.lineWidth = radius * 0.28;
  context.stroke();
}

/** A grid that is zoomed in stops at the edge of its area, and does not run under the HUD. */
export function paintGrid(
  brush: Brush,
  area: Area,
  camera: Camera,
  palette: Palette,
  tiles: () => void,
): void {
  const context = brush.flat();
  const [first, last] = [camera.tiles[0], camera.tiles[camera.tiles.length - 1]];
  const border = camera.unit * 1.2;
  context.save();
  context.beginPath();
  context.rect(area.x, area.y, area.width, area.height);
  context.clip();
  context.beginPath();
  const [width, height] = [last.x - first.x + 2 * border, last.y - first.y + 2 * border];
  context.roundRect(first.x - border, first.y - border, width, height, camera.unit * 0.55);
  context.fillStyle = palette.plate;
  context.fill();
  tiles();
  context.restore();
}
