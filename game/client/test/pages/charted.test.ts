import assert from "node:assert/strict";
import { test } from "node:test";
import type { Best, PastScore, Trust } from "../../src/network/api.ts";
import { charted } from "../../src/pages/player/charted.ts";

const KEY = { site: "orb", game: "pure-320-62", unit: "ms", higherIsBetter: false };
const score = (value: number, trust: Trust, more = {}) =>
  ({ ...KEY, uri: `at://${value}`, value, trust, ...more }) as Best & PastScore;
const values = (...given: Parameters<typeof charted>) =>
  charted(...given).scores.map(({ value }) => value);

test("the chart counts what the card counts, and always holds the card's best", () => {
  const best = score(30, "checked");
  const others = [score(1, "rejected"), score(2, "claimed"), score(40, "witnessed")];
  assert.deepEqual(values(best, [...others, best], true), [40, 30]);
  assert.deepEqual(values(best, others, false), [40, 30]);
  assert.match(charted(best, others, true).note, /Left out: 2 scores/);
});

test("where nothing is checked claimed scores count, but not those in another unit", () => {
  for (const trust of ["claimed", "witnessed"] as const) {
    const played = [score(5, trust), score(6, "claimed"), score(1, "claimed", { unit: "s" })];
    const history = played.map((one) => ({ ...one, site: "darts" }));
    assert.deepEqual(values(history[0], history, true), [5, 6]);
  }
});
