/** One leaderboard and nothing else, for another site's iframe. */

import { defineBoard, PARAMETERS } from "../../kit/board/element.ts";
import { colourIn, themeFor } from "./colours.ts";

const query = new URLSearchParams(location.search);
const { style } = document.documentElement;

style.font = "15px/1.35 system-ui, sans-serif";
style.backgroundColor = "Canvas";

// A frame's owner cannot style it, so the colours come in its address.
const COLOURS = { color: "color", background: "background-color", accent: "--orbview-accent" };
for (const [name, property] of Object.entries(COLOURS)) {
  const digits = colourIn(query, name);
  if (digits) style.setProperty(property, `#${digits}`);
}
style.colorScheme = themeFor(query) ?? "";

// Each frame would hold one of the six connections that a browser gives an HTTP/1.1 server.
const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
const crowded = parent.length > 3 && !/^h[23]/.test(arrival.nextHopProtocol);
defineBoard(new URL(location.href), crowded ? 0 : 1);

const board = document.createElement("orbview-board");
for (const [attribute, name] of Object.entries(PARAMETERS)) {
  const value = query.get(name);
  if (value !== null) board.setAttribute(attribute, value);
}
document.body.append(board);
