import { dailyKey, LONGEST_MS, parkDaily, SHORTEST_MS } from "../../network/daily/first-result.ts";
import { readParked } from "../../network/parked.ts";
import type { ScoreRecord } from "../../network/record.ts";
import { mountPosting, type Slots } from "../../panels/posting.ts";

/** `offered` once the posting panel has taken over from the Post button. */
export type PostingState = "possible" | "offered" | "posted" | "too-short" | "too-long" | "none";

/** Hands a day's result to the posting panel. It enters the outbox only when Post is pressed. */
export class DayPosting {
  private readonly panel: ReturnType<typeof mountPosting>;
  /** The key of the result that the panel has. */
  private offered: string | null = null;

  constructor(private readonly slots: Slots) {
    this.panel = mountPosting(slots);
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
      this.panel.offerParked(rkey);
    } else if (this.offered) {
      this.offered = null;
      this.panel.withdraw();
    }
  }

  async post(record: ScoreRecord): Promise<void> {
    this.offered = parkDaily(record);
    await this.panel.post(this.offered);
    // The Post button has gone, and the focus with it.
    this.slots.result.querySelector<HTMLElement>("input, button, a")?.focus();
  }

  /** Of this browser's own result. `isIndexed` is whether the index has it from this account. */
  stateOf({ value }: ScoreRecord, isIndexed: boolean): PostingState {
    if (this.offered && readParked(this.offered)) return "offered";
    if (isIndexed) return "posted";
    return value > LONGEST_MS ? "too-long" : value < SHORTEST_MS ? "too-short" : "possible";
  }
}
