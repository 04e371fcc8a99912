import { dailyGame, makeDaily } from "../../engine/daily/board.ts";
import { NotLoaded } from "../../engine/errors.ts";
import { onAccountChange } from "../../network/account.ts";
import { onScoreChange } from "../../network/score-changes.ts";
import { busyButton, button } from "../../panels/buttons.ts";
import { surfaceNoun } from "../../panels/figures.ts";
import { openShare } from "../../panels/share/share.ts";
import { allDays, daySlot, onDaysChange } from "../../play/daily/days.ts";
import { currentStreak, runUpTo } from "../../play/daily/streak.ts";
import { DailyTable } from "../../play/daily/table.ts";
import { Forge } from "../../play/forge.ts";
import { keepGame } from "../../play/history/keep.ts";
import { type Child, el, iconButton } from "../../shell/dom.ts";
import { canReload, notLoaded, SLOW_MS } from "../../shell/missing-code.ts";
import { openPage, setTitle } from "../../shell/page.ts";
import { ICONS } from "../game/icons.ts";
import { Stage } from "../game/stage.ts";
import {
  ancientCard,
  futureCard,
  howToCard,
  malformedCard,
  NO_STREAK,
  practiceCard,
  startCard,
  todayLink,
  updateCountdowns,
} from "./cards.ts";
import { DayPosting } from "./day-posting.ts";
import { DayNews } from "./news.ts";
import { type DayListener, OpenDay } from "./open-day.ts";
import { PlayArea, type PlayListener } from "./play-area.ts";
import { playedDays } from "./played.ts";
import { ResultCard, type ResultCommands, type ResultState } from "./result-card.ts";
import { courseOf, type Result, resultOf, shareMessage } from "./result.ts";
import { DailySide } from "./side/side.ts";
import { shortDay } from "./words.ts";
import "./daily.css";

/** The daily's page: it makes the open day's board, and chooses the card that is up. */
export class DailyScreen implements DayListener, PlayListener, ResultCommands {
  private readonly main = openPage(iconButton("How to play", ICONS.help, () => this.showHowTo()));
  private readonly stage = new Stage(this.main, "Orb Daily");
  private readonly forge = new Forge();
  private readonly side = new DailySide();
  private readonly card = new ResultCard(this);
  private readonly day = new OpenDay(this.stage, this);
  private readonly area = new PlayArea(this.stage, dailyGame(this.day.date), this);
  private news = new DayNews(this.day.date, () => this.changed());
  private readonly posting = new DayPosting({
    account: this.stage.account,
    result: this.card.posting,
    revealAccount: () => this.stage.showSide(true),
    changed: () => this.changed(),
  });
  private explaining = false;
  private boardProblem: string | null = null;
  /** What the card that is up was made from, so that it is not made again while that holds. */
  private cardKey = "";

  open(): void {
    this.main.classList.add("daily");
    this.stage.leaderboard.append(this.side.element);
    this.day.listen(this.main);
    onDaysChange(() => this.changed());
    onAccountChange(() => {
      this.askAfresh();
      this.changed();
    });
    onScoreChange(() => this.news.refresh());
    this.openDay();
    this.day.tick();
  }

  private get result(): Result | null {
    return resultOf(daySlot(this.day.date).read(), this.news.spread?.you);
  }

  get isPlaying(): boolean {
    return this.area.table?.session?.over === false;
  }

  turned(): void {
    this.askAfresh();
    this.openDay();
  }

  private askAfresh(): void {
    this.news.stop();
    this.news = new DayNews(this.day.date, () => this.changed(), this.news);
  }

  private openDay(): void {
    const { area } = this;
    const { asked, date, today } = this.day;
    area.table = null;
    area.game = dailyGame(date);
    this.explaining = false;
    setTitle("date" in asked && date !== today ? `Orb Daily, ${date}` : "Orb Daily");
    if ("date" in asked) void this.makeBoard();
    else this.changed();
  }

  private async makeBoard(): Promise<void> {
    const { asked } = this.day;
    this.boardProblem = null;
    this.changed();
    const slow = setTimeout(() => {
      if (asked === this.day.asked) this.boardProblem = "The board is slow to load.";
      this.changed();
    }, SLOW_MS);
    try {
      const daily = await makeDaily(this.day.date, this.forge);
      if (asked === this.day.asked) this.area.table ??= new DailyTable(daily);
    } catch (error) {
      if (!(error instanceof NotLoaded)) reportError(error);
      if (asked === this.day.asked) this.boardProblem = notLoaded("The board");
    }
    clearTimeout(slow);
    this.day.tick();
  }

  // What the player asks for.

  start(): void {
    const { asked } = this.day;
    this.day.tick();
    if (asked !== this.day.asked || this.result) return;
    const ruling = this.area.table?.start(this.day.today);
    this.explaining = false;
    this.area.follow(ruling ?? undefined);
    this.posting.prepare();
    this.changed();
  }

  practise(): void {
    this.area.follow(this.area.table?.practise());
    this.changed();
  }

  endPractice(): void {
    if (this.area.table) this.area.table.practice = null;
    this.changed();
  }

  share(): void {
    const { result } = this;
    const { date } = this.day;
    const game = this.area.table?.first;
    if (!result) return;
    const streak = runUpTo(playedDays(this.news.streak).onTheDay, date);
    openShare(
      shareMessage(date, result, streak, result.local && game?.over ? courseOf(game) : undefined),
    );
  }

  post(): void {
    const record = this.area.table?.record;
    if (record) void this.posting.post(record);
  }

  showFollowing(): void {
    this.reveal(this.side.following);
  }

  showDays(): void {
    this.reveal(this.side.days);
  }

  private reveal(section: HTMLElement): void {
    const panel = this.stage.leaderboard;
    this.stage.showSide(true);
    // Not `scrollIntoView`, which would chase the sheet while it is still rising.
    panel.scrollTop += section.getBoundingClientRect().top - panel.getBoundingClientRect().top - 16;
  }

  showHowTo(): void {
    this.explaining = true;
    this.changed();
  }

  closeHowTo(): void {
    this.explaining = false;
    this.changed();
  }

  // What comes of it.

  changed(): void {
    const { area, news } = this;
    const { date, today } = this.day;
    area.table?.catchUp();
    news.place(daySlot(date).read()?.finish?.value);
    area.follow();
    area.label(`${shortDay(date)} · ${surfaceNoun(area.game)}`, ...this.standing());
    this.posting.follow(date);
    const played = playedDays(news.streak);
    const streak = currentStreak(played.onTheDay, today);
    const result = "date" in this.day.asked && !this.isPlaying ? this.result : null;
    if (result) this.card.update(this.resultState(result, streak));
    this.showCard(result, streak);
    this.side.show(news, today, played, result !== null);
    updateCountdowns(this.main);
  }

  private standing(): [badge: string, meaning: string] {
    if (this.area.table?.practice) return ["Practice", "Practice cannot be posted."];
    return daySlot(this.day.date).read()?.onTheDay
      ? ["Daily", "Everyone has this board. Your first finish is your result."]
      : ["Earlier day", NO_STREAK];
  }

  private resultState(result: Result, streak: number): ResultState {
    const { news } = this;
    const { asked, date, today } = this.day;
    const { table } = this.area;
    const game = table?.first?.over ? table.first : null;
    const review = game && keepGame(game, "daily", date);
    const shared = "shared" in asked ? asked.shared : undefined;
    const record = result.local && table?.record;
    const unsaved = result.local && table?.unsaved === true;
    return {
      result,
      news,
      today,
      streak,
      shared,
      review: review ?? undefined,
      unsaved,
      uncounted: this.posting.isUncounted(news),
      hasBoard: table !== null,
      posting: record ? this.posting.stateOf(record, news) : "none",
    };
  }

  private showCard(result: Result | null, streak: number): void {
    const { area } = this;
    const { asked, date, today } = this.day;
    const { game, table, tapDigs } = area;
    const show = (kind: string, key: unknown[], make: () => Child[]) => {
      const cardKey = JSON.stringify([kind, date, ...key]);
      if (cardKey !== this.cardKey) this.stage.showCard(kind, make());
      this.cardKey = cardKey;
    };
    // A result leaves room for its board even before that is made, so that its card stays put.
    const atRest = area.session || result?.local ? "over" : "none";
    this.main.dataset.board = this.isPlaying ? "playing" : atRest;
    if (this.explaining) {
      show("how-to", [tapDigs, table !== null], () =>
        howToCard(game, tapDigs, () => this.closeHowTo()),
      );
    } else if ("future" in asked) {
      show("start", [asked, today], () => futureCard(asked.future, today));
    } else if ("ancient" in asked) {
      show("start", [asked], ancientCard);
    } else if ("malformed" in asked) {
      show("start", [asked], () => malformedCard(asked.malformed, today));
    } else if (this.isPlaying) {
      this.stage.hideCard();
      this.cardKey = "";
    } else if (table?.practice) {
      const { practice } = table;
      show("win", [practice.id], () =>
        practiceCard(
          practice,
          () => this.endPractice(),
          () => this.practise(),
        ),
      );
    } else if (result) {
      show("win", [], () => this.card.children);
    } else {
      const teach = allDays().size === 0 ? { tapDigs } : null;
      const opening = { date, today, game, streak, shared: asked.shared, teach };
      const key = [today, streak, teach, asked.shared, table !== null, this.boardProblem];
      show("start", key, () => startCard(opening, this.startButtons()));
    }
  }

  private startButtons(): Child[] {
    const days = button("Earlier days", "quiet days-button", () => this.showDays());
    if (this.boardProblem && !this.area.table) {
      const retry = () =>
        void canReload().then((can) => (can ? location.reload() : this.makeBoard()));
      return [
        el("p", { class: "problem" }, this.boardProblem),
        button("Try again", "primary", retry),
        days,
      ];
    }
    const start = this.area.table
      ? button("Start the clock", "primary", () => this.start())
      : busyButton("Making the board…");
    return [start, this.day.date !== this.day.today && todayLink(), days];
  }
}
