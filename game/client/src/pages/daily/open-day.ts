import { localDate, msUntilTomorrow } from "../../play/daily/dates.ts";
import { daySlot } from "../../play/daily/days.ts";
import { addressQuery, amendAddress } from "../../shell/address.ts";
import type { Stage } from "../game/stage.ts";
import { type Asked, isFresh, readAsked } from "./address.ts";
import { shortDay } from "./words.ts";

const MINUTE_MS = 60_000;

export interface DayListener {
  readonly isPlaying: boolean;
  /** The address has been read again, and may open another day. */
  turned(): void;
  /** The date, or the wait for the next board, may have changed. */
  changed(): void;
}

/** Which day is open. It follows the address, and the player's date as that changes. */
export class OpenDay {
  today = localDate();
  asked: Asked = readAsked(addressQuery(), this.today);
  private toldOfNewDay = false;
  private timer = 0;

  constructor(
    private readonly stage: Stage,
    private readonly listener: DayListener,
  ) {}

  /** An address that opens no day still has today's results beside it. */
  get date(): string {
    return "date" in this.asked ? this.asked.date : this.today;
  }

  listen(main: HTMLElement): void {
    main.addEventListener("click", (event) => this.followLink(event));
    addEventListener("popstate", () => this.readAddress());
    // Timers stop while a device sleeps.
    document.addEventListener("visibilitychange", () => this.tick());
  }

  /** Keeps the date and the wait for the next board right. */
  tick(): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.tick(), (msUntilTomorrow() % MINUTE_MS) + 1);
    const { asked, date } = this;
    const today = (this.today = localDate());
    if ("future" in asked && asked.future <= today) this.readAddress();
    else if ("date" in asked && asked.followsToday && date !== today) this.meetNewDay();
    this.listener.changed();
    this.offerNewDay();
  }

  /** Another day opens within the page, so that it needs no server. */
  private followLink(event: MouseEvent): void {
    const link = (event.target as Element).closest("a");
    if (link?.pathname !== "/daily/" || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    this.goTo(link.href);
  }

  /** A link to today means today, even while last night's game is unfinished. */
  private goTo(url: string): void {
    if (url !== location.href) history.pushState(null, "", url);
    this.stage.showSide(false);
    this.readAddress(false);
  }

  private readAddress(mayResume = true): void {
    this.today = localDate();
    this.asked = readAsked(addressQuery(), this.today, mayResume);
    this.toldOfNewDay = false;
    this.listener.turned();
  }

  /** The page turns to the new day by itself, unless that would take something from the player. */
  private meetNewDay(): void {
    const day = daySlot(this.date).read();
    const inUse = this.listener.isPlaying || document.querySelector("dialog[open], input:focus");
    if (inUse || (day && (!day.finish || isFresh(day)))) {
      // So that a reload, or the way back from sign-in, finds this day still.
      amendAddress({ date: this.date, shared: undefined });
    } else {
      history.replaceState(null, "", "/daily/");
      this.readAddress();
    }
  }

  /** For a game that was left unfinished overnight. One that is being played is not disturbed. */
  private offerNewDay(): void {
    const day = daySlot(this.date).read();
    if (this.toldOfNewDay || !this.listener.isPlaying || this.date >= this.today) return;
    if (!day?.onTheDay || day.finish || isFresh(day)) return;
    this.toldOfNewDay = true;
    const offer = { text: "Play today's", accept: () => this.goTo("/daily/") };
    this.stage.showNote(`This is the board of ${shortDay(this.date)}. A new one is ready.`, {
      offer,
    });
  }
}
