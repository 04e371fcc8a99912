import type { Site } from "../engine/catalog.ts";
import { Stored } from "../shell/storage.ts";
import { clicksIn, idOf, isOver, isSaved, type Saved, snapshot } from "./snapshot.ts";
import { isTry, type Session } from "./session.ts";

/** Practice is saved apart, so that a link never displaces a run. */
export type Slot = "game" | "practice";

/** A game that was left unfinished. One that is `held` may still be open in some tab. */
type Left = Saved & { leftAt: number; held?: boolean };

const LEFT_KEPT_MS = 7 * 24 * 3600_000;
export const HELD_KEPT = 20;
const ENDED_KEPT = 200;

export const slotOf = ({ practice }: { practice: boolean }): Slot =>
  practice ? "practice" : "game";

const isAlike = (p: Saved, q: Saved) =>
  p.game === q.game && p.practice === q.practice && isTry(p) === isTry(q);

/**
 * The games of one site that can be gone back to. A slot holds the one played last. An unfinished
 * game that loses its slot, in any tab, moves to a list. No game is in both places, so there is
 * never an older copy from before a hint or a loss.
 */
export class SavedGames {
  private readonly slots: Record<Slot, Stored<Saved>>;
  private readonly list: Stored<unknown[]>;
  /** The ids of finished games that have lost their slot, for a page that slept through the end. */
  private readonly ended: Stored<unknown[]>;
  /** Set once storage has refused a game. */
  refused = false;

  constructor(private readonly site: Site) {
    const slot = (name: Slot) => new Stored(`${site}.${name}`, 1, (value) => isSaved(site, value));
    this.slots = { game: slot("game"), practice: slot("practice") };
    this.list = new Stored<unknown[]>(`${site}.left`, 1, Array.isArray);
    this.ended = new Stored<unknown[]>(`${site}.ended`, 1, Array.isArray);
  }

  /** Newest first. */
  get left(): Left[] {
    return (this.list.read() ?? []).filter(
      (item): item is Left =>
        isSaved(this.site, item) && Date.now() - (item as Left).leftAt < LEFT_KEPT_MS,
    );
  }

  latest(slot: Slot): Saved | undefined {
    return this.slots[slot].read();
  }

  find(fits: (saved: Saved) => boolean): Saved | undefined {
    const all = [this.latest("game"), this.latest("practice"), ...this.left];
    return all.find((saved) => saved && fits(saved));
  }

  withId(id: unknown): Saved | undefined {
    return this.find((saved) => idOf(saved) === id);
  }

  save(session: Session): void {
    this.keep(snapshot(session));
  }

  /** Gives a game its slot, from the list if it was there. */
  keep(game: Saved): void {
    const saved = { ...game, leftAt: undefined, held: undefined };
    const id = idOf(saved);
    const slot = this.slots[slotOf(saved)];
    const before = slot.read();
    if (!before || idOf(before) !== id) {
      const over = before && isOver(this.site, before);
      if (over) this.end(idOf(before));
      this.relist(id, before && !over ? { ...before, held: true } : undefined);
    }
    if (slot.write(saved)) return;
    this.refused = true;
    // An older copy must not be resumed: it may be from before a hint or a loss.
    slot.write(undefined);
  }

  /** Empties the game's slot, and lists it if it is unfinished. Another tab's game is left alone. */
  leave(saved: Saved): void {
    const id = idOf(saved);
    const slot = this.slots[slotOf(saved)];
    const before = slot.read();
    if (before && idOf(before) === id) slot.write(undefined);
    if (isOver(this.site, saved)) this.end(id);
    else if (!this.hasEnded(id)) this.relist(id, { ...saved, held: undefined });
  }

  /** Keeps a game that this tab still shows, although another tab has left it. */
  hold({ id }: Session): void {
    const listed = this.left.find((saved) => idOf(saved) === id);
    if (listed && !listed.held) this.relist(id, { ...listed, held: true });
  }

  hasEnded(id: string): boolean {
    return this.ended.read()?.includes(id) ?? false;
  }

  /** What is saved of this game, if another tab has played on or taken a hint. */
  aheadOf(session: Session): Saved | undefined {
    const saved = this.withId(session.id);
    if (!saved) return undefined;
    return clicksIn(saved) !== session.clicks || saved.hinted !== session.hinted
      ? saved
      : undefined;
  }

  onChangeElsewhere(callback: () => void): void {
    for (const stored of [...Object.values(this.slots), this.list, this.ended]) {
      stored.onChangeElsewhere(callback);
    }
  }

  private end(id: string): void {
    if (!this.hasEnded(id))
      this.ended.write([id, ...(this.ended.read() ?? [])].slice(0, ENDED_KEPT));
  }

  /**
   * Besides the held games, each board keeps its latest and its longest, so quick restarts push
   * out no real work. Practice and tries are each counted apart.
   */
  private relist(removedId: string, added: Omit<Left, "leftAt"> | undefined): void {
    const all = this.left.filter((saved) => idOf(saved) !== removedId);
    if (added) all.unshift({ ...added, leftAt: Date.now() });
    const held = all.filter((saved) => saved.held).slice(0, HELD_KEPT);
    const kept = all.filter((saved) => {
      if (held.includes(saved)) return true;
      const rivals = all.filter((one) => isAlike(one, saved) && !held.includes(one));
      const longest = rivals.reduce((p, q) => (clicksIn(q) > clicksIn(p) ? q : p));
      return saved === rivals[0] || saved === longest;
    });
    if (!this.list.write(kept.length > 0 ? kept : undefined)) this.refused = true;
  }
}
