/**
 * The patterns that players know by name. Each is defined by how its numbers' hidden cells overlap,
 * and not by their places, so it holds on any surface. A number is first *reduced*: the mines that
 * one number alone shows are taken off it, and off its hidden cells.
 */

import { HIDDEN, type Position } from "./solver/certain.ts";

export type PatternName = "1-1" | "1-2" | "1-2-1" | "1-2-2-1";

export interface Pattern {
  name: PatternName;
  /** Its numbers, in the order of its name. */
  numbers: readonly number[];
  /** The mines that were taken off those numbers, and off `filled`. */
  reducedBy: readonly number[];
  /** The mines that the pattern forces. */
  mines: readonly number[];
  /** The cells that it takes the whole pattern to prove safe. Never empty. */
  safe: readonly number[];
  /** Where a 1-2 gives only a mine: another number, which that mine fills. */
  filled?: number;
}

interface Reduced {
  cell: number;
  /** The mines still to be found among `loose`. */
  need: number;
  loose: readonly number[];
  reducedBy: readonly number[];
}

/** A 2 with just one cell that the 1 does not touch, which is therefore a mine. */
interface OneTwo {
  one: Reduced;
  two: Reduced;
  mine: number;
}

const without = (cells: readonly number[], others: readonly number[]) =>
  cells.filter((cell) => !others.includes(cell));

/** The numbers that need one mine or two. */
function reduce({ neighbours, numbers, knownMines = [] }: Position): Reduced[] {
  const open = [...numbers.keys()]
    .filter((cell) => numbers[cell] > 0)
    .map((cell) => ({ cell, hidden: neighbours[cell].filter((one) => numbers[one] === HIDDEN) }));
  const plain = open.filter(({ cell, hidden }) => hidden.length === numbers[cell]);
  const mines = new Set([...knownMines, ...plain.flatMap(({ hidden }) => hidden)]);
  return open.flatMap(({ cell, hidden }) => {
    const reducedBy = hidden.filter((one) => mines.has(one));
    const need = numbers[cell] - reducedBy.length;
    const loose = without(hidden, reducedBy);
    return need === 1 || need === 2 ? { cell, need, loose, reducedBy } : [];
  });
}

/** Every pattern that proves a cell safe, the longer ones first. */
export function findPatterns(position: Position): Pattern[] {
  const reduced = reduce(position);
  const ones = reduced.filter(({ need }) => need === 1);
  const oneTwos = reduced
    .filter(({ need }) => need === 2)
    .flatMap((two) =>
      ones.flatMap((one): OneTwo[] => {
        const own = without(two.loose, one.loose);
        return own.length === 1 ? [{ one, two, mine: own[0] }] : [];
      }),
    );

  const found: Pattern[] = [];
  const add = (
    name: PatternName,
    parts: Reduced[],
    mines: number[],
    safe: number[],
    filled?: Reduced,
  ) => {
    if (safe.length === 0) return;
    const numbers = parts.map(({ cell }) => cell);
    const taken = [...parts.flatMap((part) => part.reducedBy), ...(filled?.reducedBy ?? [])];
    found.push({
      name,
      numbers,
      reducedBy: [...new Set(taken)],
      mines,
      safe,
      filled: filled?.cell,
    });
  };

  for (const [index, p] of oneTwos.entries()) {
    for (const q of oneTwos.slice(index + 1)) {
      const mines = [p.mine, q.mine];
      const fillsBoth = p.two.loose.includes(q.mine) && q.two.loose.includes(p.mine);
      if (p.mine === q.mine || p.one === q.one || !fillsBoth) continue;
      const safe = without([...new Set([...p.two.loose, ...q.two.loose])], mines);
      if (p.two === q.two) add("1-2-1", [p.one, p.two, q.one], mines, safe);
      else add("1-2-2-1", [p.one, p.two, q.two, q.one], mines, safe);
    }
  }
  for (const { one, two, mine } of oneTwos) {
    const safe = without(one.loose, two.loose);
    add("1-2", [one, two], [mine], safe);
    for (const filled of safe.length === 0 ? ones : []) {
      if (!filled.loose.includes(mine)) continue;
      add("1-2", [one, two], [mine], without(filled.loose, [mine]), filled);
    }
  }
  for (const inner of ones) {
    for (const outer of ones) {
      if (!inner.loose.every((cell) => outer.loose.includes(cell))) continue;
      add("1-1", [inner, outer], [], without(outer.loose, inner.loose));
    }
  }
  // A 1-2 that needs a third number comes last.
  const extra = ({ filled }: Pattern) => Number(filled !== undefined);
  return found.sort((a, b) => b.numbers.length - a.numbers.length || extra(a) - extra(b));
}

const REASONS: Record<PatternName, string> = {
  "1-1": "Every cell that could hold one 1's mine also touches the other, so that mine fills both",
  "1-2": "The cells that the 1 and the 2 share hold only one mine, so the 2's other cell is a mine",
  "1-2-1": "Each 1 lets the 2 have only one mine on its side, so the 2's outer cells are its mines",
  "1-2-2-1": "Each 1 forces a mine into the far cell of the 2 beside it. Those fill both 2s",
};

/** For a board that lights the pattern's numbers, marks its mines, and rings one of its safe cells. */
export function explainPattern(position: Position, { name, numbers, filled }: Pattern): string {
  const read = numbers.map((cell) => position.numbers[cell]).join("-");
  const reduction =
    read === name ? "" : ` Less the mines already proven, the lit ${read} reads ${name}.`;
  const filling =
    filled === undefined ? "The shared mine fills the 1" : "That fills the third lit number";
  const reason = name === "1-2" ? `${REASONS[name]}. ${filling}` : REASONS[name];
  return `A ${name} pattern.${reduction} ${reason}, and the ringed cell is safe.`;
}
