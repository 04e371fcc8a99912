/** Dig, flag and chord, and 3BV. */

import type { Neighbours } from "./surface.ts";

/** A look changes nothing; it only steers the replay viewer's camera. */
export type Action = "dig" | "flag" | "chord" | "look";

export interface Move {
  /** Whole milliseconds since the first dig. */
  ms: number;
  action: Action;
  cell: number;
}

/** Where the mines are, and the numbers that follow from them. */
export class Layout {
  readonly mine: Uint8Array;
  readonly numbers: Uint8Array;
  readonly mineCount: number;

  constructor(
    readonly neighbours: Neighbours,
    mines: readonly number[],
  ) {
    this.mine = new Uint8Array(neighbours.length);
    this.numbers = new Uint8Array(neighbours.length);
    this.mineCount = mines.length;
    for (const cell of mines) this.addMine(cell, 1);
  }

  moveMine(from: number, to: number): void {
    this.addMine(from, -1);
    this.addMine(to, 1);
  }

  private addMine(cell: number, change: 1 | -1): void {
    this.mine[cell] += change;
    for (const other of this.neighbours[cell]) this.numbers[other] += change;
  }
}

/** A layout in play. */
export class Field extends Layout {
  readonly open: Uint8Array;
  readonly flagged: Uint8Array;
  flags = 0;
  safeLeft: number;
  state: "playing" | "won" | "lost" = "playing";
  /** The mines that the fatal move dug. They are not marked open. */
  exploded: readonly number[] = [];

  constructor(neighbours: Neighbours, mines: readonly number[]) {
    super(neighbours, mines);
    this.open = new Uint8Array(neighbours.length);
    this.flagged = new Uint8Array(neighbours.length);
    this.safeLeft = neighbours.length - mines.length;
  }

  get started(): boolean {
    return this.safeLeft < this.open.length - this.mineCount;
  }

  /** The cells that this move would dig. */
  targets(action: Action, cell: number): number[] {
    if (this.state !== "playing") return [];
    const diggable = (other: number) => !this.open[other] && !this.flagged[other];
    if (action === "dig") return diggable(cell) ? [cell] : [];
    if (action !== "chord" || !this.open[cell]) return [];
    const around = this.neighbours[cell];
    const flags = around.filter((other) => this.flagged[other]).length;
    return flags > 0 && flags === this.numbers[cell] ? around.filter(diggable) : [];
  }

  /** Makes the move and returns the cells that it opened, nearest first. */
  apply(action: Action, cell: number): number[] {
    if (action === "flag") this.toggleFlag(cell);
    const targets = this.targets(action, cell);
    if (targets.length === 0) return [];
    const opened = this.flood(targets.filter((target) => !this.mine[target]));
    this.exploded = targets.filter((target) => this.mine[target]);
    if (this.exploded.length > 0) this.state = "lost";
    else if (this.safeLeft === 0) this.state = "won";
    return opened;
  }

  private toggleFlag(cell: number): void {
    if (this.state !== "playing" || !this.started || this.open[cell]) return;
    this.flagged[cell] ^= 1;
    this.flags += this.flagged[cell] ? 1 : -1;
  }

  private flood(opened: number[]): number[] {
    for (const cell of opened) this.open[cell] = 1;
    for (const cell of opened) {
      if (this.numbers[cell] > 0) continue;
      for (const other of this.neighbours[cell]) {
        if (this.open[other]) continue;
        this.open[other] = 1;
        this.flags -= this.flagged[other];
        this.flagged[other] = 0;
        opened.push(other);
      }
    }
    this.safeLeft -= opened.length;
    return opened;
  }
}

/** The fewest digs that clear the board. */
export function bbbv(neighbours: Neighbours, mines: readonly number[]): number {
  const field = new Field(neighbours, mines);
  let openings = 0;
  for (let cell = 0; cell < neighbours.length; cell++) {
    if (field.mine[cell] || field.numbers[cell] > 0) continue;
    if (field.apply("dig", cell).length > 0) openings++;
  }
  return openings + field.safeLeft;
}

/** The cells that may hold a mine, ascending: all but the first and its neighbours. */
export function unreservedCells(neighbours: Neighbours, first: number): number[] {
  return [...neighbours.keys()].filter(
    (cell) => cell !== first && !neighbours[first].includes(cell),
  );
}
