import assert from "node:assert/strict";
import { test } from "node:test";
import { ticks } from "../../src/panels/chart/ticks.ts";

test("times get a clock's round numbers", () => {
  assert.deepEqual(ticks(41_000, 131_000, "ms"), [30_000, 60_000, 90_000, 120_000, 150_000]);
});

test("a handful of ticks enclose any values, even one alone", () => {
  for (const [low, high] of [
    [0, 0],
    [7, 7],
    [-40, 3],
    [1000, 86_400_000],
    [1, Number.MAX_SAFE_INTEGER],
  ]) {
    for (const unit of ["ms", null]) {
      const levels = ticks(low, high, unit);
      assert.ok(levels.length >= 2 && levels.length <= 6);
      assert.ok(levels[0] <= low && high <= levels[levels.length - 1]);
    }
  }
});
