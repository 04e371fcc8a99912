import assert from "node:assert/strict";
import { test } from "node:test";
import { byGame } from "../../src/panels/game-order.ts";

test("our games come in the catalogue's order, and then others' with numbers read as numbers", () => {
  const levels = ["", "0", "02", "2", "2b", "10", "9".repeat(30), `1${"0".repeat(30)}`, "é"];
  const names = [
    ...["pure-160-28", "pure-1000-250", "hard-160-28-600", "torus-pure-160-28", "invented"].map(
      (game) => ({ site: "orb", game }),
    ),
    ...["pure-9x9-10", "pure-12x12-22"].map((game) => ({ site: "quarry", game })),
    ...levels.map((level) => ({ site: "maze", game: `level-${level}` })),
    { site: "zebra", game: "a" },
  ];
  assert.deepEqual(names.toReversed().sort(byGame), names);
});
