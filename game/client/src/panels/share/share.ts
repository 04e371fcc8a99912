/** The dialog that shows a message, and then hands it to the system, Bluesky or the clipboard. */

import { readConfig } from "../../shell/config.ts";
import { el, setText } from "../../shell/dom.ts";
import { openSheet } from "../sheet/frame.ts";
import { composeUrl, type Message, withLink } from "./message.ts";
import "./share.lazy.css";

const ABOUT = "Nothing is sent until you choose where. Bluesky opens with a draft for you to post.";

export function openShare({ text, path, note }: Message): void {
  if (document.querySelector("dialog.share")) return;
  const link = readConfig().publicUrl + path;
  const whole = withLink(text, link);
  const field = el("textarea", { class: "field", readonly: true, "aria-label": "Text to share" });
  field.value = whole;
  const outcome = el("p", { class: "outcome", role: "status" });
  const say = (words: string, failed = false) => {
    outcome.classList.toggle("problem", failed);
    setText(outcome, words);
  };

  async function copy(): Promise<void> {
    say("");
    try {
      await navigator.clipboard.writeText(whole);
      say("Copied.");
    } catch {
      // Plain HTTP has no clipboard, and a browser may refuse it anywhere.
      field.focus();
      field.select();
      say("This browser would not copy it. The text is selected: copy it from there.", true);
    }
  }

  /** Says nothing of success: some systems report it as soon as their sheet has opened. */
  async function handToSystem(): Promise<void> {
    say("");
    try {
      // As one text, since some apps take only the `url` of a message that has both.
      await navigator.share({ text: whole });
    } catch (error) {
      // The player closed the sheet, or pressed again while it was open.
      if (["AbortError", "InvalidStateError"].includes((error as Error).name)) return;
      say("The share sheet did not work. Use Bluesky or Copy instead.", true);
    }
  }

  const hasSheet = "share" in navigator;
  const button = (style: string, label: string, press: () => unknown) =>
    el("button", { class: `button ${style}`, type: "button", onclick: () => void press() }, label);
  const bluesky = { href: composeUrl(text, link), target: "_blank", rel: "noopener noreferrer" };
  const title = el("h2", { id: "share-title", tabindex: -1 }, "Share");
  const form = el(
    "form",
    {},
    title,
    field,
    el("p", { class: "muted", id: "share-about" }, note && `${note} `, ABOUT),
    outcome,
    el(
      "div",
      { class: "sheet-buttons" },
      hasSheet && button("primary", "Share with an app", handToSystem),
      el("a", { class: `button ${hasSheet ? "" : "primary"}`, ...bluesky }, "Write on Bluesky"),
      button("", "Copy", copy),
      button("quiet", "Close", () => dialog.close()),
    ),
  );
  const naming = { "aria-labelledby": "share-title", "aria-describedby": "share-about" };
  const dialog: HTMLDialogElement = el("dialog", { class: "sheet share", ...naming }, form);
  dialog.onclose = () => dialog.remove();
  openSheet(dialog);
  field.style.height = `${field.scrollHeight + 2}px`;
  title.focus();
}
