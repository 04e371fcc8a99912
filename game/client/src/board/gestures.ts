import { distance, type Point } from "./camera.ts";

export const HOLD_MS = 360;
/** A pointer that moves this many CSS pixels is dragging, and can no longer make a move. */
const DRAG_PIXELS = 7;
/** A fling's speed is measured over its last moments. */
const FLING_WINDOW_MS = 90;

/** `secondary` is a right click; `chord` a middle click, or both buttons together. */
export type Gesture = "tap" | "hold" | "secondary" | "chord";

export interface GestureListener {
  /** A pointer came down. Returning false leaves it able to drag, and nothing else. */
  press(x: number, y: number, mayHold: boolean): boolean;
  /** The press is over, and was this gesture; null if it came to nothing. */
  release(gesture: Gesture | null): void;
  /** Whether a mouse that has moved here is still on its cell, of a board that cannot move. */
  isSlip(point: Point): boolean;
  drag(dx: number, dy: number, to?: Point): void;
  /** The last pointer was lifted at this speed, in pixels a millisecond. */
  fling(vx: number, vy: number): void;
  zoom(factor: number, x: number, y: number): void;
  /** Where an idle mouse is; null once it has left. */
  hover(point: Point | null): void;
}

interface Sample extends Point {
  at: number;
}

/** Turns an element's pointer events into gestures. */
export class Gestures {
  private readonly pointers = new Map<number, Sample>();
  /** What the press will be if it ends now; null once it has been reported or become a drag. */
  private pending: Gesture | null = null;
  private dragging = false;
  private trail: Sample[] = [];
  private holdTimer = 0;
  /** Where the element is. Asking is slow, so a drag keeps the answer that it began with. */
  private corner: Point = { x: 0, y: 0 };

  constructor(
    private readonly element: HTMLElement,
    private readonly listener: GestureListener,
  ) {
    element.addEventListener("pointerdown", (event) => this.down(event));
    element.addEventListener("pointermove", (event) => this.move(event));
    element.addEventListener("pointerup", (event) => this.up(event));
    element.addEventListener("pointercancel", (event) => this.cancel(event));
    element.addEventListener("lostpointercapture", (event) => this.cancel(event));
    element.addEventListener("pointerleave", () => listener.hover(null));
    element.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    element.addEventListener("contextmenu", (event) => event.preventDefault());
    // Stops the middle button from scrolling, and iOS from showing its magnifier on a hold.
    element.addEventListener("mousedown", (event) => event.preventDefault());
    element.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  }

  get touching(): boolean {
    return this.pointers.size > 0;
  }

  private sample(event: MouseEvent): Sample {
    if (!this.touching || !this.dragging) this.corner = this.element.getBoundingClientRect();
    const { x, y } = this.corner;
    return { x: event.clientX - x, y: event.clientY - y, at: event.timeStamp };
  }

  private down(event: PointerEvent): void {
    if (event.button > 2) return;
    const point = this.sample(event);
    this.element.setPointerCapture(event.pointerId);
    this.element.focus({ preventScroll: true });
    this.pointers.set(event.pointerId, point);
    this.dragging = this.pointers.size > 1;
    this.trail = [];
    if (this.dragging) {
      this.settle(null);
      return;
    }
    const gesture =
      event.button === 1 ? "chord" : event.button === 2 || event.ctrlKey ? "secondary" : "tap";
    if (!this.listener.press(point.x, point.y, gesture === "tap")) return;
    this.pending = gesture;
    if (gesture === "tap") this.holdTimer = window.setTimeout(() => this.settle("hold"), HOLD_MS);
  }

  private move(event: PointerEvent): void {
    const point = this.sample(event);
    const last = this.pointers.get(event.pointerId);
    if (!last) {
      if (event.pointerType === "mouse") this.listener.hover(point);
      return;
    }
    this.noticeSecondButton(event, last);
    if (!this.dragging) {
      if (!this.isDrag(event, last, point)) return;
      this.dragging = true;
      this.settle(null);
      this.listener.hover(null);
    }
    this.pointers.set(event.pointerId, point);
    const other = [...this.pointers.values()].find((pointer) => pointer !== point);
    if (other) {
      const factor = Math.max(1, distance(point, other)) / Math.max(1, distance(last, other));
      this.listener.zoom(factor, (point.x + other.x) / 2, (point.y + other.y) / 2);
      this.listener.drag((point.x - last.x) / 2, (point.y - last.y) / 2);
    } else {
      this.trail = [...this.trail.filter(({ at }) => point.at - at < FLING_WINDOW_MS), point];
      this.listener.drag(point.x - last.x, point.y - last.y, point);
    }
  }

  /** Quick players click while the mouse is still moving, and must not lose those clicks. */
  private isDrag(event: PointerEvent, start: Point, end: Point): boolean {
    if (distance(start, end) < DRAG_PIXELS) return false;
    return event.pointerType !== "mouse" || !this.listener.isSlip(end);
  }

  /** Browsers report a second button going down or up as a move. */
  private noticeSecondButton(event: PointerEvent, start: Point): void {
    const both = (event.buttons & 3) === 3;
    if (both && this.pending && this.pending !== "chord") {
      clearTimeout(this.holdTimer);
      this.pending = "chord";
      this.listener.press(start.x, start.y, false);
    } else if (!both && this.pending === "chord" && event.button >= 0) {
      this.settle("chord");
    }
  }

  private up(event: PointerEvent): void {
    const start = this.pointers.get(event.pointerId);
    if (!start) return;
    this.pointers.delete(event.pointerId);
    const end = this.sample(event);
    // On a busy page the last move, or the hold's timer, may not have been delivered yet.
    const held = this.pending === "tap" && end.at - start.at >= HOLD_MS;
    this.settle(this.isDrag(event, start, end) ? null : held ? "hold" : this.pending);

    const recent = this.trail.filter(({ at }) => end.at - at < FLING_WINDOW_MS);
    if (this.touching) return;
    const from = recent.length > 1 ? recent[0] : end;
    const ms = Math.max(16, end.at - from.at);
    this.listener.fling((end.x - from.x) / ms, (end.y - from.y) / ms);
  }

  private cancel(event: PointerEvent): void {
    if (this.pointers.delete(event.pointerId)) this.settle(null);
  }

  private settle(gesture: Gesture | null): void {
    clearTimeout(this.holdTimer);
    if (!this.pending) return;
    this.pending = null;
    this.listener.release(gesture);
  }

  private wheel(event: WheelEvent): void {
    event.preventDefault();
    const { x, y } = this.sample(event);
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32);
    // A pinch on a trackpad arrives as small wheel steps with Ctrl held.
    const rate = event.ctrlKey && Math.abs(pixels) < 50 ? 0.01 : 0.0015;
    this.listener.zoom(Math.exp(-pixels * rate), x, y);
  }
}

/** Tells a finger that its hold has landed, on devices that can. */
export function buzz(): void {
  if ("vibrate" in navigator) navigator.vibrate(12);
}
