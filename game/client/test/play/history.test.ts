import assert from "node:assert/strict";
import { test } from "node:test";
import { park, outlastsPage } from "../../src/network/parked.ts";
import { exportOf } from "../../src/play/history/export.ts";
import {
  clearHistory,
  idsWithMoves,
  readHistory,
  readPlayed,
  storageTrouble,
} from "../../src/play/history/games.ts";
import { type Finished, keepGame, PART_LIMIT } from "../../src/play/history/keep.ts";
import { mean, median, trend } from "../../src/play/history/trends.ts";
import { SavedGames } from "../../src/play/saved-games.ts";
import { restore, snapshot } from "../../src/play/snapshot.ts";
import { begin, hitMine, STARTED, win } from "./past-games.ts";
import { storage } from "./storage.ts";

const won = win(begin());
const lost = hitMine(begin("pure-160-28", "short", STARTED + 3600_000));

/** The same game, begun this many hours later. */
function later(hours: number): Finished {
  const { deal, moves, bbbv, hinted, referee, field } = won;
  const clock = { startedAt: STARTED + hours * 3600_000 };
  return { deal, moves, bbbv, hinted, referee, field, clock };
}

const hoursKept = () =>
  readHistory().games.map(({ endedAt, ms }) => (endedAt - ms - STARTED) / 3600_000);

test("a win and a loss on the second move are kept whole, and a reload counts neither twice", () => {
  storage();
  const address = keepGame(won, "race");
  keepGame(lost);
  assert.equal(keepGame(restore("quarry", snapshot(won), won.surface)), address);
  const { games } = readHistory();
  assert.deepEqual(
    games.map(({ game, kind, won, guesses, ms }) => [game.id, kind, won, guesses, ms]),
    [
      ["pure-160-28", "fresh", false, 1, 500],
      ["pure-12x12-22", "race", true, 0, won.ms],
    ],
  );
  assert.equal(address, `/review/?game=${games[1].id}`);
  assert.deepEqual(readPlayed(games[1])?.moves, won.moves);
  assert.deepEqual(readPlayed(games[0])?.mines, lost.deal.mines);
});

test("each part keeps to its limit by dropping its oldest, and the latest game always stays", () => {
  const { items } = storage();
  keepGame(later(1));
  // Stand-ins for many old games, whose ids sort before any real one.
  for (const part of ["moves", "summary"]) {
    for (let i = 1; i <= 5; i++) {
      items.set(`orbview.history.${part}.${"1".repeat(i)}.v1`, " ".repeat(PART_LIMIT / 5));
    }
  }
  keepGame(later(2));
  for (const part of ["moves", "summary"]) {
    const own = [...items].filter(([key]) => key.includes(part));
    assert.ok(own.flat().join("").length <= PART_LIMIT);
    assert.deepEqual([own.length, items.has(`orbview.history.${part}.1.v1`)], [6, false]);
  }

  // With the clock set back, a new game is the oldest by its id.
  items.set("orbview.history.moves.zzz.v1", " ".repeat(PART_LIMIT - 100));
  keepGame(later(0));
  assert.ok(readPlayed(readHistory().games[2]));
});

test("in full storage the oldest moves go first, then summaries, and never a game or a time", () => {
  const { items, quota, used } = storage();
  for (let hour = 0; hour < 10; hour++) keepGame(later(hour));
  quota.size = used();
  assert.equal(storageTrouble(), "full");

  const saves = new SavedGames("quarry");
  saves.save(won);
  assert.ok(!saves.refused && outlastsPage(park(won.clear).rkey));
  const withMoves = readHistory().games.map(({ id }) => idsWithMoves().has(id));
  assert.equal(withMoves.length, 10);
  assert.match(withMoves.map(Number).join(""), /^1+0+$/);

  const own = [...items].filter(([key]) => !key.includes("history"));
  for (let hour = 10; hour < 40; hour++) assert.ok(keepGame(later(hour)));
  const hours = hoursKept();
  assert.ok(hours.length > 10 && hours.length < 40);
  assert.deepEqual(
    hours,
    hours.map((_, index) => 39 - index),
  );
  for (const [key, text] of own) assert.equal(items.get(key), text);
});

test("storage that refuses every write loses no history, and no review is promised", () => {
  const { items, localStorage } = storage();
  keepGame(won);
  localStorage.setItem = () => {
    throw new Error("refused");
  };
  assert.equal(keepGame(lost), undefined);
  assert.equal(items.size, 2);

  Object.assign(globalThis, { localStorage: undefined });
  assert.equal(keepGame(lost), undefined);
  assert.deepEqual([storageTrouble(), readHistory()], ["blocked", { games: [], damaged: 0 }]);
});

test("damage to any field of one game takes no other with it", () => {
  const { items } = storage();
  keepGame(lost);
  const whole = [...items];
  keepGame(won);
  for (const [key, text] of whole) {
    const value = JSON.parse(text) as object;
    const damages = Object.keys(value).flatMap((name) =>
      [null, -1, [[]], { toString: 1 }].map((junk) => JSON.stringify({ ...value, [name]: junk })),
    );
    for (const damage of [...damages, "", "7", text.slice(0, -9)]) {
      items.set(key, damage);
      const { games, damaged } = readHistory();
      assert.deepEqual(
        [games.filter(readPlayed).map(({ won }) => won), damaged],
        [[true], key.includes("summary") ? 1 : 0],
        damage,
      );
    }
    items.set(key, text);
  }
});

test("the export has every game, with its moves while they are kept", () => {
  const { items } = storage();
  keepGame(won, "daily", "2026-01-01");
  items.delete([...items.keys()].filter((key) => key.includes("moves"))[0]);
  keepGame(lost);
  const { games } = exportOf(readHistory().games);
  assert.deepEqual(games[0], {
    id: games[0].id,
    site: "orb",
    game: "pure-160-28",
    kind: "fresh",
    date: null,
    triedFrom: null,
    won: false,
    endedAt: "2026-01-01T01:00:00.500Z",
    ms: 500,
    bbbv: lost.bbbv,
    guesses: 1,
    hinted: false,
    board: { seed: "short", mesh: "even", first: 40, mines: lost.deal.mines },
    moves: [
      [0, "dig", 40],
      [500, "dig", lost.moves[1].cell],
    ],
  });
  assert.deepEqual([games[1].date, games[1].board, games[1].moves], ["2026-01-01", null, null]);
});

test("clearing takes only the history, and a game that is still on a page does not come back", () => {
  const { items } = storage();
  items.set("orbview.quarry.bests.v1", "{}");
  keepGame(won);
  clearHistory();
  keepGame(won);
  assert.deepEqual([...items.keys()], ["orbview.quarry.bests.v1", "orbview.history-cleared.v1"]);
  keepGame(hitMine(begin("pure-9x9-10", "new", Date.now())));
  assert.equal(readHistory().games.length, 1);
});

test("a trend averages the last twenty games, and ends at the latest however it is thinned", () => {
  const samples = Array.from({ length: 1001 }, (_, at) => ({ at, value: at }));
  assert.deepEqual(trend(samples.slice(0, 2), mean), [
    { at: 0, value: 0 },
    { at: 1, value: 0.5 },
  ]);
  const thinned = trend(samples, median);
  assert.ok(thinned.length <= 100);
  assert.deepEqual(thinned.at(-1), { at: 1000, value: 990.5 });
  assert.equal(median([9, 1, 2]), 2);
});
