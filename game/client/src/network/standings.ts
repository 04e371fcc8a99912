import { ApiError, type LeaderboardPage, type LeaderboardQuery, getLeaderboard } from "./api.ts";
import { MOST_PAGE_ROWS, PAGE_ROWS } from "./paging.ts";

/** A busy leaderboard sends events faster than anyone reads, and than the rate limit allows. */
const REFRESH_GAP_MS = 500;
const RETRY_MS = 5000;

export interface Standings {
  /** All the rows asked for so far. Null while loading, or if the first load failed. */
  leaderboard: LeaderboardPage | null;
  /** Why the last load failed. */
  error: ApiError | null;
}

/** Reads one page of a leaderboard. Rejects with `ApiError`. */
export type PageReader = (
  query: LeaderboardQuery,
  before?: LeaderboardPage,
) => Promise<LeaderboardPage>;

/** Keeps the top of one leaderboard loaded, through failures and changes. */
export class StandingsLoader {
  private leaderboard: LeaderboardPage | null = null;
  private version: number | undefined;
  private stale = true;
  private wantsMore = false;
  private busy = false;
  /** Holds back the next refresh, but not a visitor who asks for more. */
  private resting = false;
  private stopped = false;
  private retry: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly query: LeaderboardQuery,
    private readonly onChange: (standings: Standings) => void,
    private rows = PAGE_ROWS,
    private readonly read: PageReader = getLeaderboard,
  ) {
    void this.run();
  }

  refresh(version = this.version): void {
    this.version = version;
    this.stale = true;
    void this.run();
  }

  /** Adds a page to those on show. Returns how many rows that will make, at most. */
  showMore(): number {
    this.rows = (this.leaderboard?.rows.length ?? 0) + PAGE_ROWS;
    this.wantsMore = true;
    void this.run();
    return this.rows;
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.retry);
  }

  private async run(): Promise<void> {
    const afresh = this.stale && !this.resting && !this.wantsMore;
    if (this.busy || this.stopped || !(afresh || this.wantsMore)) return;
    this.busy = true;
    if (afresh) {
      this.stale = false;
      clearTimeout(this.retry);
    }
    const started = performance.now();
    const error = await this.load(afresh ? null : this.leaderboard);
    this.busy = this.wantsMore = false;
    if (afresh) this.rest(performance.now() - started);
    this.report(error);
    void this.run();
  }

  /** The gap runs from the start of a load, but a slow server rests as long as it worked. */
  private rest(tookMs: number): void {
    const gapMs = REFRESH_GAP_MS * Math.ceil(this.rows / PAGE_ROWS);
    const wake = () => {
      this.resting = false;
      void this.run();
    };
    this.resting = true;
    setTimeout(wake, Math.max(gapMs - tookMs, tookMs));
  }

  private report(error: ApiError | null): void {
    if (this.stopped) return;
    if (error?.passing) {
      clearTimeout(this.retry);
      this.retry = setTimeout(() => this.refresh(), RETRY_MS);
    }
    this.onChange({ leaderboard: this.leaderboard, error });
  }

  /** Reads on from the end of `start`, or else from the top, until there are enough rows. */
  private async load(start: LeaderboardPage | null): Promise<ApiError | null> {
    const query = { limit: PAGE_ROWS, ...this.query, version: this.version };
    try {
      let all = start ?? (await this.read(query));
      while (all.cursor && all.rows.length < this.rows && !this.stopped) {
        const limit = Math.min(this.rows - all.rows.length, MOST_PAGE_ROWS);
        const next = await this.read({ ...query, limit, cursor: all.cursor }, all);
        const shown = new Set(all.rows.map((row) => row.did));
        all = { ...next, rows: [...all.rows, ...next.rows.filter((row) => !shown.has(row.did))] };
      }
      this.leaderboard = all;
      return null;
    } catch (error) {
      if (error instanceof ApiError) return error;
      throw error;
    }
  }
}
