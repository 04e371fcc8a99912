import { currentAccount, signIn, signInObstacle } from "../../network/account.ts";
import { asProblem } from "../../network/problems.ts";
import { el, setText } from "../../shell/dom.ts";
import { operatorLinks } from "../../shell/page.ts";
import "./posting.css";

/** A box for a handle, as people type them. */
export function handleField(placeholder: string): HTMLInputElement {
  return el("input", {
    class: "field",
    "aria-label": "Handle",
    placeholder,
    required: true,
    autocomplete: "username",
    autocapitalize: "none",
    autocorrect: "off",
    spellcheck: "false",
    inputmode: "url",
  });
}

/**
 * Asks for a handle and leaves for its sign-in page, or says why that cannot work here. `rkey` is
 * a parked clear to post on coming back.
 */
export function signInForm(action: string, rkey?: string, leave = signIn): HTMLElement {
  const obstacle = signInObstacle();
  const field = handleField("you.bsky.social");
  const button = el("button", { class: "button primary" }, action);
  const message = el("p", { class: "muted", role: "alert" }, obstacle);
  field.value = currentAccount()?.handle ?? "";
  field.disabled = button.disabled = obstacle !== null;
  button.title = obstacle ?? "";

  function say(text: string, tone = "muted"): void {
    message.className = tone;
    setText(message, text);
  }

  async function submit(): Promise<void> {
    button.disabled = true;
    say("Opening your account's sign-in page…");
    try {
      await leave(field.value, rkey);
      // The back button can restore this page just as it was left.
      addEventListener("pagehide", () => say(""), { once: true });
    } catch (error) {
      say(asProblem(error).message, "problem");
    }
    button.disabled = false;
  }

  const onsubmit = (event: Event) => {
    event.preventDefault();
    void submit();
  };
  return el("form", { class: "sign-in", onsubmit }, field, button, message, operatorLinks());
}
