/** Shows one screen, and carries its decisions through: ask, send, say what happened, read anew. */

import { ApiError, type Decision } from "../../network/api.ts";
import { Drafts } from "../../panels/sheet/drafts.ts";
import { retryButton } from "../../panels/notice.ts";
import { askForReason, type Reply } from "../../panels/sheet/sheet.ts";
import { recall, remember } from "../../shell/address.ts";
import { type Child, el } from "../../shell/dom.ts";
import { decide } from "./calls.ts";
import { Dock } from "./dock.ts";
import { describe, describeUndecided, isSignedOut } from "./failures.ts";
import { onUndo, type Proposal } from "./proposals.ts";
import { deed } from "./words.ts";

export interface Screen {
  element: HTMLElement;
  /** Reads from the server, and shows that. If it fails, what was shown stays. */
  refresh(): Promise<void>;
  /** Whether it is read anew whenever its tab comes back to the front. */
  isLive?: boolean;
  /** Where to go after a decision. */
  onward?(): HTMLElement;
}

interface News {
  text: string;
  kind: "plain" | "problem";
  made?: Decision;
}

const MAX_REASON = 1000;

export const drafts = new Drafts("mod-drafts");

export class Desk {
  readonly dock = new Dock();
  readonly screen: Screen;
  private readonly offered = new Map<string, Proposal>();
  private isAsking = false;
  private isStale = false;
  private news: News | undefined;

  constructor(
    makeScreen: (desk: Desk) => Screen,
    private readonly onAsked: () => void,
  ) {
    this.screen = makeScreen(this);
  }

  /** The button that opens a decision. `context` tells a screen reader which of many it is. */
  button(proposal: Proposal, context?: string): HTMLElement {
    this.offered.set(proposal.key, proposal);
    const attributes = {
      class: proposal.grave ? "button grave" : "button",
      "aria-haspopup": "dialog",
      "aria-label": context && `${proposal.verb}: ${context}`,
      "data-key": proposal.key,
    };
    return el("button", { ...attributes, onclick: () => void this.ask(proposal) }, proposal.verb);
  }

  /** Takes up what a reload interrupted. */
  resume(): void {
    const carried = recall("news");
    remember("news", "");
    if (carried) this.dock.say(carried, "problem");
    const proposal = this.offered.get(recall("asking") ?? "");
    remember("asking", "");
    if (proposal) void this.ask(proposal);
  }

  /** Loads the page anew, and says there both the latest news and `why`. */
  startOver(why: string): void {
    remember("news", [this.news?.text, why].filter(Boolean).join(" "));
    location.reload();
  }

  private async ask(proposal: Proposal): Promise<void> {
    if (this.isAsking) return;
    this.isAsking = true;
    remember("asking", proposal.key);
    const sent: (News | undefined)[] = [];
    await askForReason({ ...proposal, maxLength: MAX_REASON }, drafts, async (reason) => {
      const [reply, news] = await send(proposal, reason);
      sent.push(news);
      return reply;
    });
    remember("asking", "");
    this.isAsking = false;
    this.onAsked();
    if (sent.length === 0) return;
    this.news = sent.at(-1);
    this.tell();
    await this.catchUp();
    // With no news to take the focus, it returns to the button, which has been made anew.
    const buttons = [...document.querySelectorAll<HTMLElement>("[data-key]")];
    if (!this.news) buttons.find(({ dataset }) => dataset.key === proposal.key)?.focus();
  }

  private tell(): void {
    if (!this.news) return;
    const { text, kind, made } = this.news;
    const actions: Child[] = made ? [this.button(onUndo(made)), this.screen.onward?.()] : [];
    this.dock.say(text, kind, ...actions);
  }

  /** Reads the screen anew, and says so if it cannot. */
  async catchUp(): Promise<void> {
    try {
      await this.screen.refresh();
      if (!this.isStale) return;
      this.isStale = false;
      this.dock.clear();
      this.tell();
    } catch (error) {
      this.isStale = true;
      const why = isSignedOut(error) ? "You are no longer signed in." : describe(error);
      const text = [this.news?.text, "This page may be out of date.", why].filter(Boolean);
      this.dock.say(
        text.join(" "),
        "problem",
        retryButton(() => this.catchUp()),
      );
    }
  }
}

async function send(proposal: Proposal, reason: string): Promise<[Reply, News?]> {
  try {
    const { decision } = await decide(proposal.ruling, reason);
    if (decision)
      return ["done", { text: `You ${deed(decision)}.`, kind: "plain", made: decision }];
    return ["done", { text: `Nothing changed: ${proposal.needless}.`, kind: "plain" }];
  } catch (error) {
    const text = describeUndecided(error);
    // What the moderator saw is out of date, so the dialog makes way for what is true now.
    const isOvertaken = error instanceof ApiError && [404, 409].includes(error.status);
    if (isOvertaken)
      return ["set-aside", { text: `${text} Your reason is kept.`, kind: "problem" }];
    return [{ problem: text }];
  }
}
