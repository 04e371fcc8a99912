import { reviewAddress } from "../../../play/history/keep.ts";
import { addressQuery, canGoBack } from "../../../shell/address.ts";
import { el } from "../../../shell/dom.ts";
import "./link.css";

/** The way from a position that is being tried again back to its review. */
export class WayBack {
  readonly element = el("a", { class: "button way-back", hidden: true }, "Back to the review");

  constructor() {
    // Going back, and not on, leaves the finished game one step behind its review.
    this.element.onclick = (event) => {
      if (!canGoBack()) return;
      event.preventDefault();
      if (event.detail < 2) history.back();
    };
  }

  update(): void {
    const id = addressQuery().get("review");
    this.element.hidden = !id;
    this.element.href = reviewAddress(encodeURIComponent(id ?? ""));
  }
}
