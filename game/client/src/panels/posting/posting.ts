/** Signing in and out, and taking each pure clear from parked to posted. */

import { isPostableTime } from "../../engine/catalog.ts";
import { onDemand } from "../../engine/on-demand.ts";
import {
  currentAccount,
  finishSignIn,
  finishSignOuts,
  onAccountChange,
  signOut,
} from "../../network/account.ts";
import { reportWin } from "../../network/finishing.ts";
import {
  allParked,
  deadlineOf,
  isWaiting,
  KEPT_PER_GAME,
  outlastsPage,
  park,
  type Parked,
  readParked,
  timeToPost,
  witnessOf,
} from "../../network/parked.ts";
import { Problem } from "../../network/problems.ts";
import type { Clear } from "../../network/record.ts";
import { onScoreChange } from "../../network/score-changes.ts";
import { type Child, el, fill, setText } from "../../shell/dom.ts";
import { notLoaded, promptly } from "../../shell/missing-code.ts";
import { signInAnswer } from "../../shell/return-address.ts";
import { busyButton, button } from "../buttons.ts";
import { countOf } from "../figures.ts";
import { playerUrl } from "../links.ts";
import type { ParkedTime } from "./parked-time.ts";
import { verifiedName } from "../people.ts";
import "./posting.css";
import { signInForm } from "./sign-in.ts";

export interface Slots {
  /** Who is signed in, and the times that wait to be posted. */
  account: HTMLElement;
  /** The clear that was just made. */
  result: HTMLElement;
  /** Brings `account` into sight, where scrolling would not. */
  revealAccount?: () => void;
  /** Called whenever `offeredState` may have changed. */
  changed?: () => void;
}

/** How the clear that was just made stands with the server. */
export interface OfferedState {
  /** Null while the server is being asked. */
  witnessed: boolean | null;
  /** The code of the server's reason, which the panel shows. */
  reason?: string | null;
  /** The time that would be posted, which for a late win may be the server's. */
  ms?: number;
  /** Whether it is still to be posted or discarded. */
  waiting?: boolean;
  /** Its score, once posted and until that is deleted. */
  uri?: string;
}

/** On Bluesky "post" means something else, so this is shown wherever a time is posted. */
const NOT_A_POST = "A posted score is not a Bluesky post.";

const notAPost = () => el("p", { class: "muted not-a-post" }, NOT_A_POST);

const SIGNED_IN_SHOWS_MS = 2500;
/** A timer for longer than about 24 days would fire at once. */
const LONGEST_TIMER_MS = 3600_000;

/** Wanted only once there is a time to post. Parking and reporting one do not wait for it. */
const timeCode = onDemand(() => import("./parked-time.ts"));

class Posting {
  private offered: string | null = null;
  private signingIn = false;
  private accountProblem: Problem | null = null;
  /** The keys of the wins that the dealer is being told of. */
  private readonly reporting = new Set<string>();
  private codeFailed = false;
  private deadlineTimer = 0;
  private readonly times = new Map<string, ParkedTime>();
  /** Made when first shown, since a form starts with the handle of whoever is signed in. */
  private form: HTMLElement | undefined;
  private readonly parts = {
    verdict: el("div", { class: "witness-note", role: "status" }),
    actions: el("div", { class: "post-actions" }),
    identity: el("div", { class: "identity" }),
    summary: el("summary"),
    limit: el("p", { class: "muted limit" }),
    list: el("ul"),
  };
  private readonly waiting = el(
    "details",
    { class: "parked" },
    this.parts.summary,
    this.parts.limit,
    this.parts.list,
    notAPost(),
  );

  constructor(private readonly slots: Slots) {
    fill(slots.account, el("div", { class: "account" }, this.parts.identity, this.waiting));
    const render = () => this.render();
    onAccountChange(() => {
      // What went wrong for one account says nothing about the next.
      for (const time of this.times.values()) time.problem = null;
      this.accountProblem = null;
      render();
    });
    onScoreChange(render);
    addEventListener("storage", ({ key }) => {
      if (key?.startsWith("orbview.parked.")) render();
    });
    // The server's clock runs until it hears of a win, so it is told once the network is back.
    addEventListener("online", () => {
      this.codeFailed = false;
      for (const parked of allParked().filter(isWaiting)) void this.report(parked);
    });
    // Timers stop while a device sleeps, and a deadline may have passed meanwhile.
    document.addEventListener("visibilitychange", render);
    // The page is built first, so that `changed` may use all of it.
    queueMicrotask(() => void this.open());
  }

  get offeredState(): OfferedState {
    const parked = this.offered && readParked(this.offered);
    if (!parked) return { witnessed: false };
    const witness = witnessOf(parked);
    const fate = { waiting: isWaiting(parked), uri: parked.deleted ? undefined : parked.uri };
    if (witness === "awaited" && this.reporting.has(parked.rkey)) {
      return { witnessed: null, ...fate };
    }
    const reason = parked.verdict?.reason;
    return { witnessed: witness === "witnessed", reason, ms: timeToPost(parked), ...fate };
  }

  offer(clear: Clear): void {
    if (!isPostableTime(clear.game, clear.ms)) {
      this.offered = null;
      const why = `This time is too ${clear.ms < 1000 ? "short" : "long"} to count as a score.`;
      fill(this.slots.result, el("p", { class: "posting muted" }, why));
      return;
    }
    const parked = park(clear);
    void this.report(parked);
    this.offerParked(parked.rkey);
  }

  offerParked(rkey: string): void {
    this.offered = rkey;
    this.codeFailed = false; // A fetch that failed during the game is worth another try.
    const { verdict, actions } = this.parts;
    fill(this.slots.result, el("div", { class: "posting" }, verdict, actions, notAPost()));
    this.render();
  }

  /** For a page with a Post button of its own. If nobody is signed in, the offer stays as it is. */
  async post(rkey: string): Promise<void> {
    this.offerParked(rkey);
    await this.prepare();
    await this.time(rkey)?.post();
  }

  withdraw(): void {
    this.offered = null;
    fill(this.slots.result);
    this.render();
  }

  /** Fetches what a win will need. */
  async prepare(): Promise<void> {
    if (timeCode.ready || this.codeFailed) return;
    await timeCode.load().catch(() => (this.codeFailed = true));
    this.render();
  }

  private async report(parked: Parked): Promise<void> {
    if (witnessOf(parked) === "awaited") this.reporting.add(parked.rkey);
    await reportWin(parked);
    this.reporting.delete(parked.rkey);
    this.render();
  }

  /** Finishes what an earlier page began. Only the return from "Sign in and post" publishes. */
  private async open(): Promise<void> {
    const answer = signInAnswer();
    this.signingIn = answer !== undefined;
    this.render();
    if (answer) await this.comeBack(answer);
    else void finishSignOuts();
    const did = currentAccount()?.did;
    if (!did || allParked().length === 0) return;
    await this.prepare();
    for (const parked of allParked()) {
      const inDoubt = parked.sentTo !== undefined || parked.rkey === this.offered;
      if (inDoubt) await this.time(parked.rkey)?.catchUp(parked, did);
    }
  }

  /** The panel may be out of sight, so progress is also shown at the head of the page. */
  private async comeBack(answer: URLSearchParams): Promise<void> {
    const progress = el("p", { class: "card sign-in-progress", role: "status" }, "Signing in…");
    document.body.append(progress);
    const { outcome, rkey } = await finishSignIn(answer);
    if (rkey) await promptly(timeCode);
    const time = rkey && readParked(rkey) ? this.time(rkey) : null;
    const failure = outcome instanceof Problem ? outcome : null;
    this.signingIn = false;
    if (!time) this.accountProblem = failure;
    else if (failure) time.problem = failure;
    else {
      setText(progress, "Posting your time…");
      await time.post({ beforeSignIn: true });
    }
    const inPanel = time ? rkey !== this.offered : failure !== null;
    this.waiting.open ||= inPanel && time !== null;
    this.render();
    if (inPanel) {
      this.slots.revealAccount?.();
      this.slots.account.scrollIntoView({ block: "nearest" });
    }
    if (time || failure) {
      progress.remove();
    } else {
      setText(progress, "Signed in.");
      setTimeout(() => progress.remove(), SIGNED_IN_SHOWS_MS);
    }
  }

  /** Null until its code has come. */
  private time(rkey: string): ParkedTime | null {
    const code = timeCode.ready;
    if (!code) return null;
    const time = this.times.get(rkey) ?? new code.ParkedTime(rkey, () => this.render());
    this.times.set(rkey, time);
    return time;
  }

  private render(): void {
    const focused = document.activeElement;
    const all = allParked();
    const offered = all.find(({ rkey }) => rkey === this.offered);
    if (all.length > 0) void this.prepare();
    const note =
      offered && this.time(offered.rkey)?.witnessNote(offered, this.reporting.has(offered.rkey));
    fill(this.parts.verdict, ...(note ?? []));
    fill(this.parts.actions, ...(offered ? this.actions(offered, "Post time") : []));
    fill(this.parts.identity, ...this.identity());
    this.renderList(all.filter((parked) => parked !== offered));
    if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus();

    const waits = all.map((parked) => deadlineOf(parked) - Date.now()).filter((ms) => ms > 0);
    clearTimeout(this.deadlineTimer);
    const wait = Math.min(...waits, LONGEST_TIMER_MS);
    if (waits.length > 0) this.deadlineTimer = window.setTimeout(() => this.render(), wait);
    this.slots.changed?.();
  }

  private renderList(others: Parked[]): void {
    const listed = others.filter(
      (parked) => isWaiting(parked) || (this.time(parked.rkey)?.handled && !parked.deleted),
    );
    const unposted = listed.filter(isWaiting).length;
    const done = listed.every(({ uri }) => uri) ? "Posted" : "Nothing left to post";
    this.waiting.hidden = listed.length === 0;
    this.waiting.classList.toggle("unposted", unposted > 0);
    fill(this.parts.summary, unposted ? `${countOf(unposted, "time")} not posted` : done);
    const item = (parked: Parked) =>
      this.time(parked.rkey)?.listItem(parked, this.actions(parked, "Post"));
    const limit = `Each board keeps your latest time and your ${KEPT_PER_GAME - 1} fastest others.`;
    const missing = listed.length > 0 && this.codeNote(listed[0]);
    fill(this.parts.list, ...listed.map(item), missing && el("li", {}, missing));
    setText(this.parts.limit, unposted >= KEPT_PER_GAME ? limit : "");
  }

  private actions(parked: Parked, label: string): Child[] {
    if (this.signingIn && isWaiting(parked)) return [busyButton("Signing in…")];
    return this.time(parked.rkey)?.actions(parked, label) ?? [this.codeNote(parked)];
  }

  /** Stands in for the form until its code has come. */
  private codeNote({ rkey }: Parked): Child {
    if (timeCode.ready) return null;
    if (!this.codeFailed) {
      const kept = outlastsPage(rkey) ? " The time is kept here." : "";
      return el("p", { class: "muted" }, `Loading the form that posts your time…${kept}`);
    }
    const words = outlastsPage(rkey)
      ? `Your time is kept here. ${notLoaded("The form that posts it")}`
      : "The form that posts your time could not be loaded, and storage is blocked or full.";
    return el("p", { class: "problem" }, words);
  }

  private identity(): Child[] {
    if (this.signingIn) return [el("p", { class: "muted" }, "Signing in…")];
    const account = currentAccount();
    const problem =
      this.accountProblem &&
      el("p", { class: "problem", role: "alert" }, this.accountProblem.message);
    if (!account) {
      const pitch = "Sign in with a Bluesky or other ATProto handle to post your times.";
      return [problem ?? el("p", { class: "muted" }, pitch), (this.form ??= signInForm("Sign in"))];
    }
    const href = playerUrl(account.did);
    return [
      el("a", { class: "clip", href, title: "Your scores" }, verifiedName(account)),
      button("Sign out", "quiet", signOut),
      problem,
    ];
  }
}

/** Mount once, when the page loads: it also completes a sign-in that the page is returning from. */
export function mountPosting(
  slots: Slots,
): Pick<Posting, "prepare" | "offer" | "offerParked" | "post" | "withdraw" | "offeredState"> {
  return new Posting(slots);
}
