import type { Daily } from "../../engine/daily/board.ts";
import { endsAt } from "../../engine/daily/calendar.ts";
import { BadReplay } from "../../engine/errors.ts";
import type { Ruling } from "../../engine/referee.ts";
import { encodeReplay } from "../../engine/replay.ts";
import type { Action, Move } from "../../engine/rules.ts";
import { type ScoreRecord, toBase64 } from "../../network/record.ts";
import type { Stored } from "../../shell/storage.ts";
import { readReplay } from "../../verify/replay.ts";
import { Clock } from "../clock.ts";
import { DailySession } from "./session.ts";
import { type Day, daySlot } from "./days.ts";

/** A stored day's moves; none if they are damaged. */
export function movesOf({ replay }: Day): Move[] {
  try {
    const moves = readReplay({ version: 1, moves: { $bytes: replay } });
    return typeof moves === "string" ? [] : moves;
  } catch (error) {
    if (error instanceof BadReplay) return [];
    throw error;
  }
}

/** One day's board in play: its first game, which all tabs share, and any practice after it. */
export class DailyTable {
  first: DailySession | null = null;
  /** It is not stored, and so lasts only as long as the page. */
  practice: DailySession | null = null;
  /** Whether storage has refused the first game. */
  unsaved = false;
  private readonly slot: Stored<Day>;
  /** The stored day that `first` matches. */
  private day: Day | undefined;

  constructor(readonly daily: Daily) {
    this.slot = daySlot(daily.date);
    this.catchUp();
  }

  get session(): DailySession | null {
    return this.practice ?? this.first;
  }

  /** What may be posted: only the first game, once it is over. */
  get record(): ScoreRecord | null {
    if (!this.first?.over) return null;
    const { record } = this.first;
    // The index cannot know a player's time zone, so it is told when their day was over.
    return this.day?.onTheDay ? record : { ...record, detail: `${record.detail} late=1` };
  }

  /** Takes up what another tab has played. Returns whether there was any. */
  catchUp(): boolean {
    const day = this.slot.read();
    if (!day || (day.replay === this.day?.replay && day.startedAt === this.day.startedAt))
      return false;
    const moves = movesOf(day);
    const { game, first } = this.daily;
    if (moves.at(0)?.cell !== first || moves.some(({ cell }) => cell >= game.cells)) return false;
    this.day = day;
    this.first = new DailySession(this.daily, new Clock(day.startedAt, moves.at(-1)?.ms));
    for (const move of moves) this.first.apply(move);
    return true;
  }

  /** Starts the clock on the first game. Null if that has been done, here or in another tab. */
  start(today: string): Ruling | null {
    this.catchUp();
    if (this.first || this.slot.read()?.finish) return null;
    this.first = new DailySession(this.daily);
    this.day = {
      startedAt: this.first.clock.startedAt,
      replay: "",
      onTheDay: today <= this.daily.date,
    };
    return this.play("dig", this.daily.first);
  }

  practise(): Ruling {
    this.practice = new DailySession(this.daily);
    return this.practice.play("dig", this.daily.first);
  }

  /** Null if no game is under way. */
  play(action: Action, cell: number): Ruling | null {
    const { session, day } = this;
    if (!session || session.over) return null;
    const ruling = session.play(action, cell);
    if (day && session === this.first) this.save(session, day);
    return ruling;
  }

  private save({ moves, over, value, ms, referee }: DailySession, day: Day): void {
    const bytes = encodeReplay(moves);
    this.day = { ...day, replay: bytes ? toBase64(bytes) : day.replay };
    if (over) {
      this.day.finish = { value, guesses: referee.guesses };
      this.day.onTheDay &&= day.startedAt + ms < endsAt(this.daily.date);
    }
    this.unsaved = !this.slot.write(this.day);
  }
}
