import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { makeDaily } from "../../src/engine/daily/board.ts";
import { beginsAt, endsAt, isDailyDate } from "../../src/engine/daily/calendar.ts";
import { DailyReferee } from "../../src/engine/daily/rules.ts";
import { prove } from "../../src/engine/proof.ts";
import { DailySession } from "../../src/play/daily/session.ts";
import { vectors } from "./fixtures.ts";

// The long differential test makes all of them.
test("a sample of the pinned dates have their boards", async () => {
  const lines = vectors<{ date: string; seed: string }>("daily-boards");
  const retried = lines.filter(({ seed }) => !seed.endsWith("-1"));
  for (const line of [...lines.slice(0, 7), ...retried.slice(0, 3), ...lines.slice(-3)]) {
    const { date, game, seed, first, bbbv, mines } = await makeDaily(line.date);
    const hash = createHash("sha256").update(mines.toSorted((a, b) => a - b).join());
    const found = {
      date,
      game: game.id,
      seed,
      first,
      bbbv,
      mines: hash.digest("hex").slice(0, 16),
    };
    assert.deepEqual(found, line);
  }
});

test("a daily's date is a real one, written in one way", async () => {
  for (const date of ["0001-01-01", "2028-02-29", "9999-12-31"]) assert.ok(isDailyDate(date), date);
  const others = [
    "0000-01-01",
    "2026-02-29",
    "2026-13-01",
    "2026-1-01",
    "20261225",
    "2026-12-25\n",
  ];
  for (const text of others) {
    assert.ok(!isDailyDate(text), text);
    await assert.rejects(makeDaily(text), RangeError);
  }
  assert.equal(beginsAt("2026-12-25"), Date.parse("2026-12-25T00:00:00+14:00"));
  assert.equal(endsAt("2026-12-25"), Date.parse("2026-12-26T00:00:00-12:00"));
});

/** Cell 0 shows a 1 and touches 1, 2 and 3, of which 1 is the mine. 4 and 5 lie beyond 3. */
function started(): DailyReferee {
  const referee = new DailyReferee([[1, 2, 3], [0, 2], [0, 1], [0, 4], [3, 5], [4]], [1, 4]);
  referee.play("dig", 0);
  return referee;
}

test("a mine that is hit is flagged for good, and what follows from it is no guess", () => {
  const referee = started();
  const { field } = referee;
  assert.ok(referee.play("dig", 1).guess);
  assert.deepEqual([field.state, field.flags, field.exploded], ["playing", 1, [1]]);
  for (const action of ["flag", "dig", "chord"] as const) {
    assert.ok(!referee.play(action, 1).changed, action);
  }
  assert.equal(prove(referee.position(), 2)?.cell, 2);
  assert.deepEqual(referee.play("chord", 0).opened, [2, 3]);
  referee.play("dig", 5);
  assert.deepEqual([field.state, field.flags, referee.guesses], ["won", 1, 1]);
});

test("a chord over a wrong flag is one guess, which opens the safe cells and flags the mine", () => {
  const referee = started();
  referee.play("flag", 2);
  assert.deepEqual(referee.play("chord", 0).opened, [3]);
  assert.deepEqual([...referee.field.flagged], [0, 1, 1, 0, 0, 0]);
  assert.equal(referee.guesses, 1);
});

test("a session's record adds 15 s for each guess, and names no cell in its detail", async () => {
  const daily = await makeDaily("2026-12-25");
  const session = new DailySession(daily);
  const cells = [daily.first, ...daily.mines, ...daily.surface.neighbours.keys()];
  for (const [ms, cell] of cells.entries()) {
    if (!session.over) session.apply({ ms, action: "dig", cell });
  }
  const { site, game, value, detail } = session.record;
  assert.deepEqual(
    { site, game, value, detail },
    { site: "orb-daily", game: "2026-12-25", value: session.ms + 420_000, detail: "guesses=28" },
  );
});
