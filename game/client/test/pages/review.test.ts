import "../screen.ts";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { makeDaily } from "../../src/engine/daily/board.ts";
import { certainCells } from "../../src/engine/solver/certain.ts";
import { winMessage } from "../../src/pages/game/ending/message.ts";
import { selectionsOf } from "../../src/pages/history/selections.ts";
import { lessonOf, reviewOf } from "../../src/pages/review/reviewed.ts";
import { tryAgain } from "../../src/pages/review/try-again.ts";
import { formatDate } from "../../src/panels/figures.ts";
import { boardOf } from "../../src/panels/past-game.ts";
import { Clock } from "../../src/play/clock.ts";
import { localDate } from "../../src/play/daily/dates.ts";
import { DailySession } from "../../src/play/daily/session.ts";
import { exportOf } from "../../src/play/history/export.ts";
import { readHistory, readPlayed } from "../../src/play/history/games.ts";
import { keepGame, type Kind } from "../../src/play/history/keep.ts";
import { isPure } from "../../src/play/history/trends.ts";
import { SavedGames } from "../../src/play/saved-games.ts";
import { isTry, type Session } from "../../src/play/session.ts";
import { restore, snapshot } from "../../src/play/snapshot.ts";
import { after, begin, digSafely, hitMine, STARTED, win } from "../play/past-games.ts";
import { storage } from "../play/storage.ts";

async function review(session: Session, kind?: Kind, date?: string) {
  storage();
  keepGame(session, kind, date);
  const [summary] = readHistory().games;
  const played = readPlayed(summary);
  assert.ok(played);
  return reviewOf(summary, played, { surface: () => Promise.resolve(session.surface) });
}

/** The game that "Try this position again" has left for the game's page. */
function tried({ deal, surface }: Session): Session {
  const saved = new SavedGames(deal.game.site).latest("practice");
  assert.ok(saved);
  return restore(deal.game.site, saved, surface);
}

test("looks, flags and idle clicks do not split a stall, and each shows what was certain", async () => {
  const session = begin();
  digSafely(session, 3000, 100);
  const stuck = { played: session.moves.length, certain: certainCells(session.referee.position()) };
  const mine = session.deal.mines[0];
  after(session, 2000, "look", 3);
  after(session, 2000, "flag", mine);
  after(session, 2000, "dig", mine);
  after(session, 2000, "chord", 40);
  digSafely(session, 1000, 200, 5000);
  const reviewed = await review(win(session, 50));
  const { moments, moves } = reviewed;
  assert.deepEqual(
    moments.map(({ kind, at, next }) => [kind, at, moves[next].ms - at]),
    [
      ["stall", 3100, 9000],
      ["stall", 12_300, 5000],
      ["stall", 0, 3000],
    ],
  );
  assert.equal(moments[0].played, stuck.played);
  const { marks, sentence } = lessonOf(reviewed, moments[0]);
  assert.deepEqual(marks.safe, stuck.certain?.safe);
  assert.match(sentence, /certainly safe\. .* the ringed cell is safe\.$/);
});

test("a loss leads with its fatal move, whose position can be played on only as practice", async () => {
  const session = begin();
  after(session, 400, "flag", session.deal.mines[0]);
  const [open, flagged] = [session.field.open.slice(), session.field.flagged.slice()];
  const reviewed = await review(hitMine(session));
  assert.deepEqual(
    reviewed.moments.map(({ kind }) => kind),
    ["fatal", "stall"],
  );
  const { field, marks } = lessonOf(reviewed, reviewed.moments[0]);
  assert.deepEqual(field.exploded, session.field.exploded);
  assert.ok(marks.safe?.length && marks.safe.every((cell) => !field.mine[cell]));

  assert.equal(
    tryAgain(reviewed, reviewed.moments[0]),
    `/quarry/?seed=past&size=seam&first=40&review=${reviewed.summary.id}`,
  );
  const again = tried(session);
  assert.deepEqual([again.field.open, again.field.flagged, again.over], [open, flagged, false]);
  assert.deepEqual([win(again).pure, again.counts, again.deal.run], [false, false, null]);
});

test("a try is reviewed from its own position on, and is neither pure nor shared as a time", async () => {
  const session = begin();
  digSafely(session, 9000, 8000);
  const original = await review(hitMine(session, 7000));
  tryAgain(original, original.moments[0]);
  const again = tried(session);
  digSafely(again, 7000 + 2000, 1000);
  const { summary, moments, moves } = await review(win(again, 50));
  assert.deepEqual(
    moments.slice(0, 2).map(({ at, next }) => [at, moves[next].ms - at]),
    [
      [24_000, 2000],
      [26_000, 1000],
    ],
  );
  assert.deepEqual([summary.triedFrom, isPure(summary)], [24_000, false]);
  assert.deepEqual(winMessage(again, {}), {
    text: "I finished a position of Quarry Minesweeper (Seam) as practice.\nPlay its board:",
    path: "/quarry/?seed=past&size=seam&first=40",
  });
});

test("the stored sample of tries is read as tries", () => {
  const { items } = storage();
  const file = new URL("../../../../tests/browser/storage-try.json", import.meta.url);
  for (const [key, value] of Object.entries(JSON.parse(readFileSync(file, "utf8")) as object)) {
    items.set(key, JSON.stringify(value));
  }
  assert.equal(new SavedGames("orb").latest("practice")?.triedFrom, 0);
  const [{ triedFrom, moves }] = exportOf(readHistory().games).games;
  assert.deepEqual([triedFrom, moves?.[1]], [1296, [1296, "dig", 18]]);
});

test("tries push no other practice game out of the list, and only two of them stay", async () => {
  const session = begin();
  digSafely(session, 100, 100, 100);
  const reviewed = await review(hitMine(session));
  const saves = new SavedGames("quarry");
  const practice = (seed: string) => ({ ...snapshot(begin(undefined, seed)), practice: true });
  saves.leave(practice("left"));
  saves.keep(practice("past"));
  for (const moment of reviewed.moments) tryAgain(reviewed, moment);
  assert.deepEqual(
    saves.left.map((saved) => (isTry(saved) ? "try" : saved.seed)),
    ["try", "try", "past", "left"],
  );
});

test("a daily's review goes on past a hit, which is a flag when the position is tried", async () => {
  const date = "2026-12-25";
  const session = new DailySession(await makeDaily(date), new Clock(STARTED));
  session.apply({ ms: 0, action: "dig", cell: session.deal.first });
  const [hit] = hitMine(session).field.exploded;
  after(session, 100, "flag", hit);
  digSafely(session, 100);
  const [open, flagged] = [session.field.open.slice(), session.field.flagged.slice()];
  digSafely(session, 9000);
  const reviewed = await review(win(session, 50), "daily", date);
  const { moments } = reviewed;
  assert.deepEqual(
    moments.map(({ kind }) => kind),
    ["stall", "stall", "stall", "guess"],
  );
  assert.deepEqual(lessonOf(reviewed, moments[3]).field.exploded, [hit]);

  tryAgain(reviewed, moments[0]);
  const again = tried(session);
  assert.deepEqual([again.field.open, again.field.flagged, again.over], [open, flagged, false]);
  assert.equal(winMessage(win(again), {}).path, `/daily/?date=${date}`);
});

test("a lucky guess is pointed out, and a game of one move has no moments", async () => {
  const session = begin();
  const { safe = [] } = certainCells(session.referee.position()) ?? {};
  const { open, mine } = session.field;
  const lucky = open.findIndex((isOpen, cell) => !isOpen && !mine[cell] && !safe.includes(cell));
  after(session, 700, "dig", lucky);
  const reviewed = await review(win(session));
  const guess = reviewed.moments[3];
  assert.deepEqual([guess.kind, guess.at], ["guess", 700]);
  assert.deepEqual(lessonOf(reviewed, guess).marks.guessed, [lucky]);
  assert.deepEqual((await review(begin())).moments, []);
});

test("only new boards count towards the trends, and dailies by themselves", () => {
  storage();
  for (const [hour, kind] of (["fresh", "practice", "race", "daily"] as const).entries()) {
    keepGame(hitMine(begin("pure-160-28", "a", STARTED + hour * 3600_000)), kind, "2026-12-25");
  }
  assert.deepEqual(
    selectionsOf(readHistory().games).map(({ key, listed, counted }) => [
      key,
      listed.length,
      counted.map(({ kind }) => kind),
    ]),
    [
      ["", 4, ["fresh"]],
      ["daily", 1, ["daily"]],
      ["pure-160-28", 3, ["fresh"]],
    ],
  );
  const [all] = selectionsOf(readHistory().games.filter(({ kind }) => kind !== "fresh"));
  assert.deepEqual([all.listed.length, all.counted.map(({ kind }) => kind)], [3, ["daily"]]);
});

test("a daily is named by its date only if it was played on another", () => {
  storage();
  keepGame(hitMine(begin("pure-160-28")), "daily", "2020-03-02");
  const [late] = readHistory().games;
  assert.equal(boardOf(late), `Daily of ${formatDate(new Date(2020, 2, 2).getTime())}`);
  assert.equal(boardOf({ ...late, date: localDate(new Date(late.endedAt)) }), "Daily · sphere");
});
