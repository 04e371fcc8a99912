/** A dialog that asks for a reason before something is done. */

import { el, setText } from "../../shell/dom.ts";
import type { Drafts } from "./drafts.ts";
import { openSheet } from "./frame.ts";

export interface Question {
  /** Names the draft. */
  key: string;
  title: string;
  /** What it is about. This may be a stranger's text. */
  subject: string;
  /** What will follow. */
  effect: string;
  /** Whole reasons, a tap each. */
  suggestions: readonly string[];
  maxLength: number;
  optional?: boolean;
  /** The button's label. */
  verb: string;
  /** Whether it takes something from someone. */
  grave?: boolean;
}

/** Done; or not done and not worth another try as it is; or a problem to show in the dialog. */
export type Reply = "done" | "set-aside" | { problem: string };

/** Settles when the dialog has closed. The draft is kept until the reply is "done". */
export function askForReason(
  question: Question,
  drafts: Drafts,
  send: (reason: string) => Promise<Reply>,
): Promise<void> {
  const { key, verb } = question;
  const field = el("textarea", {
    class: "field",
    rows: 2,
    maxlength: question.maxLength,
    "aria-required": String(!question.optional),
    "aria-describedby": "sheet-problem",
  });
  field.value = drafts.read(key);
  const problem = el("p", { class: "problem", role: "alert", id: "sheet-problem" });
  const cancel = el("button", { class: "button", type: "button" }, "Cancel");
  const confirm = el("button", { class: `button primary${question.grave ? " grave" : ""}` }, verb);
  let sending = false;

  const keep = () => {
    drafts.write(key, field.value);
    if (field.ariaInvalid) setText(problem, "");
    field.ariaInvalid = null;
  };
  const suggest = (text: string) => {
    if (sending || field.value.includes(text)) return;
    const typed = field.value.trim();
    field.value = (typed ? `${typed}; ${text}` : text).slice(0, question.maxLength);
    keep();
  };
  const setSending = (value: boolean) => {
    sending = field.readOnly = cancel.disabled = value;
    // Not `disabled`, which would drop the focus.
    confirm.ariaDisabled = String(value);
    setText(confirm, value ? "Sending…" : verb);
  };

  const form = el(
    "form",
    {},
    el("h2", { id: "sheet-title", tabindex: -1 }, question.title),
    el("p", { class: "subject" }, el("bdi", {}, question.subject)),
    el("p", { class: "muted", id: "sheet-effect" }, question.effect),
    el(
      "div",
      { class: "suggestions", role: "group", "aria-label": "Suggestions" },
      ...question.suggestions.map((text) =>
        el("button", { type: "button", onclick: () => suggest(text) }, text),
      ),
    ),
    el("label", {}, question.optional ? "Reason (optional)" : "Reason", field),
    problem,
    el("div", { class: "sheet-buttons" }, cancel, confirm),
  );
  const naming = { "aria-labelledby": "sheet-title", "aria-describedby": "sheet-effect" };
  const dialog = el("dialog", { class: "sheet", ...naming }, form);

  async function submit(): Promise<void> {
    const reason = field.value.trim();
    if (sending) return;
    if (!reason && !question.optional) {
      setText(problem, "Give a reason: tap one, or write your own.");
      field.ariaInvalid = "true";
      field.focus();
      return;
    }
    setText(problem, "");
    setSending(true);
    const reply = await send(reason);
    setSending(false);
    if (reply === "done") drafts.write(key, "");
    if (typeof reply === "string") {
      dialog.close();
      return;
    }
    setText(problem, reply.problem);
    // What got no answer may have been done, so "Cancel" would promise too much.
    setText(cancel, "Close");
  }

  field.oninput = keep;
  field.onkeydown = ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) void submit();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    void submit();
  };
  cancel.onclick = () => dialog.close();
  openSheet(dialog);
  // A phone's keyboard would cover the suggestions.
  (matchMedia("(pointer: fine)").matches ? field : form.querySelector("h2"))?.focus();

  return new Promise((resolve) => {
    dialog.onclose = () => {
      // Escape cannot call back a request, so the dialog stays to say how it ended.
      if (sending) {
        dialog.showModal();
        return;
      }
      dialog.remove();
      resolve();
    };
  });
}
