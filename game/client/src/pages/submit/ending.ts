/** Gives the game its answer, says what happened, and takes the player back. */

import type { Posted } from "../../kit/public.d.ts";
import { type Failure, type Outcome, UNKNOWN } from "../../kit/submit/protocol.ts";
import { button } from "../../panels/buttons.ts";
import { pageNotice } from "../../panels/notice.ts";
import { el, fill } from "../../shell/dom.ts";
import { pause } from "../../shell/time.ts";
import type { Line } from "./line.ts";
import { type GameRequest, keepRequest, keptRequest, wayBack } from "./request.ts";
import { isSandboxed } from "./sandbox.ts";
import { standingText } from "./summary.ts";

const READING_MS = 1800;
const RETRY_MS = 2000;

export class Ending {
  reached = false;

  constructor(
    private readonly request: GameRequest,
    private readonly line: Line,
    private readonly main: HTMLElement,
  ) {
    line.onOvertaken = () => this.overtaken();
  }

  /** Stores the outcome, so that a reload shows it and offers no second write. */
  keep(outcome: Outcome): void {
    this.request.ending = outcome;
    keepRequest(this.request);
  }

  /** Ends the request, and stays until the player presses. */
  async stayWith(outcome: Outcome): Promise<void> {
    this.keep(outcome);
    this.show(...describe(outcome));
    while ((await this.line.tell("done", outcome)) === "lost") await pause(RETRY_MS);
  }

  /** Only for an outcome that a press led to, or the page would be an open redirect. */
  leaveWith(outcome: Outcome): void {
    void this.stayWith(outcome).then(() => this.leave());
  }

  celebrate(result: Posted): void {
    void Promise.all([this.stayWith({ result }), pause(READING_MS)]).then(() => this.leave());
  }

  /** Gives way to the player's new tab, or Cancel here could deny a score that was posted there. */
  async handOver(): Promise<void> {
    if (await this.line.awaitOtherTab()) this.giveWay();
  }

  /** A sandboxed window may not have seen that tab open, and may share no storage with it. */
  async cancel(outcome: Outcome): Promise<void> {
    if (isSandboxed() && (await this.line.otherTabHasSpoken())) this.giveWay();
    else this.leaveWith(outcome);
  }

  private giveWay(): void {
    this.line.hangUp();
    this.show("Carry on in the new tab", "The game will get its answer from there.");
  }

  private overtaken(): void {
    this.line.hangUp();
    const { ending, inDoubt } = keptRequest(this.request.ask.id) ?? this.request;
    const text = "It was answered in another window, or the game stopped waiting for this one.";
    if (ending) this.show(...describe(ending));
    else this.show("This request is over", inDoubt ? `${text} ${UNKNOWN.message}` : text);
  }

  private show(title: string, text: string): void {
    const back = wayBack(this.request);
    const label = back ? `Back to ${back.host}` : "Close this window";
    this.reached = true;
    const leave = button(label, "primary", () => this.leave());
    fill(this.main, pageNotice(title, text, leave));
  }

  private leave(): void {
    const back = wayBack(this.request);
    if (back) {
      location.replace(back);
      return;
    }
    window.close();
    // A tab that the player opened cannot close itself.
    const hint = el("p", {}, "You can close this tab, and go back to the game.");
    this.main.querySelector("button")?.replaceWith(hint);
  }
}

function describe(outcome: Outcome): [title: string, text: string] {
  if ("code" in outcome) return describeFailure(outcome);
  const { result } = outcome;
  return "uri" in result
    ? ["Posted", standingText(result)]
    : ["Done", "The game has your handle and DID."];
}

function describeFailure({ code, message }: Failure): [title: string, text: string] {
  if (code === "unknown") return ["Not certain", message];
  if (code === "cancelled") return ["Cancelled", "Nothing was written."];
  const title = code === "failed" ? "Not posted" : "The game's request was refused";
  return [title, `${message.replaceAll("`", "")} Nothing was written.`];
}
