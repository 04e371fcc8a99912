import { GUESS_MS } from "../../engine/daily/calendar.ts";
import { button } from "../../panels/buttons.ts";
import { guessCount, penalty } from "../../panels/guesses.ts";
import { avatar } from "../../panels/people.ts";
import { msUntilTomorrow } from "../../play/daily/dates.ts";
import { type Child, el, fill, setText } from "../../shell/dom.ts";
import { formatSpan, formatTime } from "../../shell/time.ts";
import { NO_STREAK, sharedNote, todayLink } from "./cards.ts";
import type { PostingState } from "./day-posting.ts";
import { followedRows } from "./following.ts";
import type { DayNews } from "./news.ts";
import type { Result } from "./result.ts";
import { spreadParts } from "./spread.ts";
import { formatWait, shortDay } from "./words.ts";

const MOST_FACES = 4;
const ABOUT_POSTING = "Post adds it to the day's results. That is not a Bluesky post.";

export interface ResultCommands {
  share(): void;
  post(): void;
  practise(): void;
  showFollowing(): void;
  showDays(): void;
}

export interface ResultState {
  result: Result;
  news: DayNews;
  today: string;
  streak: number;
  shared: string | undefined;
  posting: PostingState;
  /** The address of the game's review, if it is kept. */
  review: string | undefined;
  /** Whether the result will be gone with the page. */
  unsaved: boolean;
  uncounted: boolean;
  hasBoard: boolean;
}

/** A finished day. Its controls are made once, so that news takes the focus from none of them. */
export class ResultCard {
  /** Where the posting panel puts its part. */
  readonly posting = el("div", { class: "posting-slot" });
  private readonly verdict = el("h2", { class: "verdict" });
  private readonly final = el("p", { class: "final" });
  private readonly sum = el("p", { class: "sum muted" });
  private readonly caveat = el("p", { class: "muted caveat" });
  private readonly spread = el("div", { class: "spread" });
  private readonly shared = el("div", { class: "shared-slot" });
  private readonly faces: HTMLElement;
  private readonly share: HTMLElement;
  private readonly post: HTMLElement;
  private readonly aboutPosting = el("p", { class: "muted not-a-post" }, ABOUT_POSTING);
  private readonly again: HTMLElement;
  private readonly review = el("a", { class: "button" }, "Review");
  private readonly wait = el("span", { class: "muted" });
  private readonly today = todayLink();
  readonly children: Child[];

  constructor(commands: ResultCommands) {
    this.faces = el("button", { class: "faces", onclick: () => commands.showFollowing() });
    this.post = button("Post", "", () => commands.post());
    this.share = button("Share", "primary", () => commands.share());
    this.share.ariaHasPopup = "dialog";
    const days = button("Earlier days", "days-button", () => commands.showDays());
    this.again = button("Practise", "quiet", () => commands.practise());
    this.children = [
      this.verdict,
      this.final,
      this.sum,
      this.caveat,
      this.spread,
      this.faces,
      this.share,
      el("div", { class: "card-buttons" }, this.post, this.review, days),
      this.aboutPosting,
      this.posting,
      this.shared,
      el("footer", {}, this.wait, this.today, this.again),
    ];
  }

  update(state: ResultState): void {
    const { result, news, today, streak, shared, posting, review } = state;
    const { value, guesses } = result;
    setText(this.verdict, guesses === 0 ? "CLEARED — PURE" : "CLEARED");
    this.verdict.classList.toggle("pure", guesses === 0);
    const run =
      !result.late && streak > 0 && el("span", { class: "badge streak" }, `${streak}-day streak`);
    fill(this.final, el("span", { class: "figure" }, formatTime(value)), run);
    const sum = guesses
      ? `${formatSpan(value - guesses * GUESS_MS)} ${penalty(guesses)} for ${guessCount(guesses)}`
      : guesses === 0 && "no guesses";
    setText(this.sum, [shortDay(news.date), sum].filter(Boolean).join(" · "));
    setText(this.caveat, caveatsOf(state).filter(Boolean).join(" "));
    fill(this.spread, ...spreadParts(news, value));
    this.showFaces(news, value);

    // A post that is under way has the lead until it is done.
    this.share.classList.toggle("primary", posting !== "waiting");
    this.post.hidden = this.aboutPosting.hidden = posting !== "possible";
    this.posting.hidden = posting !== "waiting" && posting !== "settled";
    this.again.hidden = !state.hasBoard;
    this.review.hidden = !review;
    this.review.href = review ?? "";
    const note = shared ? sharedNote(shared, today) : null;
    // Putting the same note in again would take the focus from its link.
    if (note?.textContent !== this.shared.textContent) fill(this.shared, note);
    this.today.hidden = news.date === today;
    setText(this.wait, news.date === today ? `Next board in ${formatWait(msUntilTomorrow())}` : "");
  }

  private showFaces(news: DayNews, value: number): void {
    const rows = followedRows(news);
    const { leaderboard } = news.following;
    this.faces.hidden = !news.isListed;
    this.faces.classList.toggle("nobody", rows.length === 0);
    if (rows.length === 0) {
      setText(this.faces, "People you follow");
      return;
    }
    const count = (leaderboard?.players ?? 0) - (leaderboard?.you ? 1 : 0);
    const slower = rows.filter((row) => row.value > value).length;
    const who = count === 1 ? "1 person you follow" : `${count.toLocaleString()} people you follow`;
    // Only a whole list can say how many are slower.
    const beaten = slower < count ? `${slower} of ${who}` : who;
    const words = slower > 0 && !leaderboard?.cursor ? `Ahead of ${beaten}` : `${who} played`;
    fill(
      this.faces,
      ...rows.slice(0, MOST_FACES).map(avatar),
      el("span", { class: "words" }, words),
    );
  }
}

function caveatsOf({ result, posting, unsaved, uncounted }: ResultState): (string | false)[] {
  const { local, displaced, late } = result;
  return [
    displaced !== undefined &&
      `You posted this result earlier, so it is the one that counts. Your game here took ${formatTime(displaced)}.`,
    !local && displaced === undefined && "You posted this result from elsewhere.",
    late && NO_STREAK,
    posting === "posted" && "It has been posted.",
    posting === "posted-by-other" && "This browser's result has been posted to another account.",
    uncounted &&
      "This server has not counted it so far. It will not if it beats a result that you deleted.",
    posting === "too-short" && "It is too short to be posted.",
    posting === "too-long" && "A result of over a year cannot be posted.",
    unsaved && "Storage is blocked or full, so it lasts only until you leave the page.",
  ];
}
