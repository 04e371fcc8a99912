import { type Child, el } from "../shell/dom.ts";
import "./notice.css";

/** What a page shows when it has nothing else to show. */
export function pageNotice(title: string, text: string, ...actions: Child[]): HTMLElement {
  return el(
    "div",
    { class: "page-notice", role: "status" },
    el("h1", {}, title),
    el("p", { class: "muted" }, text),
    ...actions,
  );
}

export function retryButton(retry: () => Promise<void>): HTMLElement {
  return el("button", { class: "button", onclick: () => void retry() }, "Try again");
}
