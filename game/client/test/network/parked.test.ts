// Node has no localStorage, so these run as in a browser that blocks it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { allParked, discard, park, updateParked } from "../../src/network/parked.ts";
import { clearOf } from "./clears.ts";

const timesOf = (id: string) =>
  allParked()
    .filter(({ record }) => record.game === id)
    .map(({ record }) => record.value)
    .sort((a, b) => a - b);

test("a clear that is offered twice keeps its record key", () => {
  assert.equal(park(clearOf("pure-160-28")).rkey, park(clearOf("pure-160-28")).rkey);
  assert.deepEqual(timesOf("pure-160-28"), [9000]);
});

test("a game keeps its latest clear, its fastest, and any that the player tried to post", () => {
  const clear = (ms: number) => park(clearOf("pure-320-62", { ms, seed: `seed-${ms}` }));
  updateParked(clear(99_000).rkey, { wanted: false });
  for (const ms of [7000, 1000, 6000, 2000, 3000, 5000, 4000, 8000]) clear(ms);
  assert.deepEqual(timesOf("pure-320-62"), [1000, 2000, 3000, 4000, 8000, 99_000]);
});

test("a late answer does not bring back a discarded clear", () => {
  const { rkey } = park(clearOf("pure-600-132", { seed: "late" }));
  discard(rkey);
  updateParked(rkey, { verdict: { trust: "witnessed", reason: null } });
  assert.deepEqual(timesOf("pure-600-132"), []);
});
