import type { Surface } from "../engine/surface.ts";
import { currentTheme } from "../shell/theme.ts";
import type { Brush } from "./brush.ts";
import { type Area, type Camera, isWithin } from "./camera.ts";
import { paintCounted, paintPointers, paintReticle } from "./paint-pointers.ts";
import { paintTiles } from "./paint-tiles.ts";
import { PALETTES } from "./palette.ts";
import type { Scene } from "./scene.ts";
import { viewOf } from "./surfaces/registry.ts";

export interface Shown {
  surface: Surface;
  camera: Camera;
  scene: Scene;
}

/** Paints one frame, from the ground up. `area` is the board's part of the whole `canvas`. */
export function paintBoard(
  brush: Brush,
  { surface, camera, scene }: Shown,
  { area, canvas }: { area: Area; canvas: Area },
  withReticle: boolean,
): void {
  const element = brush.context.canvas;
  const width = Math.round(canvas.width * devicePixelRatio);
  const height = Math.round(canvas.height * devicePixelRatio);
  if (element.width !== width || element.height !== height) {
    [element.width, element.height] = [width, height];
  }
  const palette = PALETTES[currentTheme()];
  const overhang = -3.5 * camera.unit;
  const visible = camera.tiles.filter(
    (tile) => tile.normalZ > 0 && isWithin(canvas, tile.x, tile.y, overhang),
  );
  brush.begin(devicePixelRatio, camera.unit, palette);
  const look = viewOf(surface);
  const numbers = look.paintNumbers?.bind(look, brush, camera, scene, palette);
  look.paintGround(brush, area, camera, palette, () =>
    paintTiles(brush, visible, scene, palette, numbers),
  );
  if (look.ringsNeighbours) paintCounted(brush, camera, scene, palette);
  paintPointers(brush, camera, scene, palette);
  if (withReticle) paintReticle(brush, camera, surface.neighbours, scene, palette);
  look.paintOver?.(brush, camera, palette, !scene.field);
}
