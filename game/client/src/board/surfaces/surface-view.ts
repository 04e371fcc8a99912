import type { Game } from "../../engine/catalog.ts";
import type { Brush } from "../brush.ts";
import type { Area, Camera } from "../camera.ts";
import type { Palette } from "../palette.ts";
import type { Scene } from "../scene.ts";

/** How one kind of surface is shown and played. */
export interface SurfaceView<Surface> {
  camera(surface: Surface): Camera;
  /** Paints what the tiles lie on, and calls `tiles` to paint them within its edge. */
  paintGround(brush: Brush, area: Area, camera: Camera, palette: Palette, tiles: () => void): void;
  /** Paints the numbers of all open tiles, if there is a quicker way than tile by tile. */
  paintNumbers?(brush: Brush, camera: Camera, scene: Scene, palette: Palette): void;
  /** Paints last of all, over the rings too. A board is `fresh` until its first dig. */
  paintOver?(brush: Brush, camera: Camera, palette: Palette, fresh: boolean): void;
  /** Rings the cells that a hovered number counts, where their shapes do not make it plain. */
  ringsNeighbours: boolean;
  controls: Controls;
}

export interface Controls {
  /** Whether a tap digs until the player chooses. Otherwise it flags, and a hold digs. */
  tapDigs: boolean;
  /** Whether the reticle shows from the start. Otherwise it waits for a key. */
  standingReticle: boolean;
  /** Whether Shift and an arrow move the board by half a cell. */
  nudges: boolean;
  space: "flag" | "swap-mode";
  /** Ends the sentence "Drag …". */
  drag: string;
  /** How the board repeats, if it does: a few words in bold, and the rest of their sentence. */
  repeats?: readonly [lead: string, rest: string];
  /** What a screen reader calls a cell. */
  nameCell(game: Game, cell: number): string;
  /** Whether a cell may stay in the lower half of the view when the camera looks at it. */
  staysLow(game: Game, cell: number): boolean;
}
