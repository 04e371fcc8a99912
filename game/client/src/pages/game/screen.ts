import type { Gesture } from "../../board/gestures.ts";
import { Cabinet } from "../../board/solids/cabinet.ts";
import { controlsOf } from "../../board/surfaces/registry.ts";
import type { Controls } from "../../board/surfaces/surface-view.ts";
import type { BoardView } from "../../board/view.ts";
import { type Game, hasHardGames, type Site, SITES } from "../../engine/catalog.ts";
import type { Ruling } from "../../engine/referee.ts";
import type { Field } from "../../engine/rules.ts";
import { nameOf, surfaceNoun } from "../../panels/figures.ts";
import { GLOSSARY } from "../../panels/glossary.ts";
import { mountLeaderboard } from "../../panels/leaderboard/leaderboard.ts";
import { actionFor, canHold } from "../../play/controls.ts";
import { Dealer } from "../../play/dealer.ts";
import { Forge } from "../../play/forge.ts";
import { Memory } from "../../play/memory.ts";
import {
  gameOrDefault,
  ignoredParameters,
  linkedGame,
  practiceAddress,
} from "../../play/permalink.ts";
import type { Session } from "../../play/session.ts";
import { type Missing, Table, type TableListener } from "../../play/table.ts";
import { iconButton } from "../../shell/dom.ts";
import { canReload, notLoaded } from "../../shell/missing-code.ts";
import { openPage } from "../../shell/page.ts";
import { Ending, type EndingCommands } from "./ending/ending.ts";
import { Hints } from "./hints/hints.ts";
import { howTo } from "./how-to.ts";
import { Hud } from "./hud.ts";
import { ICONS } from "./icons.ts";
import { type KeyCommands, listenToKeys, takeAim } from "./keys.ts";
import { Starter } from "./race/starter.ts";
import { Readout } from "./readout.ts";
import { ENDED_ELSEWHERE, Resumer } from "./resumer.ts";
import { Stage } from "./stage.ts";
import { Toolbar } from "./toolbar.ts";

/** What a game needs later is fetched at its second move, or after this long without one. */
const PREPARE_AFTER_MS = 15_000;

/** The page of either game: it passes input to the table, and shows what comes of it. */
export class GameScreen implements TableListener, KeyCommands, EndingCommands {
  private readonly memory: Memory;
  private readonly stage: Stage;
  private readonly view: BoardView;
  private readonly table: Table;
  private readonly hud: Hud;
  private readonly toolbar: Toolbar;
  private readonly readout = new Readout((meaning) => this.say(meaning));
  private readonly leaderboard: ReturnType<typeof mountLeaderboard>;
  private readonly starter: Starter;
  private readonly ending: Ending;
  private readonly hints: Hints;
  private readonly cabinet: Cabinet;
  private readonly resumer: Resumer;
  private ranked: Game;
  /** The controls that the how-to card describes. A surface's own come with its code. */
  private explained: Controls | undefined;
  private warnedOfStorage = false;
  /** What is wrong with the page's address, until its board has come and that has been said. */
  private readonly ignored: string[];

  constructor(private readonly site: Site) {
    const query = new URLSearchParams(location.search);
    this.memory = new Memory(site);
    const { size, hard } = this.memory.preferences;
    const game = linkedGame(site, query) ?? gameOrDefault(site, size, hard);
    this.ignored = ignoredParameters(game, query);

    const main = openPage(iconButton("How to play", ICONS.help, () => this.showHowTo()));
    this.stage = new Stage(main, SITES[site].name);
    this.view = this.stage.view;
    this.cabinet = new Cabinet(this.view.canvas, this.stage.opening, true);
    this.hud = new Hud(game);
    this.toolbar = new Toolbar(game, this);
    this.stage.top.append(this.toolbar.choices, this.hud.element);
    this.stage.bottom.append(this.readout.element, this.toolbar.actions);
    this.ranked = game;
    this.leaderboard = mountLeaderboard(this.stage.leaderboard, game);
    this.starter = new Starter(site, this.stage.top, {
      retry: () => this.retry(),
      rivalChanged: () => this.showResult(),
      arrived: () => this.changed(),
    });

    const forge = new Forge();
    if (hasHardGames(site)) void forge.startWorker();
    this.table = new Table(site, game, this.view, new Dealer(forge), this);
    this.hints = new Hints(this.table, this.stage, this.cabinet, () => this.updateReadout());
    this.ending = new Ending(this.stage, this.memory, this.starter, this.hints, this);
    this.resumer = new Resumer(this.table, this.stage, this.memory);
  }

  /** Starts on what the address asks for, going back to a saved game where that fits. */
  open(): void {
    this.listen();
    this.resumer.open();
    setTimeout(() => this.prepare(), PREPARE_AFTER_MS);
    if (!this.memory.preferences.seenHowTo && !this.table.gameId) this.showHowTo();
  }

  /** The server may be gone by the time these are needed. */
  private prepare(): void {
    this.hints.prepare();
    this.ending.prepare();
  }

  private listen(): void {
    listenToKeys(this.table, this.view, this);
    this.view.input = {
      gesture: (gesture, cell) => this.gesture(gesture, cell),
      canHold: (cell) =>
        canHold(cell, this.table.session?.field ?? null, this.memory.preferences.tapDigs),
      faced: (cell) => {
        this.table.session?.look(cell);
        this.updateReadout();
      },
      rested: (pose) => this.resumer.keepPose(pose),
    };
  }

  private get field(): Field | null {
    return this.hints.tutor?.rewound ?? this.table.session?.field ?? null;
  }

  private actionFor(gesture: Gesture, cell: number, tapDigs = this.memory.preferences.tapDigs) {
    return actionFor(gesture, cell, this.table.session?.field ?? null, tapDigs);
  }

  private gesture(gesture: Gesture, cell: number, tapDigs?: boolean): void {
    // A move aimed at an earlier position only brings the present back.
    if (this.hints.tutor?.rewound) {
      this.hints.tutor.end();
      return;
    }
    const action = this.actionFor(gesture, cell, tapDigs);
    if (!action) return;
    this.table.act(action, cell);
  }

  // What the player asks for.

  actOnFacing(digs: boolean): void {
    if (takeAim(this.table, this.view)) this.gesture("tap", this.view.facing, digs);
    else this.updateReadout();
  }

  choose(size: string, hard: boolean): void {
    this.memory.prefer({ size, hard });
    const { game, session } = this.table;
    const chosen = gameOrDefault(this.site, size, hard);
    if (chosen === game && !session?.over) return;
    this.resumer.startAfresh(chosen);
    if (chosen.hard && !game.hard && !this.stage.noteOffer) this.say(GLOSSARY["Hard mode"]);
  }

  newGame(): void {
    this.resumer.startAfresh(this.table.game);
  }

  retry(): void {
    const { session } = this.table;
    if (!session) return;
    history.replaceState(null, "", practiceAddress(session.deal));
    this.table.practise(session.deal, session.surface);
  }

  swapMode(): void {
    this.memory.prefer({ tapDigs: !this.memory.preferences.tapDigs });
    if (this.stage.cardKind === "how-to") this.showHowTo();
    this.changed();
  }

  hint(confirms = false): void {
    this.hints.ask(confirms);
  }

  showHowTo(): void {
    this.explained = controlsOf(this.table.game);
    const card = howTo(this.table.game, this.memory.preferences.tapDigs, () => this.closeHowTo());
    this.stage.showCard("how-to", card);
  }

  sayNotLoaded(what: string): void {
    this.say(notLoaded(what));
  }

  showRanks(): void {
    this.stage.showSide(true);
  }

  dismiss(): void {
    this.stage.showSide(false);
    this.closeHowTo();
    this.hints.tutor?.end();
    this.stage.hideNote();
  }

  // What comes of it.

  laid(): void {
    const { session, game } = this.table;
    this.hints.tutor?.forget();
    this.stage.hideNote();
    if (this.stage.cardKind !== "how-to") this.stage.hideCard();
    document.title = document.title.replace(/on a .*/, `on a ${surfaceNoun(game)}`);
    this.ending.withdraw();
    this.starter.readAddress();
    this.resumer.update();
    if (game !== this.ranked) this.leaderboard.show((this.ranked = game));
    if (session) this.prepare();
    if (session?.over) this.ending.finish(session);
    this.changed();
  }

  boardArrived(wasMissing: boolean): void {
    if (wasMissing) this.stage.hideNote();
    const outdated = this.explained !== controlsOf(this.table.game);
    if (this.stage.cardKind === "how-to" && outdated) this.showHowTo();
  }

  boardMissing(how: Missing, retry: () => void): void {
    const { table } = this;
    const { game } = table;
    const what = how === "slow" ? "is slow to load" : "could not be loaded";
    const text = `The board ${what}. The server may be out of reach or newly updated. No game is lost.`;
    this.say(text, "Try again", () => {
      retry();
      // A reload would lose whatever storage has refused.
      if (table.saves.refused) return;
      void canReload().then((can) => {
        if (can && table.bare && table.game === game) location.reload();
      });
    });
    this.changed();
  }

  moved(session: Session, ruling: Ruling): void {
    const first = session.moves.length === 1;
    if (first) {
      this.view.mark({});
      this.closeHowTo();
    } else {
      this.prepare();
    }
    this.resumer.moved(session);
    // A hint stays up while its mines are flagged. No note outlasts a dig, since it covers cells.
    if (ruling.opened.length > 0 || session.over) {
      this.hints.tutor?.end();
      this.stage.hideNote();
    }
    if (session.over) {
      this.ending.finish(session);
    } else if (ruling.guess) {
      this.say("That was a guess: nothing proved it safe.", "Show me why", () =>
        this.hints.showWhy(),
      );
    } else if (first && !session.deal.practice && session.bbbv < session.deal.game.bbbvFloor) {
      this.say("This board came out too easy to be ranked.");
    } else if (this.table.saves.refused && !this.warnedOfStorage) {
      this.warnedOfStorage = true;
      this.say("Storage is blocked or full, so games last only until you leave the page.");
    }
    this.changed();
  }

  failed(cause: string): void {
    this.say(`No board could be made from that cell: ${cause}. Try another cell or a new game.`);
    this.changed();
  }

  endedElsewhere(): void {
    this.newGame();
    this.say(ENDED_ELSEWHERE);
  }

  changed(): void {
    const { game, session } = this.table;
    this.hud.update(this.table);
    this.toolbar.update(game, session?.over === false, this.memory.preferences.tapDigs);
    this.updateStanding();
    this.updateReadout();
    this.cabinet.follow(session);
    this.starter.race?.follow(session);
    if (this.ignored.length > 0 && !this.table.bare) {
      const wrong = this.ignored.splice(0).join(", ");
      this.say(`There is no board with ${wrong}, so the link opened ${nameOf(game)} without it.`);
    }
  }

  /** Once a game is won, the badge and the rank follow what the server has said of it. */
  updateStanding(): void {
    const { standing, session } = this.table;
    const state = this.ending.update();
    const unsigned = standing === "witnessed" && session?.counts && state.witnessed === false;
    this.readout.showBadge(unsigned ? "unsigned" : standing);
  }

  private updateReadout(): void {
    const { facing, reticle } = this.view;
    this.readout.update(this.table, this.field, facing, reticle);
  }

  private closeHowTo(): void {
    if (this.stage.cardKind !== "how-to") return;
    this.memory.prefer({ seenHowTo: true });
    this.stage.hideCard();
    this.showResult();
  }

  private showResult(): void {
    const { session } = this.table;
    if (session?.over && this.stage.cardKind !== "how-to") this.ending.showCard(session);
  }

  private say(text: string, offer?: string, accept?: () => void): void {
    this.hints.tutor?.end();
    this.stage.showNote(text, { offer: offer && accept ? { text: offer, accept } : undefined });
  }
}
