/** A daily's replay shows where the mines are, so it waits for a visitor who has yet to play. */

import { pageNotice } from "../../../panels/notice.ts";
import { isAtStake } from "../../../play/daily/days.ts";
import { recall, remember } from "../../../shell/address.ts";
import { el, fill } from "../../../shell/dom.ts";
import "./daily.css";

/** Calls `show` at once, unless that would spoil the daily of `date`. Then it asks in `stage`. */
export function unlessSpoiling(date: string | undefined, stage: HTMLElement, show: () => void) {
  if (!date || recall("spoiled") === date || !isAtStake(date)) {
    show();
    return;
  }
  const onclick = () => {
    remember("spoiled", date);
    fill(stage);
    show();
    // The button that had the focus is gone.
    stage.querySelector<HTMLElement>(".transport button")?.focus({ preventScroll: true });
  };
  const notice = pageNotice(
    "This replay would spoil the daily",
    "It shows where the mines are, and you have not finished that day's board in this browser.",
    el("a", { class: "button primary", href: `/daily/?date=${date}` }, "Play it first"),
    el("button", { class: "button", onclick }, "Show the replay"),
  );
  notice.classList.add("spoiler");
  notice.querySelector("h1")?.setAttribute("aria-level", "2");
  fill(stage, notice);
}
