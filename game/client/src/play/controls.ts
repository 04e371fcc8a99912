import type { Gesture } from "../board/gestures.ts";
import type { Action, Field } from "../engine/rules.ts";

/** The move that a gesture on a cell asks for, if any. `field` is null before the first dig. */
export function actionFor(
  gesture: Gesture,
  cell: number,
  field: Field | null,
  tapDigs: boolean,
): Action | null {
  const digs = gesture === "tap" ? tapDigs : !tapDigs;
  if (!field) return gesture === "tap" || (digs && gesture !== "chord") ? "dig" : null;
  if (field.state !== "playing") return null;
  if (field.open[cell]) {
    // Where a right click flags, it is half of the two-button chord and must do nothing alone.
    const chords = gesture !== "secondary" || digs;
    return chords && field.numbers[cell] > 0 ? "chord" : null;
  }
  if (gesture === "chord") return null;
  return digs ? "dig" : "flag";
}

/** Whether a hold on this cell would do something. */
export function canHold(cell: number, field: Field | null, tapDigs: boolean): boolean {
  const action = actionFor("hold", cell, field, tapDigs);
  return action === "flag" || (action === "dig" && !field?.flagged[cell]);
}
