import type { Brush } from "./brush.ts";
import { clamp, type Tile } from "./camera.ts";
import { Glyph } from "./glyphs.ts";
import { type Material, type Palette, shade } from "./palette.ts";
import { Mark, type Scene } from "./scene.ts";

/** The edge of a tile that is drawn smaller than this would be too thin to see. */
const SMALLEST_WITH_EDGE = 0.5;

/** The glyph on an open cell; 0 if it has none, or is hidden. */
export function numberOn(cell: number, { field, marks }: Scene): number {
  if (!field?.open[cell]) return 0;
  return field.numbers[cell] + (marks[cell] === Mark.LIT ? Glyph.LIT : 0);
}

/**
 * Paints from the surface up: open cells and their numbers, then the edges of hidden ones, their
 * faces and their signs. `paintNumbers` is for a view that has a quicker way than tile by tile.
 */
export function paintTiles(
  brush: Brush,
  tiles: readonly Tile[],
  scene: Scene,
  palette: Palette,
  paintNumbers?: () => void,
): void {
  const { field, marks } = scene;
  const open: Tile[] = [];
  const hidden: Tile[] = [];
  for (const tile of tiles) (field?.open[tile.cell] ? open : hidden).push(tile);
  const rampOf = (cell: number) =>
    marks[cell] === Mark.LIT ? palette.lit : field?.numbers[cell] ? palette.open : palette.blank;
  brush.fillAll(open, (tile) => shade(rampOf(tile.cell), tile.light));
  if (paintNumbers) paintNumbers();
  else {
    for (const tile of open) {
      const number = numberOn(tile.cell, scene);
      if (number) brush.glyph(tile, number);
    }
  }
  const edgeOf = (tile: Tile) =>
    shade(materialOf(tile.cell, scene, palette).side, tile.light * 0.7);
  const edged = hidden.filter((tile) => tile.size > SMALLEST_WITH_EDGE);
  brush.fillAll(edged, edgeOf, () => -0.5, 0.99);
  paintFaces(brush, hidden, scene, palette);
  for (const tile of open) {
    const progress = scene.opening(tile.cell);
    if (progress < 1) paintLeaving(brush, tile, progress, palette);
  }
}

/** A press on a number pushes down all the cells that a chord would dig. */
function pressedCells({ press, field }: Scene): readonly number[] {
  if (!press) return [];
  if (!field?.open[press.cell]) return [press.cell];
  return field.neighbours[press.cell].filter((cell) => !field.flagged[cell]);
}

/** The lid of a cell that has just opened shrinks away. */
function paintLeaving(brush: Brush, tile: Tile, progress: number, palette: Palette): void {
  const gone = 1 - (1 - clamp(progress, 0, 1)) ** 2;
  brush.context.globalAlpha = 1 - gone;
  brush.fill(tile, shade(palette.hidden.top, tile.light + gone), 1, 1 - 0.6 * gone);
  brush.context.globalAlpha = 1;
}

function materialOf(cell: number, scene: Scene, palette: Palette): Material {
  const { field, marks } = scene;
  if (!field) return palette.hidden;
  if (field.state === "won" && scene.celebrating(cell) > 0) return palette.safe;
  if (field.exploded.includes(cell) || marks[cell] === Mark.GUESSED) return palette.exploded;
  if (field.flagged[cell] || marks[cell] === Mark.MINE) return palette.flagged;
  return marks[cell] === Mark.SAFE ? palette.safe : palette.hidden;
}

function paintFaces(brush: Brush, tiles: readonly Tile[], scene: Scene, palette: Palette): void {
  const pressed = pressedCells(scene);
  const won = scene.field?.state === "won";
  const cheerOf = (cell: number) =>
    won ? Math.sin(Math.PI * clamp(scene.celebrating(cell), 0, 1)) : 0;
  const liftOf = ({ cell }: Tile) => (pressed.includes(cell) ? -0.3 : 1 + 2 * cheerOf(cell));
  const colourOf = ({ cell, light }: Tile) => {
    const hovered = cell === scene.hovered;
    const gleam = pressed.includes(cell) ? -0.14 : hovered ? 0.13 : 0.5 * cheerOf(cell);
    return shade(materialOf(cell, scene, palette).top, light + gleam);
  };
  brush.fillAll(tiles, colourOf, liftOf, 0.975);
  for (const tile of tiles) paintSign(brush, tile, liftOf(tile), scene);
}

function paintSign(brush: Brush, tile: Tile, lift: number, scene: Scene): void {
  const { cell } = tile;
  const { field, marks } = scene;
  if (!field) return;
  const lost = field.state === "lost";
  if (field.state === "won") {
    if (field.flagged[cell] || scene.celebrating(cell) > 0) brush.glyph(tile, Glyph.FLAG, lift);
  } else if (field.flagged[cell]) {
    const wrong = lost ? !field.mine[cell] : marks[cell] === Mark.SAFE;
    const growth = clamp(scene.flagging(cell), 0, 1);
    const scale = 0.5 + 0.5 * growth + 0.45 * Math.sin(Math.PI * growth);
    brush.glyph(tile, Glyph.FLAG, lift, scale, wrong ? 0.55 : 1);
    if (wrong) brush.glyph(tile, Glyph.CROSS, lift, 0.85);
  } else if (field.exploded.includes(cell)) brush.glyph(tile, Glyph.PALE_MINE, lift, 1.15);
  else if (marks[cell] === Mark.MINE) brush.glyph(tile, Glyph.MINE, lift);
  else if (marks[cell] === Mark.OTHER_MINE) brush.glyph(tile, Glyph.MINE, lift, 0.85, 0.85);
  else if (marks[cell] === Mark.SAFE) brush.glyph(tile, Glyph.TICK, lift);
  else if (lost && field.mine[cell]) brush.glyph(tile, Glyph.MINE, lift, 0.85, 0.38);
}
