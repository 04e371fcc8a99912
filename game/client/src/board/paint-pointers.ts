// What is drawn over the tiles to point at them: rings, pulses, a hold's progress, the reticle.
import type { Neighbours } from "../engine/surface.ts";
import type { Brush } from "./brush.ts";
import { type Camera, clamp } from "./camera.ts";
import { HOLD_MS } from "./gestures.ts";
import { AMBER, INK, type Palette, TEAL_ON_BLUE } from "./palette.ts";
import type { Scene } from "./scene.ts";

/** A tap is over before its ring would appear. */
const HOLD_SHOWS_AFTER_MS = 90;
/** In CSS pixels: wide enough to show round a fingertip. */
const HOLD_RADIUS = 38;

const liftOf = (scene: Scene, cell: number) => (scene.field?.open[cell] ? 0 : 1);
const lineWidth = (camera: Camera) => clamp(camera.unit * 0.1, 1.6, 3.2);

export function paintPointers(brush: Brush, camera: Camera, scene: Scene, palette: Palette): void {
  const { context } = brush;
  const { field, hovered, ringed, press } = scene;
  const width = lineWidth(camera);
  const faces = (cell: number) => cell >= 0 && camera.tiles[cell].normalZ > 0;

  // On a sphere it is not always plain which cells a number counts.
  if (camera.horizon < Infinity && faces(hovered) && field?.open[hovered]) {
    context.globalAlpha = 0.4;
    for (const cell of field.neighbours[hovered].filter((cell) => !field.open[cell])) {
      if (faces(cell)) brush.ring(camera.tiles[cell], palette.hover, width * 0.6, 1, 0.95);
    }
  }
  for (const { cell, at } of scene.pulses) {
    const progress = clamp(scene.pulsing(at), 0, 1);
    if (progress === 1 || !faces(cell)) continue;
    context.globalAlpha = (1 - progress) ** 2;
    brush.ring(camera.tiles[cell], palette.hover, width, 0, 1 + 1.3 * Math.sqrt(progress));
  }
  context.globalAlpha = 1;
  if (faces(ringed)) {
    brush.casedRing(camera.tiles[ringed], "#fff", width * 1.4, liftOf(scene, ringed), 1.08);
  }
  if (press?.holdingSince) paintHold(brush, camera, press.cell, scene.now - press.holdingSince);
}

function paintHold(brush: Brush, camera: Camera, cell: number, heldMs: number): void {
  const progress = (heldMs - HOLD_SHOWS_AFTER_MS) / (HOLD_MS - HOLD_SHOWS_AFTER_MS);
  if (progress <= 0) return;
  const context = brush.flat();
  const { x, y } = camera.tiles[cell];
  const radius = Math.max(HOLD_RADIUS, camera.unit * 1.25);
  const arc = (colour: string, width: number, turns: number) => {
    context.beginPath();
    context.arc(x, y, radius, -Math.PI / 2, (2 * turns - 0.5) * Math.PI);
    context.strokeStyle = colour;
    context.lineWidth = width;
    context.stroke();
  };
  arc(`${INK}b0`, 9, 1);
  arc(AMBER, 5, Math.min(1, progress));
}

export function paintReticle(
  brush: Brush,
  camera: Camera,
  neighbours: Neighbours,
  scene: Scene,
  palette: Palette,
): void {
  const { facing, tiles } = camera;
  if (tiles[facing].normalZ < 0.5) return; // still on its way round
  const width = lineWidth(camera);
  for (const cell of neighbours[facing]) {
    const lift = liftOf(scene, cell);
    brush.ring(tiles[cell], lift ? TEAL_ON_BLUE : palette.neighbour, width * 0.85, lift, 0.95);
  }
  brush.casedRing(tiles[facing], "#fff", width, liftOf(scene, facing));
}
