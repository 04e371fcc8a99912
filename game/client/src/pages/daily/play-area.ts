import type { Gesture } from "../../board/gestures.ts";
import { Cabinet } from "../../board/solids/cabinet.ts";
import type { Game } from "../../engine/catalog.ts";
import { dailyValue } from "../../engine/daily/calendar.ts";
import type { Ruling } from "../../engine/referee.ts";
import { penalty } from "../../panels/guesses.ts";
import { actionFor, canHold } from "../../play/controls.ts";
import type { DailySession } from "../../play/daily/session.ts";
import type { DailyTable } from "../../play/daily/table.ts";
import { Memory } from "../../play/memory.ts";
import { el, setText } from "../../shell/dom.ts";
import { isObject, Stored } from "../../shell/storage.ts";
import { Hud } from "../game/hud.ts";
import { ICONS } from "../game/icons.ts";
import { type KeyCommands, listenToKeys, takeAim } from "../game/keys.ts";
import { Readout } from "../game/readout.ts";
import type { Stage } from "../game/stage.ts";
import { labelledButton, showMode } from "../game/toolbar.ts";

const BARS = "M5 20v-6m4.7 6V6m4.6 14V10M19 20v-4";

const camera = new Stored(
  "daily-camera",
  1,
  (value): value is { date: string; pose: readonly number[] } =>
    isObject(value) && Array.isArray(value.pose) && value.pose.every(Number.isFinite),
);

export interface PlayListener {
  /** A game has begun, has ended, or has been played on in another tab. */
  changed(): void;
  /** Enter was pressed with no game on the board. */
  start(): void;
  showHowTo(): void;
  closeHowTo(): void;
  endPractice(): void;
}

/** The board and all that is round it: it passes input to the table, and shows what comes of it. */
export class PlayArea implements KeyCommands {
  /** Orb's, so that a tap does the same in both. */
  readonly memory = new Memory("orb");
  table: DailyTable | null = null;
  /** The game that is in sight. */
  session: DailySession | null = null;
  private readonly hud: Hud;
  private readonly readout: Readout;
  private readonly cabinet: Cabinet;
  private readonly heading = el("span", { class: "clip" });
  private readonly penalty = el("b", { class: "badge penalty" });
  private readonly mode = el("button", { class: "button mode", onclick: () => this.swapMode() });
  private readonly stop: HTMLElement;
  private warnedOfStorage = false;

  constructor(
    private readonly stage: Stage,
    public game: Game,
    private readonly listener: PlayListener,
  ) {
    const { view } = stage;
    this.hud = new Hud(game, ({ ms, referee }) => dailyValue(ms, referee.guesses));
    this.readout = new Readout((meaning) => stage.showNote(meaning));
    this.cabinet = new Cabinet(view.canvas, stage.opening, true);
    this.stop = labelledButton("", "Stop", ICONS.close, () => listener.endPractice());
    const results = labelledButton("ranks", "Results", BARS, () => this.showRanks());
    stage.top.append(
      el("p", { class: "daily-heading" }, this.heading, this.penalty),
      this.hud.element,
    );
    stage.bottom.append(
      this.readout.element,
      el("div", { class: "actions" }, this.stop, results, this.mode),
    );
    listenToKeys(this, view, this);
    view.input = {
      gesture: (gesture, cell) => this.gesture(gesture, cell),
      canHold: (cell) => canHold(cell, this.session?.field ?? null, this.tapDigs),
      faced: (cell) => {
        this.session?.look(cell);
        this.updateReadout();
      },
      rested: (pose) => {
        if (this.session?.over === false) camera.write({ date: this.session.date, pose });
      },
    };
  }

  get tapDigs(): boolean {
    return this.memory.preferences.tapDigs;
  }

  /** Says which game this is. `meaning` is shown when the badge is pressed. */
  label(heading: string, badge: string, meaning: string): void {
    setText(this.heading, heading);
    this.readout.showStanding(badge, meaning);
  }

  /** Brings the board into line with the table. `first` is the ruling on a dig that began a game. */
  follow(first?: Ruling): void {
    const { view } = this.stage;
    const before = this.session;
    const session = (this.session = this.table?.session ?? null);
    if (!session) {
      view.blank();
    } else if (session !== before) {
      // A game that another tab has played on is the same game, so the view stays as it is.
      if (session.id !== before?.id) this.lay(session, first !== undefined);
      view.show(session.field, first?.opened);
    }
    if (session !== before) this.stage.hideNote();
    if (first) view.canvas.focus({ preventScroll: true });
    this.update();
  }

  private lay(session: DailySession, isNew: boolean): void {
    const { view } = this.stage;
    const kept = camera.read();
    view.setSurface(session.surface);
    if (!isNew && kept?.date === session.date) view.pose = kept.pose;
    else view.lookAt(session.moves[session.moves.length - 1].cell);
  }

  private update(): void {
    const { game, session } = this;
    const guesses = session?.referee.guesses ?? 0;
    this.hud.update({ game, session, dealing: null });
    this.penalty.hidden = guesses === 0;
    setText(this.penalty, penalty(guesses));
    this.stop.hidden = !this.table?.practice;
    showMode(this.mode, this.tapDigs);
    if (session?.over) this.stage.view.reticle = false;
    this.updateReadout();
    this.cabinet.follow(session);
  }

  private updateReadout(): void {
    const { game, session } = this;
    const { facing, reticle } = this.stage.view;
    const setting = { game, dealing: null, fixedFirst: undefined, bare: false, missing: null };
    if (session) this.readout.update(setting, session.field, facing, reticle);
  }

  private gesture(gesture: Gesture, cell: number, tapDigs = this.tapDigs): void {
    const { table, stage } = this;
    if (table?.catchUp()) this.listener.changed();
    const { session } = this;
    const action = session && actionFor(gesture, cell, session.field, tapDigs);
    if (!table || !action) return;
    // The view reports a turn at its next frame, and a quick key can come before that.
    session.look(stage.view.facing);
    const known = session.field.exploded.length;
    const ruling = table.play(action, cell);
    if (!ruling) return;
    if (ruling.changed) stage.view.show(session.field, ruling.opened);
    if (ruling.opened.length > 0) stage.hideNote();
    this.update();
    if (session.over) {
      this.listener.changed();
    } else if (ruling.guess) {
      this.tellOfGuess(session.field.exploded.slice(known), action === "chord");
    } else if (session.field.flags === session.field.mineCount + session.field.safeLeft) {
      // No cell is left to dig, and there is neither a hint nor a restart to get out by.
      stage.showNote("There are more flags than mines. Take a wrong one off, and dig there.");
    } else if (table.unsaved && !this.warnedOfStorage) {
      this.warnedOfStorage = true;
      stage.showNote(
        "Storage is blocked or full, so this game lasts only until you leave the page.",
      );
    }
  }

  private tellOfGuess(mines: readonly number[], byChord: boolean): void {
    for (const mine of mines) this.stage.view.pulse(mine);
    const hit = `${byChord ? "A flag was wrong, and you hit a mine" : "That was a mine"}. It is flagged now, so play on.`;
    const what = mines.length > 0 ? hit : "That was a guess: nothing proved it safe.";
    const note = this.stage.showNote(`${penalty(1)} ${what}`);
    note.querySelector("p")?.replaceChildren(el("b", { class: "penalty" }, penalty(1)), ` ${what}`);
  }

  // What the keys ask for.

  actOnFacing(digs: boolean): void {
    if (!this.session) {
      if (digs) this.listener.start();
    } else if (!this.session.over && takeAim(this, this.stage.view)) {
      this.gesture("tap", this.stage.view.facing, digs);
    }
    this.updateReadout();
  }

  swapMode(): void {
    this.memory.prefer({ tapDigs: !this.tapDigs });
    this.listener.changed();
  }

  hint(): void {
    if (this.session?.over === false) this.stage.showNote("The daily has no hints.");
  }

  newGame(): void {
    if (this.session?.over === false)
      this.stage.showNote("The daily has no restart. Everyone finishes.");
  }

  showHowTo(): void {
    this.listener.showHowTo();
  }

  showRanks(): void {
    this.stage.showSide(true);
  }

  dismiss(): void {
    this.stage.showSide(false);
    this.stage.hideNote();
    this.listener.closeHowTo();
  }
}
