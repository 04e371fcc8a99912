import assert from "node:assert/strict";
import { test } from "node:test";
import { explainMiss, ownLeaderboard, readAsked } from "../../src/pages/boards/lookup.ts";
import { meantBy } from "../../src/pages/not-found/destinations.ts";
import { readView } from "../../src/panels/leaderboard/view.ts";

const asked = (query: string) => readAsked(new URLSearchParams(query));
const GAMES = [
  { site: "darts", game: "cricket", unit: "pts", higherIsBetter: true },
  { site: "darts", game: "501", unit: "throws", higherIsBetter: false },
];

test("our own leaderboards exist under each of their addresses, and under no near miss", () => {
  const found = (query: string) => ownLeaderboard(asked(query))?.game;
  assert.equal(found(""), "pure-320-62");
  assert.equal(found("site=quarry"), "pure-12x12-22");
  assert.equal(found("game=pure-160-28&unit=ms&higherIsBetter=false"), "pure-160-28");
  for (const query of ["site=Orb", "game=", "unit=s", "higherIsBetter=true", "higherIsBetter=0"]) {
    assert.equal(found(query), undefined, query);
  }
});

test("a miss says what is wrong, and offers the nearest leaderboard first", async (t) => {
  t.mock.method(globalThis, "fetch", (url: string) => {
    const site = new URLSearchParams(url.split("?")[1]).get("site") ?? "";
    const games = GAMES.filter((game) => game.site === site);
    const status = site.length > 32 ? 400 : 200;
    return Promise.resolve(Response.json({ games, sites: GAMES, cursor: null }, { status }));
  });
  for (const [query, why, game] of [
    ["site=orb&game=pure-320-63", /Orb has no game named “pure-320-63”/, "pure-320-62"],
    ["site=Orb&game=pure-160-28", /site named “Orb”/, "pure-160-28"],
    ["site=qaurry", /site named/, "pure-12x12-22"],
    ["site=nosuch", /site named “nosuch”/, "pure-320-62"],
    [`site=${"x".repeat(500)}`, /“x{64}…”/, "pure-320-62"],
    ["game=pure-9x9-10", /Orb has no game/, "pure-9x9-10"],
    ["game=Klein%20bottle", /no game/, "klein-pure-200-36"],
    ["game=tl", /no game/, "torus-pure-600-132"],
    ["site=quarry&game=expert", /no game/, "pure-30x16-99"],
    ["game=pure-160-28&unit=s", /Small sphere has no board that is scored in “s”/, "pure-160-28"],
    ["higherIsBetter=true", /where higher wins/, "pure-320-62"],
    ["site=darts&game=501&higherIsBetter=1", /“true” or “false”/, "501"],
    ["site=darts", /none of its games/, "cricket"],
    ["site=Darts%20&game=510", /site named/, "501"],
  ] as const) {
    const miss = await explainMiss(asked(query));
    assert.match(miss.why, why);
    assert.equal(miss.offers[0].game, game, query);
  }
});

test("an address's filters are read, and those that no control offers are ignored", () => {
  const view = (query: string) => readView(new URLSearchParams(query));
  assert.deepEqual(view("tab=x&period=month&sort=value&rows=-1&at=1e9&player=!"), {});
  assert.deepEqual(view("trust=claimed&at=51"), { tab: "all", trust: "claimed", rows: 100 });
  assert.deepEqual(view("trust=witnessed&rows=999999"), { tab: "witnessed", rows: 2000 });
});

test("a wrong path leads to the page that it comes nearest to", () => {
  const meant = (path: string, search = "") => meantBy(path, search)?.url;
  assert.equal(meant("/Leaderboard", "?site=quarry"), "/boards/?site=quarry");
  assert.equal(meant("/replays/", "?uri=x"), "/replay/?uri=x");
  assert.equal(meant("/profile/ann.example.com"), "/player/?actor=ann.example.com");
  assert.equal(meant("/@ann.example.com"), "/player/?actor=ann.example.com");
  assert.equal(meant("/players/"), "/player/");
  assert.equal(meant("/wp-admin/"), undefined);
});
