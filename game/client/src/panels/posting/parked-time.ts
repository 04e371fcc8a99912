/** One parked clear: what is known of its witness, and what the player can do with it next. */

import { currentAccount } from "../../network/account.ts";
import { isDaily } from "../../network/daily/first-result.ts";
import { catchUp, postParked, type Wish } from "../../network/outbox.ts";
import {
  deadlineOf,
  isWaiting,
  outlastsPage,
  type Parked,
  readParked,
  timeToPost,
  updateParked,
  witnessOf,
} from "../../network/parked.ts";
import { asProblem, type Problem } from "../../network/problems.ts";
import { type Child, el } from "../../shell/dom.ts";
import { type Segmented, segmented } from "../../shell/segmented.ts";
import { formatTime } from "../../shell/time.ts";
import { busyButton, button } from "../buttons.ts";
import { leaderboardName } from "../figures.ts";
import { replayUrl } from "../links.ts";
import { signInForm } from "./sign-in.ts";
import { explainCode } from "../reasons.ts";
import { trustBadge } from "../verdicts.ts";

const muted = (text: string) => el("p", { class: "muted" }, text);

const ARRIVED_LATE =
  "Your win arrived late, so its witnessed time is the server's, less one second.";

const JOINS_THE_DAY = "Posting adds it to the day's results, as a public record in your account.";

/** Whether it is a late win whose player can still have either time. */
const hasTwoTimes = (parked: Parked) =>
  Boolean(parked.late) && !parked.uri && witnessOf({ ...parked, unsigned: false }) === "witnessed";

function deadlineNote(parked: Parked): string | false {
  const witness = witnessOf(parked);
  if (parked.uri || parked.issued || witness === "none") return false;
  if (witness === "lapsed") return "Unwitnessed: its 24 hours to be signed are over.";
  if (witness === "awaited") return "Unwitnessed, unless the server answers when you post it.";
  const format = { weekday: "short", hour: "numeric", minute: "2-digit" } as const;
  const when = new Date(deadlineOf(parked)).toLocaleString(undefined, format);
  return `Post it by ${when} to keep it witnessed.`;
}

/** Where the time is now, if the player might think otherwise. */
function fateOf({ rkey, sentTo }: Parked): string {
  const did = currentAccount()?.did;
  const fate = [];
  if (sentTo && did && sentTo !== did) {
    fate.push("It may have been posted to the account that you used before.");
  } else if (sentTo) {
    fate.push(`It may have been posted. Trying again${did ? "" : " on that account"} is safe.`);
  }
  if (!outlastsPage(rkey)) {
    fate.push("Storage is blocked or full, so this time lasts only until you leave the page.");
  }
  return fate.join(" ");
}

export class ParkedTime {
  /** Whether the player has done something with it on this page, which keeps it in the list. */
  handled = false;
  problem: Problem | null = null;
  private posting = false;
  /** The account that the player has agreed to post to, although another may hold the time. */
  private alsoTo: string | undefined;
  /** Kept between renders, so that nobody's typing is lost. */
  private form: HTMLElement | undefined;
  /** Kept too, for the focus. Its value is whether to post the player's own time. */
  private chooser: Segmented<boolean> | undefined;

  constructor(
    private readonly rkey: string,
    private readonly onChange: () => void,
  ) {}

  async catchUp(parked: Parked, did: string): Promise<void> {
    if (this.handled) return;
    await catchUp(parked, did);
    if (readParked(this.rkey)?.uri !== parked.uri) this.handled = true;
    this.onChange();
  }

  async post(wish: Wish = {}): Promise<void> {
    const account = currentAccount();
    if (!account || this.posting) return;
    this.posting = this.handled = true;
    this.onChange();
    const twice = this.alsoTo === account.did;
    this.problem = await postParked(this.rkey, account.did, { ...wish, twice }).then(
      () => null,
      asProblem,
    );
    this.posting = false;
    this.onChange();
  }

  /** `reporting` is whether the dealer is being told of the win. */
  witnessNote(parked: Parked, reporting: boolean): Child[] {
    const { verdict, record } = parked;
    if (isDaily(parked)) return [isWaiting(parked) && JOINS_THE_DAY];
    if (!record.replay) return ["This game is too long for a replay, so it is posted without one."];
    if (reporting && !verdict) return ["Asking the server to witness it…"];
    const deadline = deadlineNote(parked);
    const time = formatTime(timeToPost(parked));
    if (parked.late && witnessOf(parked) === "witnessed") {
      return [trustBadge("witnessed"), ` ${time}. ${ARRIVED_LATE} `, deadline];
    }
    if (hasTwoTimes(parked)) return [`${time}, unwitnessed, with its replay. ${ARRIVED_LATE}`];
    if (!verdict || parked.unsigned || witnessOf(parked) === "lapsed") {
      return [deadline || "Unwitnessed. Its replay is posted with it."];
    }
    const note = verdict.reason ? explainCode(verdict.reason) : "Dealt and timed by the server.";
    return [trustBadge(verdict.trust), ` ${note} `, deadline];
  }

  /** `label` is for the button that posts it. */
  actions(parked: Parked, label: string): Child[] {
    const { uri } = parked;
    const { problem } = this;
    if (parked.deleted) return [muted("Posted, then deleted from your account.")];
    if (uri) {
      const watch = el("a", { href: replayUrl(uri) }, "Watch the replay");
      const done =
        isDaily(parked) || witnessOf(parked) === "witnessed" ? "Posted. " : "Posted, unwitnessed. ";
      return [el("p", { class: "posted", role: "status" }, done, watch)];
    }
    if (parked.preceded) {
      const words =
        "Not posted: your account has an earlier result for this day, and that one counts.";
      return [el("p", { class: "muted", role: "status" }, words)];
    }
    if (parked.discarded) {
      const undo = button("Undo", "undo", () => this.setDiscarded(false));
      return [el("span", { class: "muted" }, "Discarded."), undo];
    }
    if (this.posting) return [busyButton("Posting…")];

    const remedy = problem?.remedy;
    const asks = remedy === "await-witness" || remedy === "post-unwitnessed";
    const fate = fateOf(parked);
    const cost = asks && parked.fast ? " Unwitnessed, it is too fast to be ranked." : "";
    const words = `${problem?.message ?? ""} ${fate || "Your time is kept here."}${cost}`;
    const message = problem
      ? el("p", { class: "problem", role: "alert" }, words)
      : fate && muted(fate);
    const choice = this.timeChoice(parked);
    if (!currentAccount() || remedy === "sign-in") {
      return [message, choice, (this.form ??= signInForm("Sign in and post", this.rkey))];
    }
    if (remedy === "post-twice") {
      const agree = () => {
        this.alsoTo = currentAccount()?.did;
        void this.post();
      };
      return [message, button("Post here too", "", agree)];
    }
    const failed = problem && remedy !== "choose-time";
    return [
      message,
      choice,
      remedy !== "post-unwitnessed" &&
        button(failed ? "Try again" : label, "primary", () => void this.post()),
      asks && button("Post unwitnessed", "", () => void this.post({ unsigned: true })),
    ];
  }

  listItem(parked: Parked, actions: Child[]): HTMLElement {
    const { record, uri, discarded } = parked;
    const note = [hasTwoTimes(parked) && ARRIVED_LATE, deadlineNote(parked)]
      .filter(Boolean)
      .join(" ");
    const discard = () => this.setDiscarded(true);
    return el(
      "li",
      { class: discarded && "discarded", "data-rkey": this.rkey },
      el(
        "div",
        { class: "what" },
        el("span", { class: "figure" }, formatTime(timeToPost(parked))),
        el("span", { class: "muted which" }, leaderboardName(record)),
        witnessOf(parked) === "witnessed" && trustBadge("witnessed"),
        !uri && !discarded && !this.posting && button("Discard", "quiet", discard),
      ),
      note && el("p", { class: "muted deadline" }, note),
      el("div", { class: "post-actions" }, ...actions),
    );
  }

  /** There is no choice while a post may have arrived, since the repo would hold the other time. */
  private timeChoice(parked: Parked): Child {
    const { late, record, fast, sentTo, unsigned = false } = parked;
    if (!late || sentTo || !hasTwoTimes(parked)) return null;
    const times = [
      [false, `${formatTime(late)} witnessed`],
      [true, `${formatTime(record.value)} ${fast ? "unranked" : "unwitnessed"}`],
    ] as const;
    this.chooser ??= segmented("Which time", times, unsigned, (own) => {
      updateParked(this.rkey, { unsigned: own || undefined });
      this.problem = null;
      this.onChange();
    });
    this.chooser.select(unsigned);
    return this.chooser.element;
  }

  private setDiscarded(discarded: boolean): void {
    updateParked(this.rkey, { discarded });
    this.handled = true;
    this.problem = null;
    this.onChange();
    document.querySelector<HTMLElement>(`[data-rkey="${this.rkey}"] button`)?.focus();
  }
}
