import type { Daily } from "../../engine/daily/board.ts";
import { DAILY_SITE, dailyValue } from "../../engine/daily/calendar.ts";
import { DailyField, DailyReferee } from "../../engine/daily/rules.ts";
import { recordOf, type ScoreRecord } from "../../network/record.ts";
import type { Clock } from "../clock.ts";
import { type Guess, Session } from "../session.ts";

/** One game of a daily. Its first move must be the dig of `deal.first`. */
export class DailySession extends Session {
  override readonly referee: DailyReferee;
  readonly date: string;

  constructor(daily: Daily, clock?: Clock) {
    const { date, game, seed, mesh, first, mines, hardTotal, discarded, surface } = daily;
    // Everyone has this board, so a win on it is never a score of the game that made it.
    const shared = { run: null, practice: true };
    super({ game, seed, mesh, first, mines, hardTotal, discarded, ...shared }, surface, clock);
    this.referee = new DailyReferee(surface.neighbours, mines);
    this.date = date;
  }

  /** The time so far, with what the guesses add. */
  get value(): number {
    return dailyValue(this.ms, this.referee.guesses);
  }

  /** The record of a game that is over. */
  get record(): ScoreRecord {
    const detail = `guesses=${this.referee.guesses}`;
    return {
      ...recordOf(this.clear),
      site: DAILY_SITE,
      game: this.date,
      value: this.value,
      detail,
    };
  }

  override fieldBefore(guess: Guess): DailyField {
    const field = new DailyField(this.surface.neighbours, this.deal.mines);
    for (const { action, cell } of this.moves.slice(0, guess.index)) field.apply(action, cell);
    return field;
  }
}
