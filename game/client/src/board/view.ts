import "./board.css";
import type { Field } from "../engine/rules.ts";
import { type Surface, variesWithSeed } from "../engine/surface.ts";
import { el } from "../shell/dom.ts";
import { onThemeChange, wantsStillness } from "../shell/theme.ts";
import { Brush } from "./brush.ts";
import {
  type Area,
  type Camera,
  distance,
  isWithin,
  middleOf,
  type Point,
  type Tile,
} from "./camera.ts";
import { FarMarker, unfinishedCells } from "./far-marker.ts";
import { type Framing, planFraming } from "./framing.ts";
import { buzz, type Gesture, Gestures } from "./gestures.ts";
import { Motion } from "./motion.ts";
import { paintBoard, type Shown } from "./paint-board.ts";
import { type Marks, Scene } from "./scene.ts";
import { viewOf } from "./surfaces/registry.ts";

/** How long a ripple of opening cells takes to cross one cell radius, in milliseconds. */
const RIPPLE_MS = 11;

/** Makes a view playable. */
export interface BoardInput {
  gesture(gesture: Gesture, cell: number): void;
  /** Whether a hold on this cell would do something, and so should show its progress. */
  canHold(cell: number): boolean;
  /** Another cell has come under the reticle. */
  faced(cell: number): void;
  /** The camera has come to rest somewhere new. */
  rested(pose: readonly number[]): void;
}

/** A board on a canvas, on any surface, for play and replay alike. It draws only on change. */
export class BoardView {
  readonly canvas = el("canvas", { class: "board", role: "img", "aria-label": "The board" });
  /** Null leaves the board to be looked at only. */
  input: BoardInput | null = null;
  private shown: Shown | null = null;
  private brush: Brush;
  private readonly gestures: Gestures;
  private readonly motion = new Motion();
  private readonly farMarker = new FarMarker((cell) => this.lookAt(cell));
  private unfinished: readonly number[] = [];
  private showsReticle = false;
  private pressedAt: Point | null = null;
  /** The player's own zoom, while `lookWider` has changed it. */
  private ownZoom: { scale: number | null } | null = null;
  private frameRequested = false;
  private lastFrameAt: number | null = null;
  private reported = { facing: -1, pose: "" };

  /** The canvas fills `host`. The board keeps to the part under `opening`, clear of any HUD. */
  constructor(
    host: HTMLElement,
    private readonly opening: HTMLElement = host,
  ) {
    const context = this.canvas.getContext("2d");
    if (!context) throw new Error("This browser cannot draw on a canvas.");
    this.brush = new Brush(context);
    host.classList.add("board-host");
    host.prepend(this.canvas, this.farMarker.element);
    this.gestures = this.listenToPointers();

    const observer = new ResizeObserver(() => this.measure());
    observer.observe(host);
    observer.observe(opening);
    this.followPixelDensity();
    onThemeChange(() => this.redraw());
    this.canvas.addEventListener("contextrestored", () => {
      this.brush = new Brush(context); // the old one's pictures were lost with the context
      this.redraw();
    });
  }

  get facing(): number {
    return this.shown?.camera.facing ?? 0;
  }

  get reticle(): boolean {
    return this.showsReticle;
  }

  set reticle(shown: boolean) {
    this.showsReticle = shown;
    this.redraw();
  }

  get pose(): readonly number[] {
    return this.shown?.camera.pose ?? [];
  }

  set pose(pose: readonly number[]) {
    this.steer((camera) => (camera.pose = pose));
  }

  /** Shows a surface with every cell hidden. One of the same kind and size keeps the player's zoom. */
  setSurface(surface: Surface): void {
    this.restoreZoom();
    const camera = viewOf(surface).camera(surface);
    if (surface.kind === this.shown?.surface.kind && surface.cells === this.shown.surface.cells) {
      camera.scale = this.shown.camera.scale;
    }
    this.shown = { surface, camera, scene: new Scene(surface.cells) };
    this.unfinished = [];
    this.reported = { facing: -1, pose: "" };
    this.reticle = viewOf(surface).controls.standingReticle;
    this.motion.brake();
    this.measure();
    camera.frame(this.motion.area, this.motion.canvas);
  }

  /** Shows nothing, until the next surface is set. */
  blank(): void {
    this.restoreZoom();
    this.shown = null;
    this.canvas.width = 0; // which wipes it
    this.farMarker.element.hidden = true;
  }

  /** Swaps in another surface of the same size, leaving the camera where it is. */
  replaceSurface(surface: Surface): void {
    if (!variesWithSeed(surface.kind) || !this.shown) return;
    const { pose } = this;
    this.setSurface(surface);
    this.shown.camera.pose = pose;
  }

  /** Shows a position. With `opened`, the cells that the last move opened, it is animated. */
  show(field: Field | null, opened?: readonly number[]): void {
    if (!this.shown) return;
    const { camera, scene } = this.shown;
    if (field && opened && !wantsStillness()) {
      const origins = camera.tilesOf(opened[0] ?? camera.facing);
      scene.moveTo(field, opened, (cell) => {
        const gaps = camera
          .tilesOf(cell)
          .flatMap((p) => origins.map((q) => distance(p, q) / p.size));
        return (Math.min(...gaps) / camera.unit) * RIPPLE_MS;
      });
    } else {
      scene.jumpTo(field);
    }
    this.unfinished = this.input ? unfinishedCells(field) : [];
    this.redraw();
  }

  mark(marks: Marks): void {
    this.shown?.scene.mark(marks);
    this.redraw();
  }

  pulse(cell: number): void {
    if (wantsStillness()) return;
    this.shown?.scene.pulse(cell);
    this.redraw();
  }

  lookAt(cell: number): void {
    this.steer((camera) => camera.lookAt(cell));
  }

  /** How to see `cells` while looking at `centre`. `cover` is a part of the window to keep out of. */
  planFraming(centre: number, cells: readonly number[], cover?: Area): Framing {
    if (!this.shown) return { zoom: 1, unseen: 0 };
    const { surface, camera } = this.shown;
    const area = this.onCanvas(this.opening.getBoundingClientRect());
    const trial = viewOf(surface).camera(surface);
    trial.frame(area, this.motion.canvas);
    trial.pose = camera.pose;
    trial.scale = camera.scale;
    return planFraming(trial, area, centre, cells, cover && this.onCanvas(cover));
  }

  /** Looks at a cell, zoomed out by a factor until `restoreZoom` or the next surface. */
  lookWider(cell: number, factor: number): void {
    // The opening may have just shrunk, and a turn that takes one frame would end before we heard.
    this.measure();
    if (factor < 1 && this.shown) {
      this.ownZoom ??= { scale: this.shown.camera.scale };
      this.zoom(factor);
    }
    this.lookAt(cell);
  }

  restoreZoom(): void {
    const { ownZoom } = this;
    if (!ownZoom) return;
    this.ownZoom = null;
    this.steer((camera) => (camera.scale = ownZoom.scale));
  }

  /** Looks at a cell only if it is not comfortably in sight. */
  reveal(cell: number): void {
    if (!this.shown) return;
    const { camera } = this.shown;
    camera.project();
    const isPlain = ({ x, y, normalZ }: Tile) =>
      normalZ >= 0.45 && isWithin(this.motion.area, x, y, camera.unit);
    if (!camera.tilesOf(cell).some(isPlain)) this.lookAt(cell);
  }

  /** Moves the reticle to the next unfinished cell, in order of index, so that repeats visit all. */
  lookAtUnfinished(): void {
    const { facing, unfinished } = this;
    if (unfinished.length) this.lookAt(unfinished.find((cell) => cell > facing) ?? unfinished[0]);
  }

  /** Moves the reticle one cell. */
  step(dx: number, dy: number): void {
    this.steer((camera) => camera.step(dx, dy));
  }

  /** Moves the board by half a cell, which reaches neighbours that lie between the arrows. */
  nudge(dx: number, dy: number): void {
    this.steer((camera) => camera.drag((-dx * camera.unit) / 2, (-dy * camera.unit) / 2));
  }

  zoom(factor: number): void {
    const { x, y } = middleOf(this.motion.area);
    this.steer((camera) => camera.zoom(factor, x, y));
  }

  /** The cell that now lies where the last press was; the facing one if a key came since. */
  cellUnderLastPress(): number {
    const cell = this.pressedAt && this.shown?.camera.cellAt(this.pressedAt.x, this.pressedAt.y);
    return typeof cell === "number" && cell >= 0 ? cell : this.facing;
  }

  private steer(move: (camera: Camera) => unknown): void {
    if (!this.shown) return;
    this.motion.brake();
    this.pressedAt = null;
    this.shown.scene.hovered = -1;
    move(this.shown.camera);
    this.redraw();
  }

  private listenToPointers(): Gestures {
    return new Gestures(this.canvas, {
      press: (x, y, mayHold) => this.press({ x, y }, mayHold),
      release: (gesture) => this.release(gesture),
      isSlip: (point) => this.isSlip(point),
      drag: (dx, dy, to) => this.steer((camera) => camera.drag(dx, dy, to)),
      zoom: (factor, x, y) => this.steer((camera) => camera.zoom(factor, x, y)),
      fling: (vx, vy) => {
        this.motion.fling(vx, vy);
        this.redraw();
      },
      hover: (point) => {
        if (!this.shown || !this.input) return;
        const cell = point ? this.shown.camera.cellAt(point.x, point.y) : -1;
        if (cell !== this.shown.scene.hovered) this.redraw();
        this.shown.scene.hovered = cell;
      },
    });
  }

  private press(point: Point, mayHold: boolean): boolean {
    // A finger that catches a spinning board means only to stop it.
    if (this.motion.brake() || !this.shown || !this.input) return false;
    const cell = this.shown.camera.cellAt(point.x, point.y);
    if (cell < 0) return false;
    const holdingSince = mayHold && this.input.canHold(cell) ? performance.now() : null;
    this.shown.scene.press = { cell, holdingSince };
    this.pressedAt = point;
    this.redraw();
    return true;
  }

  private isSlip({ x, y }: Point): boolean {
    if (!this.shown) return false;
    const { camera, scene } = this.shown;
    return !camera.movable && camera.cellAt(x, y) === scene.press?.cell;
  }

  private release(gesture: Gesture | null): void {
    if (!this.shown) return;
    const { scene } = this.shown;
    if (gesture === "hold" && scene.press?.holdingSince) buzz();
    // If the surface was replaced during the press, the new scene knows of no pressed cell.
    const cell = scene.press?.cell ?? this.cellUnderLastPress();
    scene.press = null;
    this.redraw();
    if (gesture) this.input?.gesture(gesture, cell);
  }

  /** A window moved to another screen changes density without changing size. */
  private followPixelDensity(): void {
    const changed = () => {
      this.measure();
      this.followPixelDensity();
    };
    const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    query.addEventListener("change", changed, { once: true });
  }

  private onCanvas({ x, y, width, height }: Area): Area {
    const outer = this.canvas.getBoundingClientRect(); // not the host's, which may have a border
    return { x: x - outer.x, y: y - outer.y, width, height };
  }

  private measure(): void {
    const area = this.onCanvas(this.opening.getBoundingClientRect());
    if (!area.width || !area.height) return;
    this.motion.reframe(area, this.onCanvas(this.canvas.getBoundingClientRect()));
    this.redraw();
  }

  private redraw(): void {
    if (this.frameRequested) return;
    this.frameRequested = true;
    requestAnimationFrame((now) => {
      this.frameRequested = false;
      if (this.shown && this.motion.canvas.width) this.frame(this.shown, now);
    });
  }

  private frame(shown: Shown, now: number): void {
    const { camera, scene } = shown;
    const moving = this.motion.advance(camera, now - (this.lastFrameAt ?? now - 16));
    scene.now = performance.now();
    camera.project();
    paintBoard(this.brush, shown, this.motion, this.showsReticle);
    this.farMarker.update(camera, this.motion.area, this.unfinished);
    this.lastFrameAt = moving ? now : null;
    if (moving || scene.animating) this.redraw();
    this.report(camera, moving || this.gestures.touching);
  }

  private report(camera: Camera, moving: boolean): void {
    const { facing, pose } = camera;
    if (facing !== this.reported.facing) {
      this.reported.facing = facing;
      this.input?.faced(facing);
    }
    if (!moving && String(pose) !== this.reported.pose) {
      this.reported.pose = String(pose);
      this.input?.rested(pose);
    }
  }
}
