/** The ways to put the confirm page before the player. */

import { el } from "../../shell/dom.ts";
import type { Ask } from "./protocol.ts";

const POPUP = "popup,width=440,height=720";

export const pageAddress = (instance: string, ask: Ask) =>
  `${instance}/submit/#${new URLSearchParams({ ask: JSON.stringify(ask) }).toString()}`;

export const isFramed = () => window.top !== window;

/** The referrer is what proves the game's origin to a page that cannot message it. */
export const linkTo = (href: string, target: string, text = "") =>
  el("a", { href, target, rel: "opener", referrerpolicy: "origin" }, text);

/** Null if the browser refuses, and also if it opens the window but will not hand it over. */
export function openPopup(address: string): Window | null {
  try {
    // A frame may be given no handle, and would then leave a blank window behind.
    if (isFramed()) return open(address, "_blank", POPUP);
    // Unlike `open`, a link can send its referrer whatever the game's own policy is.
    const name = `orbview-${Math.random()}`;
    const popup = open("", name, POPUP);
    if (popup) linkTo(address, name).click();
    return popup;
  } catch {
    return null;
  }
}

/** Shows a link for the player to follow or copy. Returns a way to take it down. */
export function showPrompt(address: string, action: string, cancel: () => void): () => void {
  const styled = <Kind extends HTMLElement>(element: Kind, css: string) => {
    // Not the attribute, which the game's content security policy may forbid.
    element.style.cssText = `box-sizing:border-box;font:15px/1.45 system-ui,sans-serif;${css}`;
    return element;
  };
  const row = "display:block;width:100%;margin:12px 0 0;padding:10px;border-radius:10px;";
  const button = `${row}border:0;text-align:center;text-decoration:none;cursor:pointer;`;
  const field = el("input", { readonly: true, value: address, "aria-label": "Address to copy" });
  field.onfocus = () => field.select();
  const dialog = el(
    "dialog",
    { "aria-label": action, tabindex: -1, oncancel: cancel },
    `Continue at ${new URL(address).host}.`,
    styled(linkTo(address, "_blank", action), `${button}background:#4653dc;color:#fff`),
    styled(el("p", {}, "If nothing opens, copy this address into a new tab:"), "margin:12px 0 0"),
    styled(field, `${row}border:1px solid #dadaeb;background:#fff;color:#595f84`),
    styled(
      el("button", { onclick: cancel }, "Cancel"),
      `${button}background:#e9e9f5;color:inherit`,
    ),
  );
  styled(
    dialog,
    "width:320px;padding:16px;border:0;border-radius:14px;background:#fff;color:#181b36",
  );
  const host = el("div");
  host.attachShadow({ mode: "open" }).append(dialog);
  document.body.append(host);
  dialog.showModal();
  dialog.focus(); // so that a key meant for the game presses nothing
  return () => host.remove();
}
