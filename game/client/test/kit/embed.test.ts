import assert from "node:assert/strict";
import { test } from "node:test";
import { themeFor } from "../../src/pages/embed/colours.ts";

test("a frame that is given one colour takes the theme in which it can be read", () => {
  const themes = {
    "": undefined,
    "background=102030": "dark",
    "background=%23ffd": "light",
    "background=0000": undefined,
    "background=navy": undefined,
    "color=fff": "dark",
    "color=123": "light",
    "background=000&theme=light": "light",
  };
  for (const [query, theme] of Object.entries(themes)) {
    assert.equal(themeFor(new URLSearchParams(query)), theme, query);
  }
});
