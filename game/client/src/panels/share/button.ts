import { onDemand } from "../../engine/on-demand.ts";
import { el, setText } from "../../shell/dom.ts";
import { notLoaded, promptly } from "../../shell/missing-code.ts";
import type { Message } from "./message.ts";

const dialog = onDemand(() => import("./share.ts"));

/** A Share button that fetches its dialog when pressed. `style` is a class, such as `primary`. */
export function shareButton(message: () => Message, style = ""): HTMLElement {
  const attributes = { class: `button ${style}`, "aria-haspopup": "dialog", "aria-live": "polite" };
  const button = el("button", attributes, "Share");
  button.onclick = async () => {
    const loaded = await promptly(dialog);
    setText(button, loaded ? "Share" : "Share did not load");
    button.title = loaded ? "" : notLoaded("Sharing");
    loaded?.openShare(message());
  };
  return button;
}
