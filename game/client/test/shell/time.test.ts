import assert from "node:assert/strict";
import { test } from "node:test";
import { formatTime } from "../../src/shell/time.ts";

test("a time is cut short, never rounded up", () => {
  assert.equal(formatTime(9_809), "9.80");
  assert.equal(formatTime(59_999), "59.99");
  assert.equal(formatTime(83_412, 0), "1:23");
  assert.equal(formatTime(3_723_005, 3), "1:02:03.005");
});
