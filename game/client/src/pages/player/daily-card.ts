import { currentAccount } from "../../network/account.ts";
import { getStreak } from "../../network/daily/reads.ts";
import { countOf } from "../../panels/figures.ts";
import { localDate } from "../../play/daily/dates.ts";
import { currentStreak } from "../../play/daily/streak.ts";
import { el, fill, fitted } from "../../shell/dom.ts";

/** The daily has no best and no rank, so its card has the streak. It is hidden until that is known. */
export class DailyCard {
  readonly element = el("li", { class: "card", hidden: true });
  private did = "";

  async show(did: string): Promise<void> {
    if (did !== this.did) this.element.hidden = true;
    this.did = did;
    const known = await getStreak(did).catch(() => null);
    if (!known || did !== this.did) return;
    // Another player's day may not be over yet, though the visitor's is.
    const isOwn = did === currentAccount()?.did;
    const streak = isOwn ? currentStreak(new Set(known.days), localDate()) : known.current;
    this.element.hidden = known.played.length === 0;
    fill(
      this.element,
      el("a", { class: "muted board-name", href: "/daily/" }, "Orb Daily"),
      fitted(el("a", { class: "figure", href: "/daily/" }, countOf(known.played.length, "day"))),
      el("p", { class: "muted" }, streak > 0 ? `${streak}-day streak` : "No streak now"),
    );
  }
}
