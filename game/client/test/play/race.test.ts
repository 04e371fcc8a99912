import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { makeBoard } from "../../src/engine/board.ts";
import { certainCells } from "../../src/engine/solver/certain.ts";
import { makeSurface } from "../../src/engine/surface.ts";
import type { FullScore } from "../../src/network/api.ts";
import { recordOf } from "../../src/network/record.ts";
import { winMessage } from "../../src/pages/game/ending/message.ts";
import { scoreMessage } from "../../src/pages/replay/actions.ts";
import { composeUrl } from "../../src/panels/share/message.ts";
import { gameOrDefault, permalink } from "../../src/play/permalink.ts";
import { ghostOf, leadOver, readGhost, writeGhost } from "../../src/play/race/ghost.ts";
import { scoreRaceUrl } from "../../src/play/race/links.ts";
import { curveOn, findRival } from "../../src/play/race/rival.ts";
import { type Deal, Session } from "../../src/play/session.ts";

const URI = "at://did:plc:aaaaaaaaaaaaaaaaaaaaaaaa/com.minomobi.lab.score/3mbcvl2222222";
const GHOST = "61000.000123456789abcdefghij";

/** A pure clear, with a dig every 700 ms. */
function clear(changes: Partial<Deal> = {}): Session {
  const game = gameOrDefault("orb", "s", false);
  const [seed, first, mesh] = ["0123456789abcdef0123456789abcdef", 3, changes.mesh ?? "even"];
  const surface = makeSurface(game, seed, mesh);
  const board = { ...makeBoard(game, surface, seed, first), game, seed, first, mesh };
  const session = new Session({ ...board, run: "secret", practice: false, ...changes }, surface);
  for (let cell = first; !session.over;) {
    session.apply({ ms: 700 * session.moves.length, action: "dig", cell });
    cell = certainCells(session.referee.position())?.safe[0] ?? -1;
  }
  return session;
}

const won = clear();
const find = (path: string) => findRival("orb", new URLSearchParams(path.split("?")[1]));

function answerWith(t: TestContext, changes: object, status = 200, session = won): void {
  const record = recordOf(session.clear);
  const score = { ...record, record, uri: URI, trust: "replayed", mesh: null, ...changes };
  t.mock.method(globalThis, "fetch", () => Promise.resolve(Response.json(score, { status })));
}

test("progress is 0 after the first dig, rises with each one, and is 1 only at the win", () => {
  const { curve } = ghostOf(won);
  const shares = won.moves.map(({ ms }) => curve(ms));
  assert.deepEqual([shares[0], shares.at(-1)], [0, 1]);
  assert.ok(shares.every((share, i) => i === 0 || share > shares[i - 1]));
  assert.equal(curve(won.ms - 1), shares.at(-2));
});

test("a ghost comes back from a link with its time, its helps and nearly its progress", () => {
  const ghost = { ...ghostOf(won), guesses: 2, hinted: true, practice: true };
  const read = readGhost(writeGhost(ghost));
  assert.ok(read);
  assert.deepEqual({ ...read, curve: null }, { ...ghost, curve: null });
  for (let step = 0; step <= 21; step++) {
    const ms = (won.ms * step) / 21;
    assert.ok(Math.abs(read.curve(ms) - ghost.curve(ms)) < 1 / 35);
  }
  assert.ok(read.curve(won.ms - 1) < 1);
  assert.equal(readGhost(writeGhost({ ...ghost, ms: 0, guesses: 99 }))?.guesses, 35);
});

test("a link that has been shared keeps its meaning", () => {
  const ghost = readGhost("21000.130123456789abcdefghij");
  assert.deepEqual([ghost?.guesses, ghost?.hinted, ghost?.practice], [1, true, true]);
  assert.equal(ghost?.curve(19_000), 0.5);
});

test("a ghost that is cut anywhere, runs backwards or takes over a day is not read", () => {
  assert.ok(readGhost(GHOST));
  const cut = Array.from(GHOST, (_, length) => GHOST.slice(0, length));
  const wrong = [`${GHOST}0`, `-${GHOST}`, GHOST.replace("ij", "ji"), GHOST.replace(".00", ".04")];
  for (const text of [...cut, ...wrong, GHOST.replace("61000", "86400001")]) {
    assert.equal(readGhost(text), undefined, text);
  }
});

test("times that read the same are a tie, and a margin is that of the times shown", () => {
  assert.deepEqual(
    [leadOver(9_019, 9_010), leadOver(9_020, 9_019), leadOver(0, 1000)],
    [0, 10, -1000],
  );
});

test("only a handle is taken from a link as a name", async () => {
  const names = { "Ada.Example.com": "ada.example.com", "<b>x</b>.com": null, ada: null };
  for (const [by, handle] of Object.entries({ ...names, "did:web:a.com": null, "a b.com": null })) {
    const { rival } = await find(`${permalink(won.deal)}&by=${by}&ghost=${GHOST}`);
    assert.equal(rival && "claim" in rival && rival.handle, handle);
  }
});

test("a link with no first cell, or with no ghost after its name, has no rival", async () => {
  assert.match(
    (await find(`/?seed=a&ghost=${GHOST}`)).why ?? "",
    /does not name the ghost's board/,
  );
  assert.match((await find("/?seed=a&first=0&by=ada.exam")).why ?? "", /cannot be read/);
});

test("a posted ghost runs at its replay's pace, on either mesh", async (t) => {
  for (const session of [won, clear({ mesh: "plain" })]) {
    answerWith(t, { mesh: session.deal.mesh }, 200, session);
    const { rival } = await find(scoreRaceUrl(session.deal, URI));
    assert.ok(rival);
    assert.equal(curveOn(session, rival)?.(3500), ghostOf(session).curve(3500));
  }
});

test("a score whose moves do not clear the board in its time gives only that time", async (t) => {
  const damaged = { replay: { version: 1, moves: { $bytes: "gA" } } };
  for (const changes of [{ record: {} }, { record: damaged }, { value: won.ms + 1 }]) {
    answerWith(t, changes);
    const { rival } = await find(scoreRaceUrl(won.deal, URI));
    assert.ok(rival);
    assert.equal(curveOn(won, rival), undefined);
  }
});

test("a score is raced only on its own board", async (t) => {
  answerWith(t, {});
  const game = gameOrDefault("orb", "s", true);
  for (const other of [{ seed: "other" }, { first: 4 }, { mesh: "plain" }, { game }]) {
    const search = await find(scoreRaceUrl({ ...won.deal, ...other }, URI));
    assert.deepEqual(search, { why: "The ghost's score was not made on this link's board." });
  }
});

test("a score is asked for again only if the answer may change", async (t) => {
  const cases = [
    [404, {}, /deleted or hidden/, true],
    [503, {}, /could not be fetched/, true],
    [400, {}, /cannot be read/, false],
    [200, { trust: "rejected" }, /was rejected/, false],
    [200, { reason: "pending" }, /^$/, true],
  ] as const;
  for (const [status, changes, words, again] of cases) {
    answerWith(t, changes, status);
    const { why = "", unsettled = false } = await find(scoreRaceUrl(won.deal, URI));
    assert.match(why, words);
    assert.equal(unsettled, again);
  }
});

test("a shared win owns up to its helps, and its link has the board but never the run", () => {
  const pure = winMessage(won, { handle: "ada.example.com" });
  assert.match(
    pure.text,
    /^I cleared Orb Minesweeper \(Small sphere\) in [\d.]+ s, with no guess and no hint\./,
  );
  assert.equal(
    pure.path,
    `${permalink(won.deal)}&by=ada.example.com&ghost=${writeGhost(ghostOf(won))}`,
  );
  assert.doesNotMatch(JSON.stringify(pure), /secret/);

  const helped = Object.assign(clear({ practice: true }), { hinted: true });
  helped.referee.guesses = 2;
  assert.match(winMessage(helped, {}).text, /s as practice, with 2 guesses and a hint\./);
});

test("a posted win is shared by its score, at the time that was posted, and fits a post", () => {
  const { text, path } = winMessage(won, { posted: { uri: URI, ms: 83_419 }, handle: "a.com" });
  assert.match(text, / in 1:23\.41, /);
  assert.equal(path, `${permalink(won.deal)}&race=${URI}`);
  const link = `https://orb.example.com${path}`;
  assert.equal(new URL(composeUrl(text, link)).searchParams.get("text"), `${text}\n${link}`);
});

test("a post of over 300 graphemes loses whole lines from its end, and never its link", () => {
  const post = (text: string) => new URL(composeUrl(text, "link&#")).searchParams.get("text");
  const flags = "🇳🇴".repeat(291);
  assert.equal(post(`${flags}\na`), `${flags}\na\nlink&#`);
  assert.equal(post(`${flags}\nab`), `${flags}\nlink&#`);
  assert.equal(post("a".repeat(300)), "link&#");
  assert.equal(post("\ud800"), "\ufffd\nlink&#");
});

test("a score is shared with its level, and a daily's by a link that is not its replay", () => {
  const score = { uri: URI, value: 45_000, unit: "ms", handle: "a.com", trust: "checked" };
  const shared = (site: string, game: string) =>
    scoreMessage({ ...score, site, game } as FullScore);
  assert.deepEqual(shared("darts", "one\ntwo"), {
    text: "45.00 s by @a.com on darts · one two. Level: unproven.",
    path: `/replay/?uri=${URI}`,
  });
  assert.equal(shared("orb-daily", "2026-12-25").path, "/daily/?shared=2026-12-25");
});
