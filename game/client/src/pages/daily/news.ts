/** Keeps what the index knows of one day loaded, through failures and changes. */

import { DAILY_SITE } from "../../engine/daily/calendar.ts";
import { currentAccount } from "../../network/account.ts";
import { ApiError, type DailySpread, type DailyStreak } from "../../network/api.ts";
import { posterOf } from "../../network/daily/first-result.ts";
import { getSpread, getStreak } from "../../network/daily/reads.ts";
import { watchLeaderboard } from "../../network/live.ts";
import { type Standings, StandingsLoader } from "../../network/standings.ts";
import { daySlot } from "../../play/daily/days.ts";
import { readConfig } from "../../shell/config.ts";
import { pause } from "../../shell/time.ts";

const REFRESH_GAP_MS = 1000;
const RETRY_MS = 5000;

/** It is of one account. After a sign-in or a sign-out the page makes another. */
export class DayNews {
  readonly actor = currentAccount()?.did;
  /** False on an instance whose `ORBVIEW_SITES` leaves the daily out. */
  readonly isListed = readConfig().sites?.includes(DAILY_SITE) ?? true;
  spread: DailySpread | null = null;
  /** The value that the spread's `slower` was counted from, if there is one. */
  placed: number | undefined;
  error: ApiError | null = null;
  streak: DailyStreak | null = null;
  following: Standings = { leaderboard: null, error: null };
  private readonly followed: StandingsLoader | undefined;
  private readonly stopWatching: () => void;
  private value: number | undefined;
  private stale = false;
  private streakIsStale = true;
  private busy = false;
  private stopped = false;

  /** What `earlier` knew of the player's days stands until it has been read again. */
  constructor(
    readonly date: string,
    private readonly onChange: () => void,
    earlier?: DayNews,
  ) {
    if (earlier && earlier.actor === this.actor) this.streak = earlier.streak;
    this.value = daySlot(date).read()?.finish?.value;
    const board = { site: DAILY_SITE, game: date, unit: "ms", higherIsBetter: false };
    if (this.actor) {
      const query = { ...board, actor: this.actor, follows: this.actor };
      this.followed = new StandingsLoader(query, (standings) => {
        this.following = standings;
        onChange();
      });
    }
    this.stopWatching = watchLeaderboard(DAILY_SITE, date, {
      changed: (version) => {
        this.followed?.refresh(version);
        this.refresh();
      },
      connected: () => undefined,
    });
    this.refresh();
  }

  refresh(): void {
    this.stale = true;
    if (!this.busy) void this.run();
  }

  /** Asks again if this browser's result is no longer the one that was asked about. */
  place(value: number | undefined): void {
    if (value === this.value) return;
    this.value = value;
    this.refresh();
  }

  showMore(): void {
    this.followed?.showMore();
  }

  stop(): void {
    this.stopped = true;
    this.followed?.stop();
    this.stopWatching();
  }

  private async run(): Promise<void> {
    this.busy = true;
    while (this.stale && !this.stopped) {
      this.stale = false;
      this.error = await this.load().then(
        () => null,
        (error: unknown) => (error instanceof ApiError ? error : new ApiError(200, String(error))),
      );
      this.onChange();
      this.stale ||= this.error?.passing === true;
      await pause(this.error ? RETRY_MS : REFRESH_GAP_MS);
    }
    this.busy = false;
  }

  private async load(): Promise<void> {
    const { date, value } = this;
    // After a sign-out, the player's own result must not be counted among the others.
    const actor = this.actor ?? posterOf(date);
    let spread = await getSpread({ date, actor, value });
    if (spread.you && spread.you.value !== (value ?? spread.you.value)) {
      spread = await getSpread({ date, actor });
    }
    if (spread.you?.uri !== this.spread?.you?.uri) this.streakIsStale = true;
    this.spread = spread;
    this.placed = spread.you?.value ?? value;
    if (this.actor && this.streakIsStale) {
      this.streak = await getStreak(this.actor);
      this.streakIsStale = false;
    }
  }
}
