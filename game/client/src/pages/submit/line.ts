/** Keeps the game told where this page stands, by message and through the instance's mailbox. */

import {
  CLOSED,
  type Message,
  type Note,
  type Outcome,
  UNKNOWN,
  useMailbox,
} from "../../kit/submit/protocol.ts";
import { pause } from "../../shell/time.ts";
import { type GameRequest, keptRequest, opener, sayHello } from "./request.ts";

const HEARTBEAT_MS = 2000;

/** `overtaken`: the request has ended elsewhere. `lost`: the game may not have heard. */
export type Delivery = "heard" | "overtaken" | "lost";

export class Line {
  onOvertaken?: () => void;

  private stage: Note["stage"] = "open";
  private outcome: Outcome = CLOSED;
  private at = 0;
  private beating = false;

  constructor(private readonly request: GameRequest) {
    sayHello(request.ask.id);
    setInterval(() => void this.beat(), HEARTBEAT_MS);
    addEventListener("pagehide", () => {
      if (this.stage === "open") void this.tell("left", this.outcome);
    });
  }

  async tell(stage: Note["stage"], outcome: Outcome): Promise<Delivery> {
    const { ask, origin } = this.request;
    const isLinked = this.isLinked();
    this.stage = stage;
    this.outcome = outcome;
    this.at = Math.max(Date.now(), this.at + 1);
    // A sign-in page cuts the link, and the game must not take that for a closed window.
    const note: Note = { stage, outcome, linked: isLinked && stage !== "away", at: this.at };
    // A second window for this request may have begun a write, and this note replaces its word.
    if (stage !== "done" && "code" in outcome && keptRequest(ask.id)?.inDoubt)
      note.outcome = UNKNOWN;
    if (isLinked) {
      const message: Message = { orbview: "note", id: ask.id, note };
      opener()?.postMessage(message, origin?.startsWith("http") ? origin : "*");
    }
    const inForce = await useMailbox(location.origin, ask.id, note);
    // What the mailbox says is never shown, since whoever asked can write to it too.
    if (inForce?.stage === "done" && this.stage !== "done") {
      this.onOvertaken?.();
      return "overtaken";
    }
    return inForce !== undefined || isLinked ? "heard" : "lost";
  }

  /** For a player who may take the request to another tab. Resolves true once that tab speaks. */
  async awaitOtherTab(): Promise<boolean> {
    if (this.stage !== "open") return false;
    if ((await this.tell("away", UNKNOWN)) === "overtaken") return false;
    const { at } = this;
    // A later note of this window's own means that the player has carried on here after all.
    while (at === this.at) {
      if (await this.otherTabHasSpoken()) return true;
      await pause(HEARTBEAT_MS / 2);
    }
    return false;
  }

  async otherTabHasSpoken(): Promise<boolean> {
    const note = await useMailbox(location.origin, this.request.ask.id);
    return (note?.at ?? 0) > this.at;
  }

  /** After this the line is silent. */
  hangUp(): void {
    this.stage = "done";
  }

  private isLinked(): boolean {
    return opener()?.closed === false && this.request.origin !== null;
  }

  private async beat(): Promise<void> {
    if (this.beating || this.stage !== "open" || this.isLinked()) return;
    this.beating = true;
    await this.tell("open", this.outcome);
    this.beating = false;
  }
}
