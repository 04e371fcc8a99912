/** A pop-up inherits its frame's sandbox unless the frame says otherwise, and cannot sign in. */

import { el, setText } from "../../shell/dom.ts";

export function isSandboxed(): boolean {
  if (window.origin === "null") return true;
  // With `allow-same-origin` only this shows it. The value is one that no browser accepts.
  try {
    Reflect.set(document, "domain", "");
  } catch (error) {
    return /sandbox/i.test(String(error));
  }
  return false;
}

/** An address that the player opens themselves is free of the sandbox. */
export function wayOut(address: string, onTaken: () => void): HTMLElement {
  const attributes = { class: "field", readonly: true, value: address };
  const field = el("input", { ...attributes, "aria-label": "Address to copy", oncopy: onTaken });
  const copy = el("button", { class: "button primary" }, "Copy");
  field.onfocus = () => field.select();
  copy.onclick = async () => {
    onTaken();
    field.select();
    try {
      await navigator.clipboard.writeText(address);
      setText(copy, "Copied");
    } catch {
      // A sandbox may forbid the clipboard, and still allow the older way.
      // eslint-disable-next-line @typescript-eslint/no-deprecated
      if (document.execCommand("copy")) setText(copy, "Copied");
    }
  };
  const why =
    "The game's sandbox keeps this window from signing in. Copy this address into a new tab and " +
    "carry on there; the game will still get its answer.";
  const fix = "For the game's maker: add allow-popups-to-escape-sandbox to the frame.";
  return el(
    "div",
    { class: "way-out" },
    el("p", {}, why),
    el("div", { class: "sign-in" }, field, copy),
    el("p", { class: "muted small" }, fix),
  );
}
