import { currentAccount, deleteScore } from "../../network/account.ts";
import { describeFailure, type PastScore, type PlayerPage } from "../../network/api.ts";
import { Problem } from "../../network/problems.ts";
import { leaderboardName, formatDate, formatScore } from "../../panels/figures.ts";
import { replayUrl } from "../../panels/links.ts";
import { MoreButton } from "../../panels/more.ts";
import { signInForm } from "../../panels/posting/sign-in.ts";
import { explainCode } from "../../panels/reasons.ts";
import { noReplayMark, reviewedMark, trustBadge } from "../../panels/verdicts.ts";
import { el, fill, iconButton, setText, showInOrder } from "../../shell/dom.ts";

const BIN = "M5 7h14M10 7V5h4v2M7 7l1 12h8l1-12";

/** Every score of one player, newest first. Rows that have not changed keep their elements. */
export class PostedScores {
  readonly list = el("ol");
  private items = new Map<string, HTMLElement>();
  /** By URI, so that a verdict which redraws a row leaves its open question standing. */
  private readonly questions = new Map<string, HTMLElement>();
  private readonly more = new MoreButton("Show more", () => void this.showMore());
  private readonly note = el("p", { class: "muted", role: "status" });
  readonly element = el(
    "section",
    { class: "card history" },
    el("h2", {}, "Posted scores"),
    this.list,
    this.more.element,
    this.note,
  );

  constructor(private readonly loadMore: () => Promise<void>) {}

  show({ did, history, cursor }: PlayerPage): void {
    const isOwn = did === currentAccount()?.did;
    const uris = new Set(isOwn ? history.map(({ uri }) => uri) : []);
    for (const uri of this.questions.keys()) if (!uris.has(uri)) this.questions.delete(uri);
    this.items = new Map(
      history.map((score) => {
        const key = JSON.stringify([score, isOwn]);
        return [key, this.items.get(key) ?? this.item(score, isOwn)];
      }),
    );
    showInOrder(this.list, [...this.items.values()]);
    this.more.show(cursor !== null);
    setText(this.note, history.length ? "" : "No scores yet.");
  }

  private async showMore(): Promise<void> {
    this.more.show(true, true);
    try {
      await this.loadMore();
    } catch (error) {
      this.more.show(true);
      setText(this.note, describeFailure(error));
    }
  }

  private item(score: PastScore, isOwn: boolean): HTMLElement {
    const value = formatScore(score);
    const badge = trustBadge(score.trust, score.site);
    if (score.reason) badge.title = explainCode(score.reason, score.site);
    const question = this.questions.get(score.uri) ?? el("div", { class: "question" });
    if (isOwn) this.questions.set(score.uri, question);
    return el(
      "li",
      {},
      el(
        "a",
        { href: replayUrl(score.uri) },
        el("bdi", { class: "figure" }, value),
        el(
          "span",
          { class: "which" },
          el("bdi", { class: "clip two-lines" }, leaderboardName(score)),
          noReplayMark(score, score.site),
          reviewedMark(score),
        ),
        badge,
        el("span", { class: "when muted" }, formatDate(score.createdAt)),
      ),
      isOwn && iconButton(`Delete ${value}`, BIN, () => this.ask(score, question)),
      question,
    );
  }

  /** The row goes when the page hears of the deletion, as it does in every other tab. */
  private ask(score: PastScore, question: HTMLElement): void {
    if (question.ariaBusy === "true") return;
    const text = el("p", { role: "alert" }, "Delete this score from your account for good?");
    const keep = el("button", { class: "button", onclick: () => fill(question) }, "Keep");
    const confirm = el("button", { class: "button problem" }, "Delete");
    const setBusy = (busy: boolean) => {
      question.ariaBusy = String(busy);
      keep.disabled = confirm.disabled = busy;
      setText(confirm, busy ? "Deleting…" : "Delete");
    };
    confirm.onclick = async () => {
      setBusy(true);
      try {
        await deleteScore(score.did, score.uri);
      } catch (error) {
        setBusy(false);
        const problem = error instanceof Problem ? error : new Problem(describeFailure(error));
        text.className = "problem";
        setText(text, problem.message);
        // After a lost answer the score may be gone, so "Keep" would promise too much.
        setText(keep, "Close");
        if (problem.remedy === "sign-in") fill(question, text, signInForm("Sign in again"));
      }
    };
    fill(question, text, keep, confirm);
    keep.focus();
  }
}
