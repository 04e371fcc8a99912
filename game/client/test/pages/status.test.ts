import assert from "node:assert/strict";
import { test } from "node:test";
import type { Status } from "../../src/network/api.ts";
import { checks, overall } from "../../src/pages/status/checks.ts";

const NOW = Date.UTC(2026, 0);
const well: Status = {
  backfill: { done: true, pending: 0, failed: 2 },
  jetstream: { connected: true, cursor: NOW * 1000, idleSeconds: 1 },
  reconcile: { differences: 3 },
  verify: { pending: 4 },
  scores: 100,
};
const healthOf = (change: Partial<Status>) => overall(checks({ ...well, ...change }, NOW)).health;

test("a few dead repos and a short queue are no cause for alarm", () => {
  assert.equal(healthOf({}), "well");
});

test("a stall, a lag, a backfill and a long queue each make scores late", () => {
  const { jetstream } = well;
  assert.equal(healthOf({ jetstream: { ...jetstream, idleSeconds: 50 } }), "busy");
  assert.equal(healthOf({ jetstream: { ...jetstream, cursor: (NOW - 600_000) * 1000 } }), "busy");
  assert.equal(healthOf({ backfill: { done: false, pending: 9, failed: 0 } }), "busy");
  assert.equal(healthOf({ verify: { pending: 5000 } }), "busy");
});

test("a lost stream is trouble", () => {
  const jetstream = { connected: false, cursor: null, idleSeconds: null };
  assert.equal(healthOf({ jetstream }), "trouble");
});
