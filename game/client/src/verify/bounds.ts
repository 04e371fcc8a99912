/** What a site's manifest allows in a score. The confirm page and a visitor's check both ask. */

import { integerOf, type JsonObject } from "./json.ts";

/** The entry of a manifest that a game falls under. */
export interface Bounds {
  min?: number;
  max?: number;
  unit?: string;
  higherIsBetter?: boolean;
}

/** The first that the record breaks, in the server's order; null if none. */
export function brokenBound(record: JsonObject, bounds: Bounds): keyof Bounds | null {
  const { unit, higherIsBetter = bounds.higherIsBetter } = record;
  if (unit && (bounds.unit ?? unit) !== unit) return "unit";
  if ((bounds.higherIsBetter ?? higherIsBetter) !== higherIsBetter) return "higherIsBetter";
  const value = integerOf(record.value) ?? 0n;
  if (value < (bounds.min ?? value)) return "min";
  return value > (bounds.max ?? value) ? "max" : null;
}
