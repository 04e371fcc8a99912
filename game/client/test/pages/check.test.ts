// "Check it yourself", against a network that each test bends in its own way.
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import type { FullScore, SiteManifest } from "../../src/network/api.ts";
import { documentUrl, Unanswered } from "../../src/network/pds/published.ts";
import { examine, type Examiner } from "../../src/pages/replay/check/examine.ts";
import type { RecordVerdict } from "../../src/verify/verdict.ts";
import { verifyRecord } from "../../src/verify/verify.ts";
import { vectors } from "../engine/fixtures.ts";

interface Vector {
  record: string;
  did: string;
  keys: string[];
  stepLimit?: number;
  verdict: Pick<FullScore, "trust" | "reason" | "flags" | "mesh" | "bbbv">;
}

const VECTORS = vectors<Vector>("verdicts").filter(
  ({ did, stepLimit, verdict }) => did && !stepLimit && String(verdict.reason) !== "not-a-score",
);
const first = (trust: string) =>
  VECTORS.find(({ verdict }) => verdict.trust === trust && !verdict.flags.length) ??
  assert.fail(`no vector is ${trust}`);
const WITNESSED = first("witnessed");
const RECORD = JSON.parse(WITNESSED.record) as Record<string, unknown> & {
  replay: { moves: { $bytes: string } };
};
const SERVICES = {
  plcUrl: "https://plc.test",
  handleResolverUrl: "https://handles.test",
  allowHttp: false,
};

type Answer = () => Response;
const json =
  (body: unknown, status = 200) =>
  () =>
    Response.json(body, { status });
const documentOf = (id: string, serviceEndpoint: string) =>
  json({
    id,
    service: [{ id: "#atproto_pds", type: "AtprotoPersonalDataServer", serviceEndpoint }],
  });

interface Bends extends Partial<Pick<Examiner, "lists" | "hasWebCrypto" | "judge">> {
  vector?: Vector;
  lie?: Partial<FullScore>;
  actor?: string;
  plc?: Answer;
  handles?: Answer;
  pds?: Answer;
}

/** The result's kind and what differs, then the outcome of each step that was reached. */
async function check(t: TestContext, { vector = WITNESSED, lie, actor, ...bends }: Bends = {}) {
  const { did, keys, verdict } = vector;
  const record = JSON.parse(vector.record) as Record<string, unknown>;
  const hosts: Record<string, Answer> = {
    "plc.test": bends.plc ?? documentOf(did, "https://pds.test"),
    "handles.test": bends.handles ?? json({ did }),
    "pds.test": bends.pds ?? (() => new Response(`{"cid": "c", "value": ${vector.record}}`)),
  };
  const asked = t.mock.method(globalThis, "fetch", (url: string) =>
    Promise.resolve().then(hosts[new URL(url).host]),
  );
  const uri = `at://${did}/com.minomobi.lab.score/k`;
  const absent = { game: "", unit: "", higherIsBetter: true, detail: null };
  const score = { ...absent, ...record, ...verdict, did, uri, handle: "a.test", cid: "c", record };
  const steps: string[] = [];
  const { kind, differences } = await examine(uri.replace(did, actor ?? did), {
    services: SERVICES,
    shown: () => ({ ...score, ...lie }) as FullScore,
    lists: Promise.resolve({ host: "ours.test", own: keys, foreign: [] }),
    manifest: (site) => Promise.resolve({ site, manifest: null } as SiteManifest),
    hasWebCrypto: true,
    judge: (order) => verifyRecord(order.record, order.did, new Set(order.keys)),
    report: (_, [outcome]) => steps.push(outcome),
    ...bends,
  });
  asked.mock.restore();
  return [[kind, ...differences.map(({ what }) => what)].join(" "), steps.join(" ")];
}

test("an honest server is agreed with, whatever its verdict", async (t) => {
  const kinds = new Map(VECTORS.map((one) => [JSON.stringify({ ...one.verdict, bbbv: 0 }), one]));
  assert.ok(kinds.size > 20);
  for (const vector of kinds.values()) {
    // The vectors' own test has shown that this is the verdict which the page would reach.
    const judge = () => Promise.resolve(vector.verdict as RecordVerdict);
    assert.equal((await check(t, { vector, judge }))[0], "agrees", vector.record);
  }
  assert.deepEqual(await check(t), ["agrees", "passed passed passed passed passed"]);
  const typed = await check(t, { vector: first("checked") });
  assert.deepEqual(typed, ["agrees", "passed passed passed absent absent"]);
});

test("each lie of the server's is named", async (t) => {
  const other = "did:plc:bbbbbbbbbbbbbbbbbbbbbbbb";
  const replay = { version: 1, moves: { $bytes: "AAAA" } };
  const noKeys = Promise.resolve({ host: "ours.test", own: [], foreign: [] });
  const cases: [Bends, string][] = [
    [{ lie: { value: 1234 } }, "Score"],
    [{ lie: { record: { ...RECORD, value: 1234 } } }, "Score"],
    [{ lie: { game: "pure-1000-250", createdAt: "2001-01-01T00:00:00Z" } }, "Game Date"],
    [{ lie: { detail: "seed=other first=0" } }, "Detail"],
    [{ lie: { record: { ...RECORD, replay } } }, "Replay"],
    [{ lie: { record: { ...RECORD, signatures: undefined } } }, "Signature"],
    [{ lie: { cid: "older" } }, "Version of the record"],
    [{ lie: { mesh: "other", bbbv: 999 } }, "Mesh 3BV"],
    [{ lie: { flags: ["click-rate"] } }, "Flags"],
    [{ lie: { did: other } }, "Player"],
    [{ lie: { uri: "at://elsewhere" } }, "Address"],
    [{ handles: json({ did: other }) }, "Owner of @a.test"],
    [{ plc: json({ message: "DID not registered" }, 404) }, "Player"],
    [{ pds: json({ error: "RecordNotFound" }, 400) }, "Record"],
    [{ lists: noKeys }, "Verdict"],
    [{ lie: { trust: "claimed", reason: "known-board" } }, "Verdict"],
    [{ vector: first("replayed"), lie: { trust: "witnessed" } }, "Verdict"],
    [{ vector: first("replayed"), lie: { trust: "witnessed", reason: "pending" } }, "Verdict"],
    [{ vector: first("rejected"), lie: { trust: "checked", reason: null } }, "Verdict"],
    [{ hasWebCrypto: false, lie: { trust: "rejected", reason: "guessed" } }, "Verdict"],
    [{ lie: { did: other }, pds: json({}, 503) }, "Player"],
  ];
  for (const [bends, what] of cases) assert.equal((await check(t, bends))[0], `differs ${what}`);
});

test("what one record cannot show, or a server spells oddly, is no difference", async (t) => {
  const unjudged = { trust: "claimed", mesh: null, bbbv: null } as const;
  const bytes = Buffer.from(RECORD.replay.moves.$bytes, "base64");
  const spellings = [bytes, [...bytes], Uint8Array.from(bytes), bytes.toString("base64url")];
  const cases: [Bends, string][] = [
    [{ lie: { ...unjudged, reason: "pending" } }, "alone"],
    [{ lie: { ...unjudged, reason: "verifier-error" } }, "alone"],
    [{ vector: first("replayed"), lie: { trust: "claimed", reason: "known-board" } }, "alone"],
    [{ lists: Promise.resolve({ host: "h", own: [], foreign: WITNESSED.keys }) }, "agrees"],
    [{ lists: Promise.resolve(null) }, "agrees"],
    [{ handles: json({}, 502) }, "agrees"],
    [{ actor: "A.test" }, "agrees"],
    [{ vector: first("replayed"), hasWebCrypto: false }, "agrees"],
    ...[...spellings, { "/": { bytes: bytes.toString("base64") } }].map(
      (moves): [Bends, string] => [
        { pds: json({ cid: "c", value: { ...RECORD, replay: { version: 1, moves } } }) },
        "agrees",
      ],
    ),
  ];
  for (const [bends, kind] of cases) assert.equal((await check(t, bends))[0], kind);
});

test("a service that fails leaves the check unfinished at its step", async (t) => {
  const { did } = WITNESSED;
  const cutOff = () => assert.fail("cut off");
  const webPage = () => new Response("<html>", { status: 404 });
  const endless = () =>
    new Response(new ReadableStream({ pull: (out) => out.enqueue(new Uint8Array(65_536)) }));
  const faults = [cutOff, webPage, endless, json({}, 500), json({}, 429), json([]), json({})];
  const documents = [
    documentOf(did, "http://pds.test"),
    documentOf("did:plc:x", "https://pds.test"),
  ];
  for (const plc of [...faults, ...documents, documentOf(did, "no address")]) {
    assert.deepEqual(await check(t, { plc }), ["unfinished", "unknown"]);
  }
  for (const pds of [...faults, json({ error: "RepoDeactivated" }, 400)]) {
    assert.deepEqual(await check(t, { pds }), ["unfinished", "passed unknown"]);
  }
  const judge = () => Promise.reject(new Unanswered("No code."));
  assert.deepEqual(await check(t, { judge }), ["unfinished", "passed passed unknown"]);
  const plainHttp = await check(t, { hasWebCrypto: false });
  assert.deepEqual(plainHttp, ["unfinished", "passed passed passed passed unknown"]);
});

test("a did:web is looked up at its own host, and only over HTTPS", () => {
  const found = documentUrl("did:web:player.example.com", SERVICES);
  assert.equal(found, "https://player.example.com/.well-known/did.json");
  for (const did of [
    "did:web:localhost%3A80",
    "did:web:a.test:path",
    "did:web:10.0.0.1",
    "did:x:y",
  ]) {
    assert.throws(() => documentUrl(did, SERVICES), Unanswered);
  }
});
