/** The daily's rules: a mine that is hit is flagged for good, and play goes on. */

import { Referee } from "../referee.ts";
import { type Action, Field } from "../rules.ts";
import type { Position } from "../solver/certain.ts";
import type { Neighbours } from "../surface.ts";

/** A field that cannot be lost. `exploded` holds every mine hit so far, in order. */
export class DailyField extends Field {
  override apply(action: Action, cell: number): number[] {
    const known = this.exploded;
    if (known.includes(cell)) return [];
    const hit = this.targets(action, cell).filter((target) => this.mine[target]);
    const opened = super.apply(action, cell);
    for (const mine of hit) this.flagged[mine] = 1;
    this.flags += hit.length;
    this.exploded = [...known, ...hit];
    this.state = this.safeLeft > 0 ? "playing" : "won";
    return opened;
  }
}

/** A referee who knows, as the player does, the mines that have been hit. */
export class DailyReferee extends Referee {
  override readonly field: DailyField;

  constructor(neighbours: Neighbours, mines: readonly number[]) {
    super(neighbours, mines);
    this.field = new DailyField(neighbours, mines);
  }

  override position(): Position {
    return { ...super.position(), knownMines: this.field.exploded };
  }
}
