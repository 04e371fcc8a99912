import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { CLOSED, type Note, type Outcome, UNKNOWN } from "../../src/kit/submit/protocol.ts";
import { Watch } from "../../src/kit/submit/watch.ts";

const POSTED = { result: { did: "did:web:player.example.com", handle: null } };

/** A game whose pop-up is out of sight, with a mailbox and a clock that the test works. */
function cutOff(context: TestContext) {
  context.mock.timers.enable({ apis: ["setTimeout", "Date"] });
  const game = new EventTarget();
  const state = { note: null as Note | null, up: true, outcome: undefined as Outcome | undefined };
  const page = { hidden: false };
  const fetch = (_: string, { body }: { body: string }) => {
    const { note } = JSON.parse(body) as { note?: string };
    if (note && state.up && state.note?.stage !== "done") state.note = JSON.parse(note) as Note;
    return { ok: state.up, json: () => ({ note: JSON.stringify(state.note) }) };
  };
  const addEventListener = game.addEventListener.bind(game);
  Object.assign(globalThis, { fetch, addEventListener, document: page });
  const watch = new Watch("", "id");
  void watch.outcome().then((outcome) => (state.outcome = outcome));
  let at = 0;
  return {
    state,
    page,
    watch,
    play: () => game.dispatchEvent(new Event("pointerdown")),
    tell(stage: Note["stage"], outcome: Outcome, linked = false) {
      state.note = { stage, outcome, linked, at: ++at };
    },
    async after(seconds: number) {
      for (let second = 0; second < seconds; second++) {
        context.mock.timers.tick(1000);
        await new Promise(setImmediate);
      }
      return state.outcome;
    },
  };
}

test("a long sign-in is waited for", async (context) => {
  const game = cutOff(context);
  game.tell("away", UNKNOWN);
  assert.equal(await game.after(500), undefined);
  game.tell("done", POSTED);
  assert.deepEqual(await game.after(1), POSTED);
});

test("a sign-in that the player seems to have left is unknown, and stays open", async (context) => {
  const game = cutOff(context);
  game.tell("away", UNKNOWN);
  await game.after(100);
  game.play();
  assert.equal(await game.after(29), undefined);
  assert.deepEqual(await game.after(3), UNKNOWN);
  assert.equal(game.state.note?.stage, "away");
});

test("a window closed after the write still gives the score", async (context) => {
  const game = cutOff(context);
  game.tell("left", POSTED);
  assert.deepEqual(await game.after(10), POSTED);
});

test("silence means closed only once the page is barred from writing", async (context) => {
  const game = cutOff(context);
  game.page.hidden = true;
  assert.equal(await game.after(100), undefined);
  game.page.hidden = false;
  assert.deepEqual(await game.after(20), CLOSED);
  assert.equal(game.state.note?.stage, "done");
});

test("with the instance away too, silence proves nothing", async (context) => {
  const game = cutOff(context);
  game.tell("open", CLOSED);
  await game.after(1);
  game.state.up = false;
  assert.deepEqual(await game.after(80), UNKNOWN);
});

test("an answer from a copy of the window comes while that window is still open", async (context) => {
  const game = cutOff(context);
  game.watch.popup = { closed: false } as Window;
  game.tell("open", CLOSED, true);
  await game.after(1);
  game.tell("done", POSTED);
  assert.deepEqual(await game.after(3), POSTED);
});

test("a mailbox that has lost its notes is no proof that nothing was posted", async (context) => {
  const game = cutOff(context);
  game.tell("open", CLOSED);
  await game.after(1);
  game.state.note = null;
  assert.deepEqual(await game.after(80), UNKNOWN);
});

test("nor is one that a sleeping game reads too late", async (context) => {
  const game = cutOff(context);
  context.mock.timers.setTime(Date.now() + 1_000_000);
  assert.deepEqual(await game.after(20), UNKNOWN);
});
