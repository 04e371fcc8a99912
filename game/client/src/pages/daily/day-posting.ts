import { DAILY_MS } from "../../engine/daily/calendar.ts";
import { onAccountChange } from "../../network/account.ts";
import { dailyKey, parkDaily, posterOf } from "../../network/daily/first-result.ts";
import { isWaiting, readParked } from "../../network/parked.ts";
import { type ScoreRecord, scoreUri } from "../../network/record.ts";
import { mountPosting, type Slots } from "../../panels/posting/posting.ts";
import type { DayNews } from "./news.ts";

const INDEXED_WITHIN_MS = 20_000;

/** It is `waiting`, and then `settled`, once the posting panel has taken over from the Post button. */
export type PostingState =
  | "possible"
  | "waiting"
  | "settled"
  | "posted"
  | "posted-by-other"
  | "too-short"
  | "too-long"
  | "none";

/** Hands a day's result to the posting panel. It enters the outbox only when Post is pressed. */
export class DayPosting {
  private readonly panel: ReturnType<typeof mountPosting>;
  /** The key of the result that the panel has. */
  private offered: string | null = null;

  /** When this page first knew the offered result to be posted; 0 if it was when the page opened. */
  private postedAt: number | undefined;

  constructor(private readonly slots: Slots) {
    this.panel = mountPosting(slots);
    // That one account had an earlier result says nothing about the next.
    onAccountChange(() => {
      if (this.offered && readParked(this.offered)?.preceded) this.withdraw();
    });
  }

  /** Fetches what a post will need, since the server may be gone by then. */
  prepare(): void {
    void this.panel.prepare();
  }

  /** A post that was asked for on an earlier page, or in another tab, goes on from where it was. */
  follow(date: string): void {
    const rkey = dailyKey(date);
    if (rkey === this.offered) return;
    const parked = readParked(rkey);
    if (parked && !parked.discarded && !parked.deleted) {
      this.offered = rkey;
      this.postedAt = parked.uri ? 0 : undefined;
      this.panel.offerParked(rkey);
    } else if (this.offered) {
      this.withdraw();
    }
  }

  private withdraw(): void {
    this.offered = null;
    this.panel.withdraw();
  }

  async post(record: ScoreRecord): Promise<void> {
    this.offered = parkDaily(record);
    this.postedAt = undefined;
    await this.panel.post(this.offered);
    // The Post button has gone, and the focus with it.
    this.slots.result.querySelector<HTMLElement>("input, button, a")?.focus();
  }

  /** Whether this account's post has had its time to reach the index, and is not counted there. */
  isUncounted({ actor, isListed, spread, error }: DayNews): boolean {
    const parked = this.offered && readParked(this.offered);
    if (!actor || !parked || parked.deleted || parked.uri !== scoreUri(actor, parked.rkey))
      return false;
    this.postedAt ??= Date.now();
    return (
      isListed &&
      !error &&
      spread?.pending === 0 &&
      !spread.you &&
      Date.now() - this.postedAt > INDEXED_WITHIN_MS
    );
  }

  /** Of this browser's own result. */
  stateOf({ game, value }: ScoreRecord, { actor, spread }: DayNews): PostingState {
    if (actor && (posterOf(game) ?? actor) !== actor) return "posted-by-other";
    const parked = this.offered && readParked(this.offered);
    if (parked) return isWaiting(parked) ? "waiting" : "settled";
    if (spread?.you) return "posted";
    return value > DAILY_MS.most ? "too-long" : value < DAILY_MS.least ? "too-short" : "possible";
  }
}
