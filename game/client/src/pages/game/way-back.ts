import { reviewAddress } from "../../play/history/keep.ts";
import { addressQuery, canGoBack } from "../../shell/address.ts";
import { el } from "../../shell/dom.ts";

const reviewed = () => addressQuery().get("review");

/** The way from a position that is being tried again back to its review. */
export class WayBack {
  readonly element = el("button", { class: "button", hidden: true }, "Back to the review");

  constructor() {
    this.element.onclick = ({ detail }) => {
      if (detail > 1) return;
      // Following a link would add a history entry, and Back from the review would then lead here.
      if (canGoBack()) history.back();
      else location.assign(reviewAddress(encodeURIComponent(reviewed() ?? "")));
    };
  }

  update(): void {
    this.element.hidden = !reviewed();
  }
}
