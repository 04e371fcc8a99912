import type { Field } from "../engine/rules.ts";
import { el, icon, setText } from "../shell/dom.ts";
import { type Area, type Camera, clamp, isWithin, nearestTile } from "./camera.ts";

const ARROW = "M5 12h14m-6-6l6 6-6 6";
/** Half the marker's size, and a little more, in CSS pixels. */
const CLEARANCE = 28;

/**
 * Hidden cells that are not flagged. One that a single number shows to be a mine is left out, so
 * that a player who never flags is not sent to cells that they are done with.
 */
export function unfinishedCells(field: Field | null): number[] {
  if (field?.state !== "playing") return [];
  const { neighbours, numbers, open, flagged } = field;
  const isFull = (cell: number) =>
    open[cell] && neighbours[cell].filter((other) => !open[other]).length === numbers[cell];
  return [...open.keys()].filter(
    (cell) => !open[cell] && !flagged[cell] && !neighbours[cell].some(isFull),
  );
}

/** The unfinished cells with no tile in sight; none while the player has plenty to do in sight. */
export function cellsToPointAt(
  camera: Camera,
  area: Area,
  unfinished: readonly number[],
): number[] {
  const seen = new Set<number>();
  for (const { cell, x, y, normalZ } of camera.tiles) {
    if (normalZ > 0.2 && isWithin(area, x, y, 0)) seen.add(cell);
  }
  const far = unfinished.filter((cell) => !seen.has(cell));
  return unfinished.length - far.length > seen.size / 3 ? [] : far;
}

/** The marker's offset from the centre: off the board where there is room, else at the edge. */
function place(angle: number, orbit: number, area: Area): [number, number] {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const [mostX, mostY] = [area.width / 2 - CLEARANCE, area.height / 2 - CLEARANCE / 2];
  if (orbit > Math.hypot(mostX, mostY)) {
    const reach = Math.min(mostX / Math.abs(cos), mostY / Math.abs(sin));
    return [cos * reach, sin * reach];
  }
  // Slide round the sphere to the nearest spot that is still on the screen.
  const other = (side: number) => Math.sqrt(Math.max(0, orbit ** 2 - side ** 2));
  const across = clamp(Math.abs(cos) * orbit, other(mostY), mostX);
  return [cos < 0 ? -across : across, sin < 0 ? -other(across) : other(across)];
}

/** A button at the board's edge that points to unfinished cells out of sight, and goes there. */
export class FarMarker {
  readonly element: HTMLButtonElement;
  private readonly arrow = icon(ARROW);
  private readonly count = el("span");
  private target = -1;

  constructor(go: (cell: number) => void) {
    const attributes = {
      class: "far-marker figure",
      hidden: true,
      title: "Unfinished cells out of sight",
      onclick: () => go(this.target),
    };
    this.element = el("button", attributes, this.count, this.arrow);
  }

  update(camera: Camera, area: Area, unfinished: readonly number[]): void {
    const far = cellsToPointAt(camera, area, unfinished);
    const hidden = far.length === 0;
    if (this.element.hidden !== hidden) this.element.hidden = hidden;
    if (hidden) return;

    const [x, y] = [area.x + area.width / 2, area.y + area.height / 2];
    const nearest = nearestTile(
      camera,
      far.flatMap((cell) => camera.tilesOf(cell)),
    );
    const angle = Math.atan2(nearest.y - y, nearest.x - x);
    const [dx, dy] = place(angle, camera.horizon + CLEARANCE, area);
    this.target = nearest.cell;
    this.element.style.translate = `${x + dx}px ${y + dy}px`;
    this.arrow.style.rotate = `${angle}rad`;
    this.element.ariaLabel = `Go to unfinished cells out of sight: ${far.length}`;
    setText(this.count, String(far.length));
  }
}
