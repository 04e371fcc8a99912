import assert from "node:assert/strict";
import { test } from "node:test";
import { makeDaily } from "../../src/engine/daily/board.ts";
import { certainCells } from "../../src/engine/solver/certain.ts";
import { dailyKey } from "../../src/network/daily/first-result.ts";
import { readAsked } from "../../src/pages/daily/address.ts";
import { courseOf, resultOf, shareMessage } from "../../src/pages/daily/result.ts";
import { barsOf, describeSpread } from "../../src/pages/daily/spread.ts";
import { addDays, localDate, msUntilTomorrow } from "../../src/play/daily/dates.ts";
import { daySlot, isAtStake } from "../../src/play/daily/days.ts";
import { currentStreak, longestStreak } from "../../src/play/daily/streak.ts";
import { DailyTable } from "../../src/play/daily/table.ts";
import type { DailySpread, Row } from "../../src/network/api.ts";
import { storage } from "./storage.ts";

const HOUR = 3_600_000;
const MONDAY = "2026-06-01";
const daily = await makeDaily(MONDAY);

function finish(table: DailyTable): void {
  while (table.session?.over === false) {
    table.play("dig", certainCells(table.session.referee.position())?.safe[0] ?? assert.fail());
  }
}

/** Runs a test in an empty browser, whose clock shows `now` until it is moved. */
function inBrowser(name: string, now: string, body: (wait: (ms: number) => void) => void) {
  test(name, (t) => {
    let time = Date.parse(now);
    t.mock.method(Date, "now", () => time);
    t.mock.method(performance, "now", () => time);
    storage();
    body((ms) => (time += ms));
  });
}

test("the date is the player's own, and a day may have 23 or 25 hours", (t) => {
  const { TZ } = process.env;
  t.after(() => (TZ === undefined ? delete process.env.TZ : (process.env.TZ = TZ)));
  for (const [zone, moment, date, hoursLeft] of [
    ["Pacific/Kiritimati", "2026-12-31T10:00Z", "2027-01-01", 24],
    ["Pacific/Pago_Pago", "2027-01-01T10:00Z", "2026-12-31", 1],
    ["Asia/Kathmandu", "2026-06-01T18:00Z", "2026-06-01", 0.25],
    ["America/New_York", "2026-03-08T05:00Z", "2026-03-08", 23],
    ["America/New_York", "2026-11-01T04:00Z", "2026-11-01", 25],
    // Its clocks go forward at midnight, so that the next day has no 00:00.
    ["America/Havana", "2026-03-08T04:00Z", "2026-03-07", 1],
  ] as const) {
    process.env.TZ = zone;
    const now = new Date(moment);
    assert.deepEqual([localDate(now), msUntilTomorrow(now) / HOUR], [date, hoursLeft], zone);
    assert.equal(localDate(new Date(now.getTime() + hoursLeft * HOUR)), addDays(date, 1), zone);
  }
});

test("a streak lasts through today, and through a flight to the west", () => {
  const days = new Set(["2028-02-28", "2028-02-29", "2028-03-01", "2027-12-31", "2028-01-01"]);
  const on = (today: string) => currentStreak(days, today);
  assert.deepEqual(["2028-02-29", "2028-03-01", "2028-03-02", "2028-03-03"].map(on), [3, 3, 3, 0]);
  assert.deepEqual([longestStreak(days), longestStreak(new Set())], [3, 0]);
});

inBrowser(
  "two tabs are one game, and only its first finish is kept",
  "2026-06-01T12:00Z",
  (wait) => {
    const [one, other] = [new DailyTable(daily), new DailyTable(daily)];
    const atStake = () => [MONDAY, "2026-06-02"].map((today) => isAtStake(MONDAY, today));
    assert.deepEqual(atStake(), [true, false]);
    assert.ok(one.start(MONDAY));
    wait(4000);
    assert.equal(other.start(MONDAY), null);
    other.play("dig", daily.mines[0]);
    assert.ok(one.catchUp());
    assert.equal(one.first?.value, 19_000);
    assert.deepEqual(atStake(), [true, true]);

    wait(6000);
    finish(one);
    const kept = daySlot(MONDAY).read();
    assert.deepEqual([kept?.finish, kept?.onTheDay], [{ value: 25_000, guesses: 1 }, true]);
    assert.deepEqual(atStake(), [false, false]);
    one.practise();
    finish(one);
    assert.deepEqual(daySlot(MONDAY).read(), kept);
    assert.deepEqual(new DailyTable(daily).record, one.record);
    assert.deepEqual([one.record?.value, one.record?.detail], [25_000, "guesses=1"]);
    assert.equal(courseOf(one.first), "🟦⬜⬜⬜💥⬜⬜⬜⬜🟦");
  },
);

for (const [name, today, hours, detail] of [
  ["a game that runs over midnight keeps its streak", MONDAY, 1, "guesses=0"],
  ["a game that is finished days later does not", MONDAY, 48, "guesses=0 late=1"],
  ["nor does one that is begun the morning after", "2026-06-02", 1, "guesses=0 late=1"],
] as const) {
  inBrowser(name, "2026-06-01T23:30Z", (wait) => {
    const table = new DailyTable(daily);
    table.start(today);
    wait(hours * HOUR);
    finish(table);
    assert.equal(table.record?.detail, detail);
    assert.equal(daySlot(MONDAY).read()?.onTheDay, !detail.includes("late"));
  });
}

inBrowser("damaged moves are ignored, and cost no result", "2026-06-01T12:00Z", () => {
  for (const replay of ["!", "gA", "AP//Aw", ""]) {
    const day = { startedAt: 1, replay, onTheDay: true };
    daySlot(MONDAY).write({ ...day, finish: { value: 5000, guesses: 0 } });
    assert.equal(new DailyTable(daily).start(MONDAY), null);
    daySlot(MONDAY).write(day);
    assert.ok(new DailyTable(daily).start(MONDAY));
  }
});

inBrowser("an address opens a day, or says why not", "2026-06-01T23:50Z", (wait) => {
  const open = (query: string, today = "2026-06-02") =>
    readAsked(new URLSearchParams(query), today);
  const today = { date: "2026-06-02", followsToday: true };
  assert.deepEqual(open("shared=2026-06-02"), today);
  assert.deepEqual(open("shared=soon"), today);
  assert.deepEqual(open("shared=2026-06-03"), { ...today, shared: "2026-06-03" });
  assert.deepEqual(open("date=2026-06-01"), { date: MONDAY, followsToday: false });
  assert.deepEqual(open("date=2026-06-03"), { future: "2026-06-03" });
  assert.deepEqual(open("date=2019-12-31"), { ancient: "2019-12-31" });
  assert.deepEqual(open("date=2026-02-30"), { malformed: "2026-02-30" });

  new DailyTable(daily).start(MONDAY);
  assert.deepEqual(open("date=2026-06-01", "2026-05-31"), { date: MONDAY, followsToday: false });
  wait(HOUR / 2);
  assert.deepEqual(open(""), { date: MONDAY, followsToday: true });
  wait(HOUR);
  assert.deepEqual(open(""), today);
});

test("a date's record key is a TID of its own, and never changes", () => {
  const keys = ["2020-01-01", MONDAY, "2026-06-02"].map(dailyKey);
  for (const key of keys) assert.match(key, /^[2-7a-j][2-7a-z]{12}$/);
  assert.equal(new Set(keys).size, keys.length);
  assert.equal(dailyKey(MONDAY), "3mn6rk4nsm4ur");
});

test("the result that was posted first is the one that is shown and shared", () => {
  const day = { startedAt: 1, replay: "", onTheDay: true, finish: { value: 83_410, guesses: 2 } };
  const row = { value: 99_000, trust: "replayed", detail: "guesses=0 late=1" } as Row;
  const [own, earlier] = [resultOf(day, null), resultOf(day, row)];
  assert.ok(own && earlier);
  assert.deepEqual(shareMessage(MONDAY, own, 3), {
    text: "Orb Daily, 1 Jun 2026, sphere: 1:23.41, 2 guesses (+30\u00a0s)\n🔥 3-day streak",
    path: "/daily/?shared=2026-06-01",
    note: undefined,
  });
  const { text, path } = shareMessage(MONDAY, earlier, 3);
  assert.equal(text, "Orb Daily, 1 Jun 2026, sphere: 1:39.00, pure, played later");
  assert.deepEqual([path, earlier.displaced], ["/daily/?date=2026-06-01", 83_410]);
  assert.equal(resultOf(undefined, { ...row, trust: "claimed" })?.guesses, null);
});

test("the spread says no more than is known", () => {
  const say = (players: number, slower: number | null, you: object | null = null) =>
    describeSpread({ players, slower, you } as DailySpread);
  assert.equal(say(0, null), "No results posted yet.");
  assert.equal(say(1, 0, {}), "No one else has posted a result yet.");
  assert.equal(say(4, 0), "4 other results so far, and none slower.");
  assert.equal(say(5, 3, {}), "Faster than 3 of 4 other results.");
  assert.equal(say(300, 299), "Faster than 99% of 300 other results.");
  assert.equal(say(300, 1), "Faster than 1 of 300 other results.");

  const bins = [10, 20].map((from) => ({ from, to: from + 10, players: 1 }));
  const own = (value?: number) => barsOf(bins, value).map((bar) => Number(bar.own));
  assert.deepEqual([5, 10, 20, 30, undefined].map(own).map(String), [
    "1,0,0",
    "1,0",
    "0,1",
    "0,0,1",
    "0,0",
  ]);
});
