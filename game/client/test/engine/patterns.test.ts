import assert from "node:assert/strict";
import { test } from "node:test";
import { findPatterns } from "../../src/engine/patterns.ts";
import { Field } from "../../src/engine/rules.ts";
import { certainCells, HIDDEN, type Position } from "../../src/engine/solver/certain.ts";
import { makeGrid } from "../../src/engine/surfaces/grid.ts";
import { explainSafeCell } from "../../src/play/explanation.ts";
import { forEachPlacement, hardMoments } from "./fixtures.ts";

/** A grid on which `*` is a hidden mine, `#` a hidden safe cell, `!` a mine that was hit. */
function drawn(...rows: string[]): Position {
  const { neighbours } = makeGrid(rows[0].length, rows.length);
  const signs = rows.join("").split("");
  const cellsWith = (some: string) => [...signs.keys()].filter((i) => some.includes(signs[i]));
  const field = new Field(neighbours, cellsWith("*!"));
  const numbers = Int8Array.from(signs, (sign, cell) => {
    if ("*#!".includes(sign)) return HIDDEN;
    assert.equal(field.numbers[cell], Number(sign), `cell ${cell} is drawn wrong`);
    return Number(sign);
  });
  return { neighbours, numbers, mineCount: field.mineCount, knownMines: cellsWith("!") };
}

const hint = (position: Position, near = 0) =>
  explainSafeCell(position, new Field(position.neighbours, []), near);

test("the classic patterns along a wall of the grid get their names, mines and safe cell", () => {
  const cases = [
    ["1-1", ["*###", "11##"], 2, [4, 5], [], 2],
    ["1-2", ["##*#**", "##122#"], 1, [8, 9], [4], 1],
    ["1-2-1", ["*#*", "121"], 0, [3, 4, 5], [0, 2], 1],
    ["1-2-2-1", ["#**#", "1221"], 0, [4, 5, 6, 7], [1, 2], 0],
    ["1-2-1", ["#*#*#", "11211"], 2, [6, 7, 8], [1, 3], 2],
  ] as const;
  for (const [name, rows, near, numbers, mines, ringed] of cases) {
    const { pattern, marks, sentence } = hint(drawn(...rows), near);
    const sorted = (cells: readonly number[] = []) => [...cells].sort((a, b) => a - b);
    assert.deepEqual(
      [pattern, sorted(marks.numbers), sorted(marks.mines), marks.ringed],
      [name, numbers, mines, ringed],
    );
    assert.ok(sentence.startsWith(`A ${name} pattern. `), sentence);
  }
});

test("a pattern is read less the mines already proven, and says so", () => {
  const { pattern, marks, sentence } = hint(drawn("*#*", "232", "1*1", "111"));
  assert.deepEqual([pattern, marks.ringed, marks.otherMines], ["1-2-1", 1, [7]]);
  assert.match(sentence, /^A 1-2-1 pattern\. Less the mines already proven, the lit 2-3-2 reads/);
});

test("numbers that only read like a pattern get no name", () => {
  // The 2 has four cells out of the 1's reach, and each 1 has cells out of the other's.
  assert.deepEqual(findPatterns(drawn("#*#*", "#12#", "####")), []);
  assert.deepEqual(findPatterns(drawn("#*##", "#11#", "####")), []);
  assert.deepEqual(findPatterns(drawn("#*#*#", "#121#", "#####")), []);
  // One number shows this, so there is nothing to name.
  assert.equal(hint(drawn("11#", "*1#", "11#")).pattern, undefined);
});

test("the mine count is named, and a mine that was hit needs no proof", () => {
  assert.equal(hint(drawn("1*##", "####")).pattern, "Mine count");
  const { sentence } = hint(drawn("1!##", "###*"));
  assert.match(sentence, /^What you have hit already fills the 1 beside the ringed cell/);
});

test("on every surface, a named pattern reads as its name and proves what it marks", () => {
  const met = new Set<string>();
  const ids = ["hard-160-28-600", "torus-hard-160-28-600", "klein-pure-200-36", "pure-16x14-40"];
  for (const id of [...ids, "proj-pure-160-28", "genus2-pure-160-28", "pure-30x16-99"]) {
    for (const position of hardMoments(id, 4)) {
      const certain = certainCells(position);
      assert.ok(certain);
      const patterns = findPatterns(position);
      for (const { name, numbers, filled, reducedBy, mines, safe } of patterns) {
        met.add(`${name}${filled === undefined ? "" : " and a third"}`);
        const reduced = numbers.map(
          (cell) =>
            position.numbers[cell] -
            position.neighbours[cell].filter((other) => reducedBy.includes(other)).length,
        );
        assert.equal(reduced.join("-"), name);
        assert.ok([...reducedBy, ...mines].every((cell) => certain.mines.includes(cell)));
        assert.ok(safe.every((cell) => certain.safe.includes(cell)));

        // Nothing else on the board is needed.
        const lit = filled === undefined ? numbers : [...numbers, filled];
        const touched = new Set(lit.flatMap((cell) => position.neighbours[cell]));
        const hidden = [...touched].filter((cell) => position.numbers[cell] === HIDDEN);
        forEachPlacement(position, hidden, lit, (placed) => {
          if (!reducedBy.every((cell) => placed.has(cell))) return;
          assert.ok(mines.every((cell) => placed.has(cell)));
          assert.ok(!safe.some((cell) => placed.has(cell)));
        });
      }
      const { pattern, marks } = hint(position);
      assert.ok(certain.safe.includes(marks.ringed ?? -1));
      if (pattern !== "Mine count") assert.equal(pattern !== undefined, patterns.length > 0);
    }
  }
  assert.deepEqual([...met].sort(), ["1-1", "1-2", "1-2 and a third", "1-2-1", "1-2-2-1"]);
});
