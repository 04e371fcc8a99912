import { reviewAddress } from "../../play/history/keep.ts";
import { addressQuery, canGoBack } from "../../shell/address.ts";
import { el } from "../../shell/dom.ts";

/** Only the address that a review sends the player to has this. */
const cameFrom = () => addressQuery().get("review");

/** The way from a position that is being tried again back to its review. */
export class WayBack {
  readonly element = el("button", { class: "button", hidden: true }, "Back to the review");
  private review = "";

  constructor() {
    this.element.onclick = ({ detail }) => {
      if (detail > 1) return;
      // Following a link would add a history entry, and Back from the review would then lead here.
      if (cameFrom() && canGoBack()) history.back();
      else location.assign(reviewAddress(encodeURIComponent(this.review)));
    };
  }

  /** `review` is the one that the game on the table was saved with. */
  update(review = ""): void {
    this.review = cameFrom() ?? review;
    this.element.hidden = !this.review;
  }
}
