/** The page from the question to its answer. Only `agree`, which needs a press, writes or tells. */

import type { Posted, ScoreRecord } from "../../kit/public.d.ts";
import {
  CANCELLED,
  CLOSED,
  type Failure,
  type Outcome,
  UNKNOWN,
} from "../../kit/submit/protocol.ts";
import { type Account, currentAccount, onAccountChange, signIn } from "../../network/account.ts";
import { asProblem, Problem, UnknownOutcome } from "../../network/problems.ts";
import { busyButton, button } from "../../panels/buttons.ts";
import { verifiedName } from "../../panels/people.ts";
import { signInForm } from "../../panels/posting/sign-in.ts";
import { type Child, el, fill } from "../../shell/dom.ts";
import type { Ending } from "./ending.ts";
import type { Line } from "./line.ts";
import { PressGuard } from "./press-guard.ts";
import { type GameRequest, keepRequest, keptRequest } from "./request.ts";
import { isSandboxed, wayOut } from "./sandbox.ts";
import { findStanding } from "./standing.ts";
import { askerLine, consequences, scoreSummary } from "./summary.ts";
import type { Terms } from "./terms.ts";
import { checkSignedFor, write } from "./writing.ts";

const UNREACHABLE = "The leaderboard server cannot be reached, so the game would not be told.";

export class Confirmation {
  readonly element: HTMLElement;

  private readonly actions = el("div", { class: "actions" });
  private readonly message = el("p", { class: "problem", role: "alert" });
  private readonly guard = new PressGuard();
  private busy: string | null = null;
  private switching = false;
  /** Why the last write certainly failed. */
  private failure?: Failure;

  constructor(
    private readonly request: GameRequest,
    private readonly terms: Terms,
    private readonly rkey: string,
    private readonly line: Line,
    private readonly ending: Ending,
  ) {
    const { record } = terms;
    this.element = el(
      "div",
      { class: "card confirmation" },
      el("h1", {}, record ? "Post this score?" : "Tell this game who you are?"),
      askerLine(request.origin),
      record && scoreSummary(terms, record),
      ...consequences(terms),
      this.message,
      this.actions,
    );
    onAccountChange(() => this.busy ?? this.render());
    // Back, from the sign-in page.
    addEventListener("pageshow", ({ persisted }) => persisted && void this.stayOpen());
    this.render();
  }

  showProblem({ message, remedy }: Problem): void {
    const doubt = this.inDoubt() ? ` ${UNKNOWN.message}` : "";
    this.message.textContent = message + doubt;
    this.switching = remedy === "sign-in";
    this.busy = null;
    this.render();
  }

  private render(): void {
    const account = this.switching ? undefined : currentAccount();
    const cancel = button("Cancel", "", () => void this.ending.cancel(this.ifGivenUp(CANCELLED)));
    if (this.busy) fill(this.actions, busyButton(this.busy));
    else fill(this.actions, ...(account ? this.offer(account) : this.signInChoices()), cancel);
  }

  private offer(account: Account): Child[] {
    const action = this.terms.record ? "Post score" : "Continue";
    const agree = el("button", { class: "button primary" }, action);
    const change = button("Change", "quiet", () => this.setSwitching(true));
    return [
      el("p", { class: "who" }, el("span", {}, "As ", el("b", {}, verifiedName(account))), change),
      this.guard.guard(agree, () => void this.agree(account)),
    ];
  }

  private setSwitching(switching: boolean): void {
    this.switching = switching;
    this.render();
    this.actions.querySelector<HTMLElement>("input, button")?.focus();
  }

  private signInChoices(): Child[] {
    const stay = () => this.setSwitching(false);
    return [this.signInWay(), currentAccount() && button("Keep my account", "quiet", stay)];
  }

  private signInWay(): HTMLElement {
    if (!isSandboxed()) return signInForm("Sign in", undefined, (typed) => this.signIn(typed));
    return wayOut(location.href, () => void this.ending.handOver());
  }

  private async signIn(typed: string): Promise<void> {
    if (!keepRequest(this.request)) {
      throw new Problem("This browser's storage is blocked or full, and signing in needs it.");
    }
    try {
      const delivery = await this.line.tell("away", UNKNOWN);
      if (delivery === "lost") throw new Problem(UNREACHABLE);
      if (delivery === "heard") await signIn(typed);
    } catch (error) {
      void this.stayOpen();
      throw error;
    }
  }

  private async agree(account: Account): Promise<void> {
    const { record } = this.terms;
    if (!record) {
      this.ending.leaveWith({ result: { did: account.did, handle: account.handle } });
      return;
    }
    this.message.textContent = "";
    this.showBusy("Posting…");
    const posted = await this.post(account, record);
    if (!posted) return;
    this.showBusy("Posted. Finding your rank…");
    // If the window is closed during that wait, the game still hears that the score is posted.
    this.ending.keep({ result: posted });
    void this.line.tell("open", { result: posted });
    const standing = await findStanding(account.did, posted.uri, record);
    this.ending.celebrate({ ...posted, ...standing });
  }

  private async post(account: Account, record: ScoreRecord): Promise<Posted | undefined> {
    const wasInDoubt = this.inDoubt();
    try {
      await checkSignedFor(account, record);
      // The game must know of the write before it begins, or a closed window would mean "no".
      const delivery = await this.line.tell("open", UNKNOWN);
      if (delivery === "overtaken") return undefined;
      if (delivery === "lost") throw new Problem(UNREACHABLE);
      this.setDoubt(true);
      return await write(account, this.rkey, record);
    } catch (error) {
      const problem = asProblem(error);
      this.setDoubt(wasInDoubt || problem instanceof UnknownOutcome);
      this.failure = { code: "failed", message: problem.message };
      this.showProblem(problem);
      void this.stayOpen();
      return undefined;
    }
  }

  private showBusy(text: string): void {
    this.busy = text;
    this.render();
  }

  private stayOpen = () => this.line.tell("open", this.ifGivenUp(CLOSED));

  private ifGivenUp(how: Failure): Outcome {
    return this.inDoubt() ? UNKNOWN : (this.failure ?? how);
  }

  /** A second window may be open for the same request. */
  private inDoubt(): boolean {
    return Boolean(this.request.inDoubt ?? keptRequest(this.request.ask.id)?.inDoubt);
  }

  private setDoubt(inDoubt: boolean): void {
    this.request.inDoubt = inDoubt || undefined;
    keepRequest(this.request);
  }
}
