import assert from "node:assert/strict";
import { test } from "node:test";
import { parseActor } from "../../src/network/actor.ts";

test("a handle is accepted as people type and paste it", () => {
  for (const typed of [
    "alice.bsky.social",
    "  @Alice.Bsky.Social ",
    "@ alice. bsky. social",
    "\u202a@alice.bsky.social\u202c",
    "＠ａｌｉｃｅ.bsky.social",
    "alice.bsky.social.",
    "alice",
    "https://bsky.app/profile/alice.bsky.social",
    "bsky.app/profile/Alice.bsky.social/post/3k?ref=x",
    "https://alice.bsky.social/",
    "at://alice.bsky.social",
  ]) {
    assert.equal(parseActor(typed), "alice.bsky.social", typed);
  }
});

test("a DID is kept as it is", () => {
  assert.equal(parseActor("https://bsky.app/profile/did:plc:abc234"), "did:plc:abc234");
  assert.equal(parseActor(" did:web:localhost%3A8000 "), "did:web:localhost%3A8000");
});

test("what cannot be a handle is refused", () => {
  for (const typed of ["", "@", "alice@example.com", "a..b", "-a.com", "10.0.0.1", "<b>.com"]) {
    assert.equal(parseActor(typed), null, typed);
  }
});
