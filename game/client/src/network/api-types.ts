// Generated from /openapi.json by `make api-types`. Do not edit.

export type AnySchema =
  | Best
  | BoardChoice
  | BoardsRuling
  | Case
  | DailyBoard
  | DailySpread
  | DailyStreak
  | Decision
  | DecisionKind
  | Dossier
  | Evidence
  | Flag
  | FullScore
  | GameRules
  | GamesPage
  | Health
  | HealthCheck
  | HiddenBoards
  | Leaderboard
  | LeaderboardPage
  | ListedSite
  | LogPage
  | Manifest
  | ManifestFetch
  | ManifestFile
  | MaskPart
  | ModeratorSession
  | Observation
  | Outcome
  | PastScore
  | Period
  | PlayerPage
  | PlayerRuling
  | QueuePage
  | Reason
  | RecordTimes
  | ReportReceipt
  | Row
  | RunDeal
  | RunRecord
  | RunTime
  | RunVerdict
  | Score
  | ScoreReport
  | ScoreRuling
  | ScoreUnderReview
  | SiteManifest
  | SitesPage
  | Sort
  | SpreadBin
  | StartedRun
  | Status
  | Trust
  | TrustFloor
  | UndoRuling
  | Why
  | WitnessKeys
  | GetBoardQuery
  | GetScoreQuery
  | ListSitesQuery
  | ListGamesQuery
  | GetManifestQuery
  | GetPlayerQuery
  | GetRecordsQuery
  | GetCardQuery
  | FollowBoardQuery
  | GetDailyQuery
  | GetDailySpreadQuery
  | GetDailyStreakQuery
  | GetQueueQuery
  | GetEvidenceQuery
  | GetDossierQuery
  | GetLogQuery;
export type Trust = "rejected" | "claimed" | "checked" | "replayed" | "witnessed";
export type Flag = "fast" | "click-rate" | "bad-witness";
export type Reason =
  | "not-a-score"
  | "pending"
  | "verifier-error"
  | "no-checker"
  | "too-early"
  | "not-pure"
  | "no-detail"
  | "bad-first-cell"
  | "bad-replay"
  | "undecided"
  | "not-cleared"
  | "guessed"
  | "time-mismatch"
  | "guess-mismatch"
  | "impossible-speed"
  | "no-replay"
  | "board-mismatch"
  | "easy-board"
  | "needs-witness"
  | "known-board"
  | "wrong-unit"
  | "wrong-direction"
  | "out-of-bounds"
  | "bad-signature"
  | "within-bounds";
export type Why = "flagged" | "signalled" | "reported" | "top-three";
export type MaskPart = "name" | "handle" | "avatar";
export type DecisionKind =
  | "hide"
  | "restore"
  | "approve"
  | "unapprove"
  | "ban"
  | "unban"
  | "mask"
  | "unmask"
  | "hide-board"
  | "restore-board"
  | "hide-site"
  | "restore-site";
export type Period = "all" | "week" | "today";
export type TrustFloor = "claimed" | "checked" | "replayed" | "witnessed";
export type Sort = "value" | "3bvs";

export interface Best {
  /**
   * The position in the order, which no two rows share.
   */
  rank: number;
  /**
   * One more than the number of better values, so equal ones share it.
   */
  place: number;
  players: number;
  site: string;
  /**
   * Empty if the scores name none.
   */
  game: string;
  /**
   * Empty if the scores name none.
   */
  unit: string;
  higherIsBetter: boolean;
  /**
   * From the site's manifest, as are the next three.
   */
  siteTitle: string | null;
  title: string | null;
  /**
   * Where it is played: the game's address, or the site's.
   */
  url: string | null;
  decimals: number | null;
  did: string;
  /**
   * Null if it is masked, or the appview has verified none.
   */
  handle: string | null;
  displayName: string | null;
  /**
   * The https URL of a thumbnail.
   */
  avatar: string | null;
  uri: string;
  value: number;
  /**
   * As the record has it.
   */
  createdAt: string;
  detail: string | null;
  trust: Trust;
  /**
   * The site, if it is `witnessed` by that site's key and not by an instance.
   */
  vouchedBy: string | null;
  flags: Flag[];
  /**
   * The board's 3BV, once it has been regenerated.
   */
  bbbv: number | null;
  hasReplay: boolean;
  /**
   * A moderator has approved this version of the record.
   */
  reviewed: boolean;
}
/**
 * Some of a site's leaderboards. Null means any.
 */
export interface BoardChoice {
  site: string;
  game: string | null;
  unit: string | null;
  higherIsBetter: boolean | null;
}
export interface BoardsRuling {
  action: "hide" | "restore";
  boards: BoardChoice;
  reason: string;
}
export interface Case {
  score: ScoreUnderReview;
  /**
   * Of all time, if this is its player's best.
   */
  rank: number | null;
  /**
   * Of all time, if this is its player's best.
   */
  place: number | null;
  reports: number;
}
export interface ScoreUnderReview {
  site: string;
  /**
   * Empty if the scores name none.
   */
  game: string;
  /**
   * Empty if the scores name none.
   */
  unit: string;
  higherIsBetter: boolean;
  did: string;
  /**
   * Null if it is masked, or the appview has verified none.
   */
  handle: string | null;
  displayName: string | null;
  /**
   * The https URL of a thumbnail.
   */
  avatar: string | null;
  uri: string;
  value: number;
  detail: string | null;
  trust: Trust;
  /**
   * The site, if it is `witnessed` by that site's key and not by an instance.
   */
  vouchedBy: string | null;
  flags: Flag[];
  /**
   * The board's 3BV, once it has been regenerated.
   */
  bbbv: number | null;
  hasReplay: boolean;
  /**
   * A moderator has approved this version of the record.
   */
  reviewed: boolean;
  /**
   * What held the score's trust down.
   */
  reason: Reason | null;
  mesh: string | null;
  cid: string;
  firstSeen: string;
  signals: string[];
  /**
   * Empty unless it waits.
   */
  why: Why[];
  /**
   * Where it entered a top three.
   */
  topRank: number | null;
  /**
   * The lowest level in that ranking.
   */
  topFloor: Trust | null;
  /**
   * Whether the public can see it.
   */
  shown: boolean;
  hidden: boolean;
  banned: boolean;
  boardHidden: boolean;
  /**
   * Moderators are sent these all the same.
   */
  masked: MaskPart[];
}
export interface DailyBoard {
  date: string;
  site: "orb-daily";
  /**
   * The date again: the `game` of the day's records.
   */
  game: string;
  /**
   * The id of the game that makes the board.
   */
  board: string;
  seed: string;
  /**
   * The cell that is dug first.
   */
  first: number;
}
export interface DailySpread {
  date: string;
  players: number;
  /**
   * The day's results that await a verdict.
   */
  pending: number;
  /**
   * At most 20.
   */
  bins: SpreadBin[];
  /**
   * Other players with a worse value than `value`, or else than `you`.
   */
  slower: number | null;
  /**
   * The row of `actor`, wherever it falls.
   */
  you?: Row | null;
  /**
   * The place that `value` would take, sharing any tie.
   */
  wouldPlace?: number;
}
export interface SpreadBin {
  from: number;
  /**
   * Just past its values. Null takes in all slower ones.
   */
  to: number | null;
  players: number;
}
export interface Row {
  /**
   * The position in the order, which no two rows share.
   */
  rank: number;
  /**
   * One more than the number of better values, so equal ones share it.
   */
  place: number;
  did: string;
  /**
   * Null if it is masked, or the appview has verified none.
   */
  handle: string | null;
  displayName: string | null;
  /**
   * The https URL of a thumbnail.
   */
  avatar: string | null;
  uri: string;
  value: number;
  /**
   * As the record has it.
   */
  createdAt: string;
  detail: string | null;
  trust: Trust;
  /**
   * The site, if it is `witnessed` by that site's key and not by an instance.
   */
  vouchedBy: string | null;
  flags: Flag[];
  /**
   * The board's 3BV, once it has been regenerated.
   */
  bbbv: number | null;
  hasReplay: boolean;
  /**
   * A moderator has approved this version of the record.
   */
  reviewed: boolean;
}
export interface DailyStreak {
  /**
   * Every date with a result that counts, newest first.
   */
  played: string[];
  /**
   * Those that were played on the day itself.
   */
  days: string[];
  /**
   * The latest unbroken run of `days`; 0 once a day is missed.
   */
  current: number;
  longest: number;
}
export interface Decision {
  id: number;
  at: string;
  action: DecisionKind;
  /**
   * A moderator's name, or `command line`.
   */
  by: string;
  reason: string;
  did: string | null;
  handle: string | null;
  uri: string | null;
  /**
   * As it is now; null if it is gone.
   */
  score: ScoreUnderReview | null;
  parts: MaskPart[];
  boards: BoardChoice | null;
  undoes: number | null;
  /**
   * False once it is undone or overtaken.
   */
  stands: boolean;
}
export interface Dossier {
  did: string;
  /**
   * Null if it is masked, or the appview has verified none.
   */
  handle: string | null;
  displayName: string | null;
  /**
   * The https URL of a thumbnail.
   */
  avatar: string | null;
  /**
   * False for a DID that the index has never met.
   */
  known: boolean;
  banned: boolean;
  masked: MaskPart[];
  /**
   * Newest first.
   */
  scores: ScoreUnderReview[];
  /**
   * Asks for the next page; null on the last.
   */
  cursor: string | null;
  log: LogPage;
}
export interface LogPage {
  decisions: Decision[];
  /**
   * Asks for the next page; null on the last.
   */
  cursor: string | null;
}
export interface Evidence {
  score: ScoreUnderReview;
  record: {
    [k: string]: unknown;
  };
  /**
   * Of all time, if this is its player's best.
   */
  rank: number | null;
  /**
   * Of all time, if this is its player's best.
   */
  place: number | null;
  /**
   * Names this state of the score. A decision on it sends this back.
   */
  seen: string;
  observations: Observation[];
  reports: ScoreReport[];
  /**
   * The earliest with its seed and first cell.
   */
  sameBoard: ScoreUnderReview[];
  player: Dossier;
}
export interface Observation {
  signal: string;
  raised: boolean;
  title: string;
  text: string;
}
export interface ScoreReport {
  at: string;
  text: string;
}
export interface FullScore {
  site: string;
  /**
   * Empty if the scores name none.
   */
  game: string;
  /**
   * Empty if the scores name none.
   */
  unit: string;
  higherIsBetter: boolean;
  /**
   * From the site's manifest, as are the next three.
   */
  siteTitle: string | null;
  title: string | null;
  /**
   * Where it is played: the game's address, or the site's.
   */
  url: string | null;
  decimals: number | null;
  did: string;
  /**
   * Null if it is masked, or the appview has verified none.
   */
  handle: string | null;
  displayName: string | null;
  /**
   * The https URL of a thumbnail.
   */
  avatar: string | null;
  uri: string;
  value: number;
  /**
   * As the record has it.
   */
  createdAt: string;
  detail: string | null;
  trust: Trust;
  /**
   * The site, if it is `witnessed` by that site's key and not by an instance.
   */
  vouchedBy: string | null;
  flags: Flag[];
  /**
   * The board's 3BV, once it has been regenerated.
   */
  bbbv: number | null;
  hasReplay: boolean;
  /**
   * A moderator has approved this version of the record.
   */
  reviewed: boolean;
  /**
   * What held the score's trust down.
   */
  reason: Reason | null;
  /**
   * The mesh on which the verdict was reached.
   */
  mesh: string | null;
  cid: string;
  record: {
    [k: string]: unknown;
  };
}
export interface GameRules {
  /**
   * A game's id; at most 64 bytes. Empty for scores that name none.
   */
  game: string;
  /**
   * The game's name, for people. With `pattern`, each * is filled in.
   */
  title?: string;
  /**
   * Where this game is played.
   */
  url?: string;
  /**
   * The lowest `value` that counts.
   */
  min?: number;
  /**
   * The highest `value` that counts.
   */
  max?: number;
  /**
   * Of scores that name none. A score in another unit is rejected; at most 32 bytes.
   */
  unit?: string;
  /**
   * Of scores that do not say. A score that says otherwise is rejected.
   */
  higherIsBetter?: boolean;
  /**
   * For display: with 2, the `value` 1234 is shown as 12.34.
   */
  decimals?: number;
}
export interface GamesPage {
  games: Leaderboard[];
  /**
   * Asks for the next page; null on the last.
   */
  cursor: string | null;
}
export interface Leaderboard {
  site: string;
  /**
   * Empty if the scores name none.
   */
  game: string;
  /**
   * Empty if the scores name none.
   */
  unit: string;
  higherIsBetter: boolean;
  /**
   * From the site's manifest, as are the next three.
   */
  siteTitle: string | null;
  title: string | null;
  /**
   * Where it is played: the game's address, or the site's.
   */
  url: string | null;
  decimals: number | null;
  players: number;
  scores: number;
  /**
   * The newest `createdAt`, or that score's arrival if earlier.
   */
  lastPlayedAt: string;
}
export interface Health {
  ok: boolean;
  /**
   * The server's clock.
   */
  now: string;
  /**
   * The messages of the checks that fail.
   */
  reasons: string[];
  /**
   * Only the database's, while that does not answer.
   */
  checks: HealthCheck[];
}
export interface HealthCheck {
  name: "database" | "ingester" | "stream" | "verifier" | "verdicts";
  ok: boolean;
  message: string;
}
export interface HiddenBoards {
  hidden: BoardChoice[];
}
export interface LeaderboardPage {
  site: string;
  /**
   * Empty if the scores name none.
   */
  game: string;
  /**
   * Empty if the scores name none.
   */
  unit: string;
  higherIsBetter: boolean;
  /**
   * From the site's manifest, as are the next three.
   */
  siteTitle: string | null;
  title: string | null;
  /**
   * Where it is played: the game's address, or the site's.
   */
  url: string | null;
  decimals: number | null;
  period: Period;
  trust: TrustFloor;
  sort: Sort;
  /**
   * The rows on all pages together.
   */
  players: number;
  /**
   * This game's scores that await a verdict.
   */
  pending: number;
  /**
   * Asks for the next page; null on the last.
   */
  cursor: string | null;
  rows: Row[];
  /**
   * The row of `actor`, wherever it falls.
   */
  you?: Row | null;
  /**
   * The rank that `value` would take, losing any tie.
   */
  wouldRank?: number;
  /**
   * The place that `value` would take, sharing any tie.
   */
  wouldPlace?: number;
}
export interface ListedSite {
  site: string;
  /**
   * From its manifest, as is `url`.
   */
  title: string | null;
  url: string | null;
  leaderboards: number;
  /**
   * Without the rejected ones.
   */
  scores: number;
  /**
   * The newest `createdAt`, or that score's arrival if earlier.
   */
  lastPlayedAt: string;
}
export interface Manifest {
  /**
   * As the scores have it; at most 32 bytes.
   */
  site: string;
  /**
   * The site's name, for people.
   */
  title?: string;
  /**
   * Where it is played.
   */
  url?: string;
  /**
   * The pages that may submit through the kit. Without it, any may.
   */
  origins?: string[];
  /**
   * A score of this site that one of them has signed is witnessed.
   */
  keys?: string[];
  /**
   * A score follows the entry with its id, or else the first pattern that matches.
   */
  games?: {
    /**
     * A game's id; at most 64 bytes. Empty for scores that name none.
     */
    game?: string;
    /**
     * Game ids, with * for any text; at most 64 bytes.
     */
    pattern?: string;
    /**
     * The game's name, for people. With `pattern`, each * is filled in.
     */
    title?: string;
    /**
     * Where this game is played.
     */
    url?: string;
    /**
     * The lowest `value` that counts.
     */
    min?: number;
    /**
     * The highest `value` that counts.
     */
    max?: number;
    /**
     * Of scores that name none. A score in another unit is rejected; at most 32 bytes.
     */
    unit?: string;
    /**
     * Of scores that do not say. A score that says otherwise is rejected.
     */
    higherIsBetter?: boolean;
    /**
     * For display: with 2, the `value` 1234 is shown as 12.34.
     */
    decimals?: number;
  }[];
}
export interface ManifestFetch {
  url: string;
  /**
   * When the last fetch ended.
   */
  checkedAt: string | null;
  /**
   * Why that brought no manifest.
   */
  error: string | null;
  /**
   * A fetch has been asked for, or is under way.
   */
  waiting: boolean;
}
export interface ManifestFile {
  name: string;
  /**
   * Why it is refused, as it stands.
   */
  error: string | null;
}
export interface ModeratorSession {
  name: string;
  /**
   * Each write repeats it in a header.
   */
  token: string;
}
export interface Outcome {
  /**
   * Null if nothing changed.
   */
  decision: Decision | null;
}
export interface PastScore {
  site: string;
  /**
   * Empty if the scores name none.
   */
  game: string;
  /**
   * Empty if the scores name none.
   */
  unit: string;
  higherIsBetter: boolean;
  /**
   * From the site's manifest, as are the next three.
   */
  siteTitle: string | null;
  title: string | null;
  /**
   * Where it is played: the game's address, or the site's.
   */
  url: string | null;
  decimals: number | null;
  did: string;
  /**
   * Null if it is masked, or the appview has verified none.
   */
  handle: string | null;
  displayName: string | null;
  /**
   * The https URL of a thumbnail.
   */
  avatar: string | null;
  uri: string;
  value: number;
  /**
   * As the record has it.
   */
  createdAt: string;
  detail: string | null;
  trust: Trust;
  /**
   * The site, if it is `witnessed` by that site's key and not by an instance.
   */
  vouchedBy: string | null;
  flags: Flag[];
  /**
   * The board's 3BV, once it has been regenerated.
   */
  bbbv: number | null;
  hasReplay: boolean;
  /**
   * A moderator has approved this version of the record.
   */
  reviewed: boolean;
  /**
   * What held the score's trust down.
   */
  reason: Reason | null;
}
export interface PlayerPage {
  did: string;
  /**
   * Null if it is masked, or the appview has verified none.
   */
  handle: string | null;
  displayName: string | null;
  /**
   * The https URL of a thumbnail.
   */
  avatar: string | null;
  /**
   * Of all time, on their 100 most played boards.
   */
  bests: Best[];
  /**
   * Newest first, whatever `trust` is.
   */
  history: PastScore[];
  /**
   * Asks for the next page; null on the last.
   */
  cursor: string | null;
}
export interface PlayerRuling {
  action: "ban" | "unban" | "mask" | "unmask";
  did: string;
  parts?: MaskPart[];
  reason: string;
}
export interface QueuePage {
  cases: Case[];
  /**
   * On all pages.
   */
  waiting: number;
  /**
   * Asks for the next page; null on the last.
   */
  cursor: string | null;
}
export interface RecordTimes {
  site: string;
  /**
   * Empty if the scores name none.
   */
  game: string;
  /**
   * Empty if the scores name none.
   */
  unit: string;
  higherIsBetter: boolean;
  /**
   * The latest 500, oldest first.
   */
  records: Score[];
}
export interface Score {
  did: string;
  /**
   * Null if it is masked, or the appview has verified none.
   */
  handle: string | null;
  displayName: string | null;
  /**
   * The https URL of a thumbnail.
   */
  avatar: string | null;
  uri: string;
  value: number;
  /**
   * As the record has it.
   */
  createdAt: string;
  detail: string | null;
  trust: Trust;
  /**
   * The site, if it is `witnessed` by that site's key and not by an instance.
   */
  vouchedBy: string | null;
  flags: Flag[];
  /**
   * The board's 3BV, once it has been regenerated.
   */
  bbbv: number | null;
  hasReplay: boolean;
  /**
   * A moderator has approved this version of the record.
   */
  reviewed: boolean;
}
export interface ReportReceipt {
  /**
   * False if this client, or many others, already had.
   */
  isNew: boolean;
  /**
   * An approved score needs several reports.
   */
  queued: boolean;
  /**
   * If false, only the operator's command line shows the report.
   */
  hasModerators: boolean;
}
export interface RunDeal {
  seed: string;
  /**
   * Cells, ascending.
   */
  mines: number[];
  hardTotal: number;
  /**
   * False if the board is under the 3BV floor.
   */
  ranked: boolean;
  /**
   * Quarry only: deals that needed a guess.
   */
  discarded?: number;
}
export interface RunRecord {
  record: {
    [k: string]: unknown;
  };
}
export interface RunTime {
  /**
   * From the deal to the arrival of the finish.
   */
  serverMs: number;
  /**
   * The `value` that `serverTime` would sign; null unless it is a late win.
   */
  lateValue: number | null;
}
export interface RunVerdict {
  trust: Trust;
  reason:
    | (
        | "not-a-score"
        | "pending"
        | "verifier-error"
        | "no-checker"
        | "too-early"
        | "not-pure"
        | "no-detail"
        | "bad-first-cell"
        | "bad-replay"
        | "undecided"
        | "not-cleared"
        | "guessed"
        | "time-mismatch"
        | "guess-mismatch"
        | "impossible-speed"
        | "no-replay"
        | "board-mismatch"
        | "easy-board"
        | "needs-witness"
        | "known-board"
        | "wrong-unit"
        | "wrong-direction"
        | "out-of-bounds"
        | "bad-signature"
        | "within-bounds"
        | "clock-mismatch"
      )
    | null;
}
export interface ScoreRuling {
  action: "approve" | "unapprove" | "hide" | "restore";
  uri: string;
  seen: string;
  reason: string;
}
export interface SiteManifest {
  site: string;
  manifest: Manifest | null;
  source: ("file" | "domain") | null;
  /**
   * When the manifest in force last changed.
   */
  changedAt: string | null;
  /**
   * The entry that `game` falls under.
   */
  game: GameRules | null;
  /**
   * The operator's, for this site.
   */
  files: ManifestFile[];
  /**
   * Null if it is never fetched.
   */
  fetch: ManifestFetch | null;
}
export interface SitesPage {
  sites: ListedSite[];
  /**
   * Asks for the next page; null on the last.
   */
  cursor: string | null;
}
export interface StartedRun {
  /**
   * The run's secret id.
   */
  run: string;
  /**
   * Each cell's site on the `even` mesh: `[x, y, z]` on the sphere and the projective plane, and otherwise `[x, y]`. Empty for Quarry.
   */
  sites: number[][];
}
export interface Status {
  backfill: {
    /**
     * The relay's list was read to its end and every repo tried once.
     */
    done: boolean;
    /**
     * Repos not yet tried.
     */
    pending: number;
    /**
     * Repos whose last read failed. They are retried.
     */
    failed: number;
  };
  jetstream: {
    connected: boolean;
    /**
     * In Unix microseconds.
     */
    cursor: number | null;
    /**
     * Since the last event.
     */
    idleSeconds: number | null;
  };
  reconcile: {
    /**
     * Scores put right so far.
     */
    differences: number;
  };
  verify: {
    /**
     * Scores that await a verdict.
     */
    pending: number;
    /**
     * How long the oldest of them has waited.
     */
    waitSeconds: number | null;
  };
  /**
   * Stored, at any trust.
   */
  scores: number;
  /**
   * Records met that were not scores.
   */
  invalid: number;
  /**
   * Streamed scores removed because their PDS lacks them.
   */
  disowned: number;
}
export interface UndoRuling {
  id: number;
  reason: string;
}
export interface WitnessKeys {
  /**
   * Items: A P-256 did:key.
   */
  keys: string[];
  /**
   * Other witnesses that it trusts, if it has any.
   *
   * Items: A P-256 did:key.
   */
  foreign?: string[];
}
export interface GetBoardQuery {
  /**
   * Empty for scores that name none.
   */
  game: string;
  /**
   * The site; `orb` by default.
   */
  site?: string;
  /**
   * Chooses among boards; by default the most played.
   */
  unit?: string;
  /**
   * Chooses among boards, like `unit`.
   */
  higherIsBetter?: boolean;
  /**
   * `all` (the default), the last 7 days or the last 24 hours.
   */
  period?: "all" | "week" | "today";
  /**
   * The lowest level shown. By default `checked` on our own games, else `claimed`.
   */
  trust?: "claimed" | "checked" | "replayed" | "witnessed";
  /**
   * `value` (the default), or `3bvs`: 3BV a second, among scores whose 3BV is known.
   */
  sort?: "value" | "3bvs";
  /**
   * The most rows on a page; 50 by default.
   */
  limit?: number;
  /**
   * The `cursor` of the page before.
   */
  cursor?: string;
  /**
   * A DID or handle. The page has that player in its middle, unless `cursor` is given or they have no row. It is also the default of `actor`.
   */
  around?: string;
  /**
   * A DID or handle. Adds `you`.
   */
  actor?: string;
  /**
   * If `actor` has no row, `you` is the one that they have with this as `trust`.
   */
  actorTrust?: "claimed" | "checked" | "replayed" | "witnessed";
  /**
   * A DID or handle. Only that player and those they follow.
   */
  follows?: string;
  /**
   * Adds `wouldRank` and `wouldPlace`.
   */
  value?: number;
  /**
   * The 3BV that goes with `value` when `sort` is `3bvs`.
   */
  bbbv?: number;
  /**
   * From /api/live: answer at least this fresh.
   */
  version?: number;
}
export interface GetScoreQuery {
  /**
   * The score's AT URI.
   */
  uri: string;
}
export interface ListSitesQuery {
  /**
   * The most rows on a page; 50 by default.
   */
  limit?: number;
  /**
   * The `cursor` of the page before.
   */
  cursor?: string;
}
export interface ListGamesQuery {
  /**
   * Only this site.
   */
  site?: string;
  /**
   * `name` (the default) is by site and game; `recent` has the most lately played first.
   */
  order?: "name" | "recent";
  /**
   * The most rows on a page; 50 by default.
   */
  limit?: number;
  /**
   * The `cursor` of the page before.
   */
  cursor?: string;
}
export interface GetManifestQuery {
  /**
   * The site.
   */
  site: string;
  /**
   * Adds `game`.
   */
  game?: string;
}
export interface GetPlayerQuery {
  /**
   * A DID or handle.
   */
  actor: string;
  /**
   * Only this site.
   */
  site?: string;
  /**
   * Only this game.
   */
  game?: string;
  /**
   * The lowest level shown. By default `checked` on our own games, else `claimed`.
   */
  trust?: "claimed" | "checked" | "replayed" | "witnessed";
  /**
   * The most rows on a page; 50 by default.
   */
  limit?: number;
  /**
   * The `cursor` of the page before.
   */
  cursor?: string;
}
export interface GetRecordsQuery {
  /**
   * Empty for scores that name none.
   */
  game: string;
  /**
   * The site; `orb` by default.
   */
  site?: string;
}
export interface GetCardQuery {
  /**
   * A page's path and query. Without one, the plain card.
   */
  page?: string;
}
export interface FollowBoardQuery {
  /**
   * Empty for scores that name none.
   */
  game: string;
  /**
   * The site; `orb` by default.
   */
  site?: string;
}
export interface GetDailyQuery {
  /**
   * The day, as YYYY-MM-DD.
   */
  date: string;
}
export interface GetDailySpreadQuery {
  /**
   * The day, as YYYY-MM-DD.
   */
  date: string;
  /**
   * A DID or handle. Adds `you`.
   */
  actor?: string;
  /**
   * A result in milliseconds. Adds `wouldPlace`.
   */
  value?: number;
}
export interface GetDailyStreakQuery {
  /**
   * A DID or handle.
   */
  actor: string;
  /**
   * The player's own today; by default that of the last time zone.
   */
  date?: string;
}
export interface GetQueueQuery {
  /**
   * Only those that wait for this cause.
   */
  why?: "flagged" | "signalled" | "reported" | "top-three";
  /**
   * The `cursor` of the page before.
   */
  cursor?: string;
}
export interface GetEvidenceQuery {
  /**
   * The score's AT URI, or a link to its replay.
   */
  uri: string;
}
export interface GetDossierQuery {
  /**
   * A DID, a handle, or a link to a player.
   */
  actor: string;
  /**
   * The `cursor` of the page before.
   */
  cursor?: string;
}
export interface GetLogQuery {
  /**
   * Only those about this player.
   */
  did?: string;
  /**
   * The `cursor` of the page before.
   */
  cursor?: string;
}
