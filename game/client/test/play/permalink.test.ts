import assert from "node:assert/strict";
import { test } from "node:test";
import { GAMES } from "../../src/engine/catalog.ts";
import {
  freshSeed,
  ignoredParameters,
  linkedGame,
  permalink,
  practiceAddress,
  readPermalink,
} from "../../src/play/permalink.ts";

const read = (query: string) => readPermalink("orb", new URLSearchParams(query));

test("any text survives as a seed, in every game", () => {
  for (const game of GAMES) {
    for (const seed of ["kor-lith-26", " a b&c=d#e+f% ", "<b>ü🙂</b>"]) {
      const link = { game, seed, first: 7, mesh: game.meshes[0] } as const;
      const { searchParams } = new URL(permalink(link), "http://127.0.0.1");
      assert.deepEqual(readPermalink(game.site, searchParams), link);
    }
  }
});

test("a race's address keeps its ghost, which the link to its board leaves out", () => {
  const board = "seed=a&size=s&first=7";
  const link = read(`by=a.com&${board}&utm=x&ghost=1.0`);
  assert.ok(link);
  assert.equal(practiceAddress(link), `/?${board}&by=a.com&ghost=1.0`);
  assert.equal(permalink(link), `/?${board}`);
  assert.equal(read("seed=a&ghost=1.0")?.race, undefined);
});

test("the original's links name the same games", () => {
  assert.equal(read("seed=a&size=x&hard=1")?.game.id, "hard-1000-250-350");
  assert.equal(read("seed=a&size=s")?.game.id, "pure-160-28");
  assert.equal(read("seed=a")?.game.id, "pure-320-62");
});

test("a size or first cell that does not exist is ignored", () => {
  assert.equal(read("seed=a&size=vast")?.game.size, "m");
  for (const first of ["160", "-1", "1.5", "x", ""]) {
    assert.equal(read(`seed=a&size=s&first=${first}`)?.first, undefined);
  }
  assert.equal(linkedGame("quarry", new URLSearchParams("size=deep&hard=1"))?.label, "Deep");
});

test("each surface's size codes name its games", () => {
  const ids = {
    ts: "torus-pure-160-28",
    "TL&hard=1": "torus-hard-600-132-500",
    ks: "klein-pure-200-36",
    "pm&hard=1": "proj-hard-320-62-600",
    hm: "genus2-pure-320-62",
  };
  for (const [size, id] of Object.entries(ids))
    assert.equal(read(`seed=a&size=${size}`)?.game.id, id);
});

test("what a link gets wrong can be named", () => {
  const ignored = (text: string) => {
    const query = new URLSearchParams(text);
    return ignoredParameters(linkedGame("orb", query) ?? GAMES[0], query);
  };
  for (const sound of ["", "size=TM&hard=0", "seed=a&size=&first=0&mesh=plain&hard=1&utm=x"]) {
    assert.deepEqual(ignored(sound), [], sound);
  }
  assert.deepEqual(ignored("seed=a&size=kl"), ["size=kl"]);
  assert.deepEqual(ignored("seed=a&size=ps&first=160&mesh=odd"), ["first=160", "mesh=odd"]);
  assert.deepEqual(ignored("size=ts&hard=yes&first=3"), ["hard=yes", "first=3"]);
});

test("a size with no seed chooses a game but is no permalink", () => {
  assert.equal(read("seed=&size=l"), undefined);
  assert.equal(linkedGame("orb", new URLSearchParams("size=l"))?.cells, 600);
});

test("fresh seeds fit a record's detail and use five bits a letter", () => {
  const seeds = Array.from({ length: 1000 }, freshSeed);
  assert.equal(new Set(seeds).size, 1000);
  for (const seed of seeds) assert.match(seed, /^\w{4}(-\w{4}){3}$/);
  assert.equal(new Set(seeds.join("").replaceAll("-", "")).size, 32);
});
