import { findGame, type Game, SITES } from "../../engine/catalog.ts";
import { gameName } from "../../panels/figures.ts";
import type { Memory } from "../../play/memory.ts";
import {
  linkedGame,
  type Permalink,
  practiceAddress,
  readPermalink,
} from "../../play/permalink.ts";
import { slotOf } from "../../play/saved-games.ts";
import { isTry, type Session } from "../../play/session.ts";
import { dealOf, idOf, isOver, isSaved, type Saved, snapshot } from "../../play/snapshot.ts";
import type { Table } from "../../play/table.ts";
import { signInAnswer } from "../../shell/return-address.ts";
import { isObject } from "../../shell/storage.ts";
import { LeftGames } from "./left-games.ts";
import type { Stage } from "./stage.ts";
import { WayBack } from "./way-back.ts";

/** A restart sooner than this is taken as meant, and the game is only listed. */
const WORTH_ASKING_MS = 20_000;

export const ENDED_ELSEWHERE = "That game has ended in another tab.";

/**
 * This point in the tab's history: the id of the `game` being played, and of its `kind`. A practice
 * game is here whole once it has `ended`, since a try from its review would take its slot.
 */
function inHistory(): Record<string, unknown> {
  const state: unknown = history.state;
  return isObject(state) ? state : {};
}

/** Whether Back or Forward loaded this page, as on the return from a game's review. */
const cameBack = () =>
  (performance.getEntriesByType("navigation") as PerformanceNavigationTiming[]).at(0)?.type ===
  "back_forward";

/** Chooses the game that a page opens on, and keeps a way back to each one left unfinished. */
export class Resumer {
  private readonly list: LeftGames;
  private readonly wayBack = new WayBack();
  /** The id of the game that is offered on each fresh board, until one of them is dug. */
  private offered: string | undefined;
  /** The id of the game that a link passed over. It stays in its slot until another takes it. */
  private passedOver: string | undefined;

  constructor(
    private readonly table: Table,
    private readonly stage: Stage,
    private readonly memory: Memory,
  ) {
    this.list = new LeftGames(table.game.site, (id) => this.goBack(id));
    stage.own.append(this.list.element);
    stage.bottom.lastChild?.before(this.wayBack.element);
    table.saves.onChangeElsewhere(() => this.showList());
    addEventListener("popstate", () => this.retrace());
  }

  /** Starts on what the address asks for, going back to a saved game where that fits. */
  open(): void {
    this.layFirst();
    const { saves, gameId } = this.table;
    const { site } = this.table.game;
    const [practice, game] = (["practice", "game"] as const).map((slot) => {
      const saved = saves.latest(slot);
      return saved && idOf(saved) !== gameId && !isOver(site, saved) ? saved : undefined;
    });
    // No plain address resumes a practice game, so it moves to the list and is offered only once.
    if (practice) saves.leave(practice);
    const other = game ?? practice;
    this.passedOver = game && idOf(game);
    if (!gameId) this.offered = other && idOf(other);
    this.showList();
    this.offer();
  }

  /** Back and Forward go between surfaces, and to the game that was left on each. */
  private retrace(): void {
    const { table } = this;
    const game = findGame(table.game.site, String(inHistory().kind));
    if (!game) return;
    if (!table.session?.over) this.offered = table.gameId;
    if (!location.search) this.memory.prefer({ size: game.size, hard: game.hard });
    this.stage.showSide(false);
    this.layFirst(game);
    this.offer();
  }

  private layFirst(wanted?: Game): void {
    const { table } = this;
    const { site } = table.game;
    const query = new URLSearchParams(location.search);
    const link = readPermalink(site, query);
    const isOwn = (saved: Saved) => idOf(saved) === inHistory().game;
    if (link) {
      const { game, ended } = inHistory();
      const own = table.saves.withId(game) ?? (isSaved(site, ended) ? ended : undefined);
      // A try is another game's head start, and a race's clock began with its ghost's, so no link
      // but its own leads to either.
      const fits = (one: Saved) =>
        isLinked(one, link) && one.race === link.race && (query.has("review") || !isTry(one));
      const saved = own && isLinked(own, link) ? own : table.saves.find(fits);
      if (saved) {
        // A race's result outlasts a reload, and a sign-in too, which loses the history entry.
        const returns = link.race ? isOwn(saved) || signInAnswer() : isOwn(saved) && cameBack();
        if (table.resume(saved, this.poseOf(saved), returns ? "any" : "none")) return;
        // Put away, or a return from sign-in would show that earlier game as this race's result.
        if (link.race) table.saves.leave(saved);
      }
      table.practise(link);
      return;
    }
    const asked = wanted ?? linkedGame(site, query);
    const latest = table.saves.latest("game");
    // This tab's own game comes first, since another tab may have played a different one since.
    for (const saved of [table.saves.withId(inHistory().game), latest]) {
      const fits = saved && !saved.practice && saved.game === (asked?.id ?? saved.game);
      if (!fits) continue;
      const also = isOwn(saved) && cameBack() ? "any" : "just-won";
      if (table.resume(saved, this.poseOf(saved), also)) return;
    }
    table.newGame(asked ?? table.game);
  }

  startAfresh(game: Game): void {
    const { table } = this;
    const { session } = table;
    const switching = game !== table.game;
    if (session && !session.over && (switching || session.ms >= WORTH_ASKING_MS)) {
      this.offered = session.id;
    } else if (switching) {
      const waiting = this.unfinished.find((saved) => saved.game === game.id && !saved.practice);
      this.offered ??= waiting && idOf(waiting);
    }
    const step = game.surface === table.game.surface ? "replaceState" : "pushState";
    history[step](null, "", SITES[game.site].page);
    table.newGame(game);
    this.offer();
  }

  /** For when another game is on the table. */
  update(): void {
    const { gameId, game, session } = this.table;
    if (gameId) this.offered = undefined;
    const ended = session?.over && session.deal.practice && snapshot(session);
    history.replaceState({ game: gameId ?? inHistory().game, kind: game.id, ended }, "");
    this.showList();
    this.wayBack.update(session?.deal.review);
  }

  moved(session: Session): void {
    const isFirst = session.moves.length === 1;
    if (isFirst) this.keepPose(this.stage.view.pose);
    if (isFirst || session.over) this.update();
  }

  /** Until it is dug, a fresh board leaves a saved game's camera alone. */
  keepPose(pose: readonly number[]): void {
    const { session, saves, slot } = this.table;
    if (session || !saves.latest(slot)) this.memory.poses[slot].write(pose);
  }

  /** All but the game on the table. */
  private get unfinished(): Saved[] {
    const { saves, gameId } = this.table;
    const latest = saves.latest("game");
    const passedOver = latest && idOf(latest) === this.passedOver ? [latest] : [];
    return [...passedOver, ...saves.left].filter((saved) => idOf(saved) !== gameId);
  }

  private showList(): void {
    this.list.show(this.unfinished);
  }

  private offer(): void {
    const { table, offered } = this;
    const saved = table.saves.withId(offered);
    if (!offered || !saved) return;
    const name = gameName({ site: table.game.site, game: saved.game });
    this.stage.showNote(`You left a game unfinished (${name}).`, {
      offer: { text: "Go back to it", accept: () => this.goBack(offered) },
      onClose: () => (this.offered = undefined),
    });
  }

  private goBack(id: string): void {
    const { table, stage } = this;
    const saved = table.saves.withId(id);
    stage.showSide(false);
    const deal = saved && table.resume(saved) && dealOf(table.game.site, saved);
    if (!deal) {
      this.offered = undefined;
      if (id === this.passedOver) this.passedOver = undefined;
      this.showList();
      stage.showNote(ENDED_ELSEWHERE);
      return;
    }
    const address = deal.practice ? practiceAddress(deal) : SITES[deal.game.site].page;
    history.replaceState(history.state, "", address);
    if (!deal.practice) this.memory.prefer({ size: deal.game.size, hard: deal.game.hard });
  }

  /** The stored camera is that of the game in the slot. */
  private poseOf(saved: Saved): readonly number[] | undefined {
    const slot = slotOf(saved);
    const latest = this.table.saves.latest(slot);
    return latest && idOf(latest) === idOf(saved) ? this.memory.poses[slot].read() : undefined;
  }
}

function isLinked({ game, seed, first, mesh, practice }: Saved, link: Permalink): boolean {
  const sameMesh = link.game.meshes.length === 1 || mesh === link.mesh;
  const sameDeal = seed === link.seed && first === (link.first ?? first);
  return practice && game === link.game.id && sameMesh && sameDeal;
}
