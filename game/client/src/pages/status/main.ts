/** How the indexer is doing, from `/api/status`. */

import { openPage } from "../../shell/page.ts";
import { getStatus, messageOf } from "../../network/api.ts";
import { el, fill, setText } from "../../shell/dom.ts";
import { type Check, checks, overall } from "./checks.ts";
import "./status.css";

const POLL_MS = 3000;

const headline = el("h1", { "aria-live": "polite" }, "Loading…");
const detail = el("p", { class: "muted" });
const list = el("ul", { class: "checks" });
const link = (href: string, text: string) => el("a", { href }, text);

openPage().append(
  el(
    "div",
    { class: "column status-page" },
    el("header", {}, headline, detail),
    list,
    el(
      "footer",
      {},
      link("/api/status", "As JSON"),
      link("/metrics", "Metrics"),
      link("/openapi.json", "API description"),
      link("/api/witness", "Witness keys"),
    ),
  ),
);

function card({ title, health, figure, text }: Check): HTMLElement {
  return el(
    "li",
    { class: "card" },
    el("h2", { class: "label" }, title),
    el("p", { class: `figure ${health}` }, figure),
    el("p", { class: "muted" }, text),
  );
}

async function update(): Promise<void> {
  try {
    const status = await getStatus();
    const parts = checks(status, Date.now());
    const { health, text } = overall(parts);
    headline.className = health;
    setText(headline, text);
    const time = new Date().toLocaleTimeString();
    setText(detail, `Scores stored: ${status.scores.toLocaleString()}. Updated at ${time}.`);
    fill(list, ...parts.map(card));
    list.classList.remove("stale");
  } catch (error) {
    headline.className = "trouble";
    setText(headline, "Not answering");
    setText(detail, `${messageOf(error)} Trying again…`);
    list.classList.add("stale");
  }
}

async function poll(): Promise<void> {
  if (!document.hidden) await update();
  setTimeout(() => void poll(), POLL_MS);
}

void poll();
