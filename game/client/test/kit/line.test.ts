import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { CANCELLED, type Note } from "../../src/kit/submit/protocol.ts";
import { Line } from "../../src/pages/submit/line.ts";

Object.assign(globalThis, {
  window: { opener: null },
  location: { origin: "https://scores.example.com" },
  addEventListener: () => undefined,
});

/** The line of a window whose mailbox holds `note`, whatever is left there. */
function lineTo(t: TestContext, note: Note) {
  t.mock.timers.enable({ apis: ["setInterval"] });
  const answer = () => Promise.resolve(Response.json({ note: JSON.stringify(note) }));
  const { mock } = t.mock.method(globalThis, "fetch", answer);
  return { line: new Line({ ask: { id: "0".repeat(32) }, origin: null, askedAt: 0 }), mock };
}

test("a request that is over does not wait for another tab", { timeout: 5000 }, async (t) => {
  const { line, mock } = lineTo(t, { stage: "done", outcome: CANCELLED, linked: false, at: 1 });
  assert.equal(await line.awaitOtherTab(), false);
  assert.equal(mock.callCount(), 1);
});
