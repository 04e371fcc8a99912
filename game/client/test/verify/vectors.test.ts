// The browser's half of the vectors that tests/differential/ holds the server to.
import assert from "node:assert/strict";
import { test } from "node:test";
import { makeBoard } from "../../src/engine/board.ts";
import { judgeReplay } from "../../src/engine/judge.ts";
import { Referee } from "../../src/engine/referee.ts";
import { searchPosition } from "../../src/engine/solver/certain.ts";
import { LIMITS } from "../../src/engine/solver/graph.ts";
import { makeSurface } from "../../src/engine/surface.ts";
import { parseJson } from "../../src/verify/json.ts";
import { verifyRecord } from "../../src/verify/verify.ts";
import { gameOf, vectors } from "../engine/fixtures.ts";

test("every record gets the verdict of its vector", async () => {
  interface Line {
    name: string;
    record: string;
    did: string | null;
    keys: string[];
    stepLimit?: number;
    verdict: object;
  }
  const { positionSteps } = LIMITS;
  const lines = ["verdicts", "daily-verdicts"].flatMap(vectors<Line>);
  for (const { name, record, did, keys, stepLimit, verdict } of lines) {
    LIMITS.positionSteps = stepLimit ?? positionSteps;
    const found = await verifyRecord(parseJson(record), did, new Set(keys));
    LIMITS.positionSteps = positionSteps;
    assert.deepEqual({ name, ...found }, { name, ...verdict });
  }
});

interface LuckyGame {
  game: string;
  seed: string;
  digs: number[];
  steps: [number, number | null][];
  undecidedAt: number | null;
}

for (const { game: id, seed, digs, steps, undecidedAt } of vectors<LuckyGame>("steps")) {
  test(`the solver counts steps and gives up as in the vectors: ${id} ${seed}`, () => {
    const surface = makeSurface(gameOf(id), seed);
    const { mines } = makeBoard(gameOf(id), surface, seed, 0);
    for (const [count, expected] of steps) {
      const referee = new Referee(surface.neighbours, mines);
      for (const cell of digs.slice(0, count)) referee.field.apply("dig", cell);
      assert.equal(searchPosition(referee.position())?.steps ?? null, expected, `dig ${count}`);
    }
    const moves = digs
      .slice(0, (undecidedAt ?? Infinity) + 1)
      .map((cell) => ({ ms: 0, action: "dig" as const, cell }));
    const { undecided } = judgeReplay(surface.neighbours, mines, 0, moves);
    assert.deepEqual(undecided, undecidedAt === null ? [] : [undecidedAt]);
  });
}
