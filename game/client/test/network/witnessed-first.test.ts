import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import type { LeaderboardPage } from "../../src/network/api.ts";
import { StandingsLoader } from "../../src/network/standings.ts";
import { witnessedFirst } from "../../src/network/witnessed-first.ts";

const rowsOf = (trust: string, count: number, name = trust[0]) =>
  Array.from({ length: count }, (_, index) => ({ did: `${name}${index}`, trust }));

type Rows = ReturnType<typeof rowsOf>;

/** The `trust` of each request of the latest load. */
let asked: string[] = [];

/** Loads so many rows from a server with these two rankings. */
function load(t: TestContext, rankings: Record<string, Rows>, rows: number, actor?: string) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  asked = [];
  t.mock.method(globalThis, "fetch", (url: string) => {
    const query = new URLSearchParams(url.split("?")[1]);
    const trust = query.get("trust") ?? "";
    asked.push(trust);
    const [all, from] = [rankings[trust], Number(query.get("cursor"))];
    const to = from + Number(query.get("limit"));
    const lower = rankings[query.get("actorTrust") ?? trust];
    const you = [...all, ...lower].find(({ did }) => did === query.get("actor"));
    const cursor = to < all.length ? String(to) : null;
    const page = { trust, players: all.length, rows: all.slice(from, to), cursor, you };
    return Promise.resolve(Response.json(page));
  });
  return new Promise<LeaderboardPage | null>((resolve) => {
    const query = { game: "g", trust: "checked", actor } as const;
    new StandingsLoader(query, ({ leaderboard }) => resolve(leaderboard), rows, witnessedFirst);
  });
}

test("the others follow a few witnessed players, each once, page after page", async (t) => {
  const [witnessed, typed] = [rowsOf("witnessed", 3), rowsOf("checked", 120)];
  const fasterUnwitnessed = { did: "w0", trust: "replayed" };
  const justWitnessed = rowsOf("witnessed", 2, "new");
  const checked = [fasterUnwitnessed, justWitnessed[0], ...typed, justWitnessed[1], witnessed[1]];
  const page = await load(t, { witnessed, checked }, 200, "w0");
  assert.deepEqual(page?.rows, [...witnessed, ...typed]);
  assert.deepEqual(page.you, witnessed[0]);
});

test("many witnessed players stand alone, but for the viewer's own row", async (t) => {
  const [witnessed, typed] = [rowsOf("witnessed", 70), rowsOf("checked", 5)];
  const page = await load(t, { witnessed, checked: [...typed, ...witnessed] }, 100, "c3");
  assert.deepEqual(page?.rows, witnessed);
  assert.deepEqual([page.you, page.players], [typed[3], 70]);
});

test("a viewer with no witnessed row is answered by one request", async (t) => {
  const [witnessed, typed] = [rowsOf("witnessed", 10), rowsOf("checked", 1)];
  const page = await load(t, { witnessed, checked: [...typed, ...witnessed] }, 50, "c0");
  assert.deepEqual([page?.you, asked], [typed[0], ["witnessed"]]);
});
