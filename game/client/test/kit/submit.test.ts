import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { SITES } from "../../src/engine/catalog.ts";
import { DAILY_SITE } from "../../src/engine/daily/calendar.ts";
import type * as Source from "../../src/kit/kit.ts";
import type * as Public from "../../src/kit/public.d.ts";
import { KitError } from "../../src/kit/submit/errors.ts";
import { recordFor } from "../../src/kit/submit/rules.ts";
import { keyOf } from "../../src/pages/submit/record-key.ts";
import { wayBack } from "../../src/pages/submit/request.ts";
import { applyRules, readAsk } from "../../src/pages/submit/terms.ts";
import { COLLECTION } from "../../src/verify/fields.ts";

// Bundled, since Node cannot import the board's stylesheet.
const { outputFiles } = buildSync({
  entryPoints: [fileURLToPath(new URL("../../src/kit/kit.ts", import.meta.url))],
  define: { "import.meta.url": '"https://scores.example.com/kit.js"' },
  loader: { ".css": "text" },
  bundle: true,
  format: "esm",
  write: false,
});
const bundled = `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`;
const kit = (await import(bundled)) as typeof Source;

const WHEN = "2026-12-01T10:00:00.000Z";
const SCORE = { site: "darts", game: "three", value: 60 };
const RECORD = { $type: COLLECTION, ...SCORE, createdAt: WHEN } as const;

test("the kit exports what its types declare, and no more", () => {
  const declared: typeof Public = kit;
  const exported: typeof kit = declared;
  const error: Public.KitError = new KitError("closed", "");
  assert.deepEqual(Object.keys(exported).sort(), ["identify", "resume", "submit"]);
  assert.equal(error.name, "KitError");
});

test("a score that breaks a rule is refused with the cause, before any window opens", async () => {
  const cases: [unknown, RegExp][] = [
    [undefined, /takes an object/],
    [{ value: 1 }, /`site` is missing/],
    [{ ...SCORE, site: "é".repeat(17) }, /`site` is over 32 bytes \(it has 34\)/],
    [{ ...SCORE, site: " " }, /`site` is empty/],
    [{ ...SCORE, game: 3 }, /`game` must be text/],
    [{ ...SCORE, unit: null }, /`unit` must be text/],
    [{ ...SCORE, game: "a\0" }, /`game` holds U\+0000/],
    [{ ...SCORE, detail: "x".repeat(101) }, /`detail` is over 100 characters/],
    [{ site: "darts" }, /`value` is missing/],
    [{ ...SCORE, value: "60" }, /not the text "60"/],
    [{ ...SCORE, value: 1.5 }, /whole number, not 1\.5/],
    [{ ...SCORE, value: NaN }, /whole number, not NaN/],
    [{ ...SCORE, value: 2 ** 53 }, /too large/],
    [{ ...SCORE, value: 60n }, /must be a number/],
    [{ ...SCORE, higherIsBetter: "no" }, /true or false/],
    [{ ...SCORE, score: 1 }, /no option "score"/],
    [{ ...SCORE, signatures: [] }, /must be whole/],
    [{ ...RECORD, $type: "app.bsky.feed.post" }, /`\$type` must be/],
    [{ ...RECORD, createdAt: "today" }, /`createdAt`/],
    [{ ...RECORD, legs: [{ aim: 0.5 }] }, /"legs\.0\.aim" must be a whole number/],
    [{ ...RECORD, bytes: new Uint8Array(1) }, /"bytes" must be plain JSON/],
    [{ ...RECORD, more: "x".repeat(16_000) }, /over 16000 bytes/],
  ];
  for (const [score, message] of cases) {
    await assert.rejects(kit.submit(score as Public.Score), { code: "invalid", message });
  }
});

test("neither the kit nor the page takes one of our own sites, however it is spelt", async () => {
  const refusal = { code: "invalid", message: /own games/ };
  for (const site of [...Object.keys(SITES), DAILY_SITE, "Orb", " orb", "o\u200brb", "ｏｒｂ"]) {
    await assert.rejects(kit.submit({ ...SCORE, site }), refusal);
    await assert.rejects(kit.identify({ site }), refusal);
    assert.throws(() => readAsk({ site: "darts", record: { ...RECORD, site } }), refusal);
  }
  assert.equal(recordFor({ ...SCORE, site: "orbit" }, WHEN).site, "orbit");
});

test("a manifest fills in an unsigned record, and refuses what the index would reject", () => {
  const game = { game: "three", min: 0, max: 180, unit: "darts", higherIsBetter: false };
  const apply = (changes: object) =>
    applyRules(readAsk({ record: { ...RECORD, ...changes } }), null, {
      manifest: { site: "darts" },
      game,
    }).record;
  assert.deepEqual(apply({}), { ...RECORD, higherIsBetter: false });
  assert.equal(apply({ value: 180 })?.value, 180);
  assert.deepEqual(apply({ signatures: [] }), { ...RECORD, signatures: [] });
  assert.throws(() => apply({ value: 181 }), /at most 180, not 181/);
  assert.throws(() => apply({ value: -1 }), /at least 0, not -1/);
  assert.throws(() => apply({ unit: "ms" }), /`unit` must be "darts", not "ms"/);
  assert.throws(() => apply({ higherIsBetter: true }), /`higherIsBetter` must be false/);
  assert.throws(
    () => apply({ signatures: [], higherIsBetter: true }),
    /`higherIsBetter` must be false/,
  );
});

test("a manifest's origins admit only those proved, and an opaque or unproved one only as null", () => {
  const from = (origin: string | null, origins: string[]) => () =>
    applyRules(readAsk({ record: RECORD }), origin, {
      manifest: { site: "darts", origins },
      game: null,
    });
  const listed = "https://darts.example.com";
  assert.doesNotThrow(from(listed, [listed]));
  assert.doesNotThrow(from("null", ["null"]));
  assert.doesNotThrow(from(null, ["null"]));
  for (const refused of [
    from(`${listed}.example.net`, [listed]),
    from("null", [listed]),
    from(null, [listed]),
    from(listed, []),
  ]) {
    assert.throws(refused, { code: "refused-origin" });
  }
});

test("the way back is a web page of the origin that asked", () => {
  const origin = "https://darts.example.com";
  const back = (address: unknown, from: string | null = origin) =>
    wayBack({ ask: { id: "", back: address }, origin: from })?.href;
  assert.equal(back(`${origin}/a?b=c#d`), `${origin}/a?b=c#d`);
  for (const address of ["https://other.example.com/", `blob:${origin}/1`, "/boards/", undefined]) {
    assert.equal(back(address), undefined);
  }
  for (const from of [null, "null"]) assert.equal(back("javascript:alert(1)", from), undefined);
});

test("a record's key follows from all of it, and sorts by its time", () => {
  const key = keyOf(RECORD);
  assert.match(key, /^[2-7a-z]{13}-[0-9a-f]{24}$/);
  assert.equal(keyOf({ ...RECORD }), key);
  assert.notEqual(keyOf({ ...RECORD, value: 61 }), key);
  assert.ok(keyOf({ ...RECORD, createdAt: "2026-12-01T10:00:00.001Z" }) > key);
});
