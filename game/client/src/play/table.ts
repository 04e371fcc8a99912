import { loadView } from "../board/surfaces/registry.ts";
import type { BoardView } from "../board/view.ts";
import type { Progress } from "../engine/board.ts";
import type { Game, Site } from "../engine/catalog.ts";
import { NotLoaded } from "../engine/errors.ts";
import type { Ruling } from "../engine/referee.ts";
import type { Action } from "../engine/rules.ts";
import { type Surface, variesWithSeed } from "../engine/surface.ts";
import { SLOW_MS } from "../shell/missing-code.ts";
import { pause } from "../shell/time.ts";
import type { Dealer, Setup } from "./dealer.ts";
import type { Permalink } from "./permalink.ts";
import { SavedGames, type Slot, slotOf } from "./saved-games.ts";
import { Session } from "./session.ts";
import { inSlices } from "./slices.ts";
import { dealOf, idOf, restore, restoring, type Saved, snapshot, stateOf } from "./snapshot.ts";

export interface TableListener {
  /** Another game is on the table: new, or resumed. Its board may still be on its way. */
  laid(): void;
  /** The board is in sight, perhaps after `boardMissing`. */
  boardArrived(wasMissing: boolean): void;
  /** The board's code has not come. `retry` asks again, unless the player has moved on. */
  boardMissing(how: Missing, retry: () => void): void;
  /** Something that the HUD shows has changed. */
  changed(): void;
  moved(session: Session, ruling: Ruling): void;
  /** No board could be made for the first dig. */
  failed(cause: string): void;
  /** The game on the table was finished and put away while this page slept. */
  endedElsewhere(): void;
}

export type Missing = "slow" | "failed";

/** Which finished games are gone back to. */
export type Finished = "none" | "just-won" | "any";

export type Standing = "no-board" | "connecting" | "witnessed" | "unwitnessed" | "practice";

/** How long a new game, and then its first dig, wait for a run that is still on its way. */
const PATIENCE_MS = 300;
/** A won game comes back for this long, which covers a trip through sign-in. */
const WIN_KEPT_MS = 3600_000;

/** Takes games through their life: laid out, dealt at the first dig, played, saved and resumed. */
export class Table {
  session: Session | null = null;
  /** Set from the first dig until the board is ready. */
  dealing: { progress?: Progress } | null = null;
  slot: Slot = "game";
  missing: Missing | null = null;
  private setup: Setup | null = null;
  /** The saved game whose surface is being made. */
  private resuming: Saved | null = null;
  private reserving: Promise<void> | null = null;
  /** Counts the games laid, so that a late answer for an earlier one is dropped. */
  private round = 0;
  readonly saves: SavedGames;

  constructor(
    private readonly site: Site,
    public game: Game,
    private readonly view: BoardView,
    private readonly dealer: Dealer,
    private readonly listener: TableListener,
  ) {
    this.saves = new SavedGames(site);
    // Two tabs on one game stay one game, so a hint or a loss in either counts in both.
    this.saves.onChangeElsewhere(() => {
      const { session, saves } = this;
      if (!session) return;
      saves.hold(session);
      const ahead = saves.aheadOf(session);
      if (ahead) this.seat(restore(site, ahead, session.surface), this.view.pose);
      else if (!session.over && saves.hasEnded(session.id)) listener.endedElsewhere();
    });
  }

  /** True until the board of the game on the table is ready. */
  get bare(): boolean {
    return !this.setup && !this.session;
  }

  get standing(): Standing {
    const { session, setup } = this;
    if (this.bare) return this.missing ? "no-board" : "connecting";
    if (this.slot === "practice" || session?.isPractice) return "practice";
    if (session?.deal.run || setup?.kind === "witnessed") return "witnessed";
    return this.reserving ? "connecting" : "unwitnessed";
  }

  /** The cell that the first dig must open, on a board named by a link or retried. */
  get fixedFirst(): number | undefined {
    return this.setup?.kind === "practice" ? this.setup.first : undefined;
  }

  /** The id of the game on the table, or of the saved one that is on its way there. */
  get gameId(): string | undefined {
    return this.session?.id ?? (this.resuming ? idOf(this.resuming) : undefined);
  }

  /** Lays a fresh board: witnessed if the server answers before the first dig, else local. */
  newGame(game: Game): void {
    this.leave();
    this.clear(game);
    this.fetchBoard(async (wanted) => {
      const reserving = this.dealer.reserve(game).then((setup) => {
        if (this.reserving !== reserving) return;
        this.reserving = null;
        if (setup) this.lay(setup);
        else this.listener.changed();
      });
      this.reserving = reserving;
      await loadView(game);
      // If the server's surface would look different, a short wait spares the player a swap.
      if (variesWithSeed(game.surface)) await Promise.race([reserving, pause(PATIENCE_MS)]);
      const standIn = wanted() && (await this.dealer.local(game));
      if (standIn && wanted()) this.lay(standIn);
    });
  }

  /** `known` is the link's surface, if it has been made already. */
  practise(link: Permalink, known?: Surface): void {
    this.leave();
    this.clear(link.game, "practice");
    this.fetchBoard(async (wanted) => {
      const setup = await this.dealer.practice(link, known);
      if (!wanted()) return;
      this.lay(setup);
      if (link.first === undefined) return;
      this.view.mark({ ringed: link.first });
      this.view.lookAt(link.first);
    });
  }

  /**
   * Goes back to a saved game, whose clock has been running, if it is unfinished or among `also`.
   * Without a `pose`, the camera turns to where the player last was.
   */
  resume(saved: Saved, pose?: readonly number[], also: Finished = "just-won"): boolean {
    const { site, saves } = this;
    const state = stateOf(site, saved);
    const lastMoveAt = saved.startedAt + saved.moves[saved.moves.length - 2];
    const justWon = state === "won" && Date.now() - lastMoveAt < WIN_KEPT_MS;
    const fits = { none: false, "just-won": justWon, any: true }[also];
    if (state !== "playing" && !fits) return false;
    const id = idOf(saved);
    if (this.gameId !== id) this.leave();
    saves.keep(saved);
    const deal = dealOf(site, saved);
    this.clear(deal.game, slotOf(saved));
    this.resuming = saved;
    this.fetchBoard(async (wanted) => {
      const { surface } = await this.dealer.practice(deal);
      const session = await inSlices(restoring(site, saved, surface));
      if (!wanted()) return;
      // Another tab may have played on meanwhile, or finished the game.
      const ahead = saves.aheadOf(session);
      if (!saves.withId(id) && saves.hasEnded(id)) this.listener.endedElsewhere();
      else this.seat(ahead ? restore(site, ahead, surface) : session, pose);
    });
    return true;
  }

  act(action: Action, cell: number): void {
    const { session } = this;
    // The view reports a turn at its next frame, and a quick key can come before that.
    session?.look(this.view.facing);
    if (session && !session.over) this.play(session, action, cell);
    else if (!session && !this.dealing && action === "dig") void this.digFirst(cell);
  }

  /** Marks the game as helped, for good, before any help is shown. */
  takeHint(session: Session): void {
    session.hinted = true;
    this.saves.save(session);
    this.listener.changed();
  }

  private leave(): void {
    const { session, resuming, saves } = this;
    if (session) saves.leave(saves.aheadOf(session) ?? snapshot(session));
    else if (resuming) saves.leave(saves.withId(idOf(resuming)) ?? resuming);
  }

  /** An earlier board of the same surface stays in sight until the next is ready. */
  private clear(game: Game, slot: Slot = "game"): void {
    if (game.surface !== this.game.surface) this.view.blank();
    [this.game, this.slot] = [game, slot];
    this.session = this.setup = this.dealing = this.reserving = this.resuming = null;
    this.round++;
  }

  /**
   * Runs `fetching`, and tells the listener if that fails or takes long. It must lay its board only
   * while that is `wanted`: the player may choose another game at any moment.
   */
  private fetchBoard(fetching: (wanted: () => boolean) => Promise<void>): void {
    const { round } = this;
    const wanted = () => round === this.round && this.bare;
    const missing = (how: Missing) => {
      if (!wanted()) return;
      this.missing = how;
      this.view.blank();
      this.listener.boardMissing(how, attempt);
    };
    const attempt = () => {
      if (!wanted()) return;
      this.missing = null;
      const slow = setTimeout(() => missing("slow"), SLOW_MS);
      fetching(wanted)
        .catch((error: unknown) => {
          missing("failed");
          if (!(error instanceof NotLoaded)) reportError(error);
        })
        .finally(() => clearTimeout(slow));
      this.listener.laid();
    };
    attempt();
  }

  private lay(setup: Setup): void {
    const { bare } = this;
    this.setup = setup;
    if (bare) {
      this.view.setSurface(setup.surface);
      this.arrived();
    } else {
      this.view.replaceSurface(setup.surface);
    }
    this.listener.changed();
  }

  private seat(session: Session, pose?: readonly number[]): void {
    this.clear(session.deal.game, slotOf(session.deal));
    this.session = session;
    this.view.setSurface(session.surface);
    if (pose) this.view.pose = pose;
    else this.view.lookAt(session.moves[session.moves.length - 1].cell);
    this.view.show(session.field);
    this.arrived();
    this.listener.laid();
  }

  private arrived(): void {
    const wasMissing = this.missing !== null;
    this.missing = null;
    this.listener.boardArrived(wasMissing);
  }

  private async digFirst(cell: number): Promise<void> {
    const { round, setup: tapped } = this;
    if (!tapped) return;
    this.dealing = {};
    this.view.pulse(this.fixedFirst ?? cell);
    this.listener.changed();
    if (this.reserving) await Promise.race([this.reserving, pause(PATIENCE_MS)]);
    if (round !== this.round) return;
    this.reserving = null;

    const cellOn = (setup: Setup) =>
      this.fixedFirst ??
      (setup === tapped || !variesWithSeed(setup.game.surface)
        ? cell
        : this.view.cellUnderLastPress());
    let setup = this.setup ?? tapped;
    let failure = await this.tryDeal(round, setup, cellOn(setup));
    if (failure !== null && setup.kind !== "practice") {
      // The seed behind this surface is lost with the deal, so it takes a new one.
      setup = await this.dealer.local(this.game);
      if (round !== this.round) return;
      this.lay(setup);
      failure = await this.tryDeal(round, setup, cellOn(setup));
    }
    if (failure !== null) {
      this.dealing = null;
      this.listener.failed(failure);
    }
  }

  /** Deals and starts the clock. Returns the cause if that failed, and still matters. */
  private async tryDeal(round: number, setup: Setup, first: number): Promise<string | null> {
    let deal;
    try {
      deal = await this.dealer.deal(setup, first, (progress) => {
        if (round !== this.round) return;
        this.dealing = { progress };
        this.listener.changed();
      });
    } catch (error) {
      return round === this.round ? (error as Error).message : null;
    }
    if (round !== this.round) return null;
    const session = new Session(deal, setup.surface);
    [this.session, this.setup, this.dealing] = [session, null, null];
    this.play(session, "dig", first);
    session.look(this.view.facing);
    if (deal.run) this.dealer.keepSpare(deal.game);
    return null;
  }

  private play(session: Session, action: Action, cell: number): void {
    const ruling = session.play(action, cell);
    this.saves.save(session);
    if (ruling.changed) this.view.show(session.field, ruling.opened);
    this.listener.moved(session, ruling);
  }
}
