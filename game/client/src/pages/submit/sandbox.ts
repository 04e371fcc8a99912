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

/** A tab that the player opens themselves is free of the sandbox. One that a page opens is not. */
export function wayOut(address: string, onTaken: () => void): HTMLElement {
  const why = "The game's sandbox keeps this window from signing in, so carry on in a new tab.";
  const fix = "For the game's maker: add allow-popups-to-escape-sandbox to the frame.";
  return el(
    "div",
    { class: "way-out" },
    el("p", {}, why),
    ...linkToOpen(address, onTaken),
    addressToCopy(address, onTaken),
    el("p", { class: "muted small" }, fix),
  );
}

function linkToOpen(address: string, onTaken: () => void): HTMLElement[] {
  const how = matchMedia("(pointer: coarse)").matches
    ? "Press and hold"
    : `Right-click or ${navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl"}-click`;
  const hint = el("p", { class: "small", role: "status" }, "Or copy its address:");
  // With a referrer, the new tab could take this page for the one that asks.
  const attributes = { class: "button primary", href: address, rel: "noreferrer" };
  const link = el("a", attributes, `${how} to open a new tab`);
  link.oncontextmenu = link.onauxclick = link.ondragstart = onTaken;
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) {
      onTaken();
      return;
    }
    event.preventDefault();
    hint.classList.add("caution");
    setText(hint, `A plain press cannot leave the sandbox. ${how} the link, or copy its address:`);
  };
  return [link, hint];
}

function addressToCopy(address: string, onTaken: () => void): HTMLElement {
  const attributes = { class: "field", readonly: true, value: address };
  const field = el("input", { ...attributes, "aria-label": "Address to copy", oncopy: onTaken });
  const copy = el("button", { class: "button" }, "Copy");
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
  return el("div", { class: "sign-in" }, field, copy);
}
