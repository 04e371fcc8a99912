import { crackedReading } from "../../panels/figures.ts";
import type { Game } from "../../engine/catalog.ts";
import { isTerm, term } from "../../panels/glossary.ts";
import type { Session } from "../../play/session.ts";
import type { Table } from "../../play/table.ts";
import { el, setText } from "../../shell/dom.ts";
import { formatTime } from "../../shell/time.ts";

class Gauge {
  readonly value = el("dd", { class: "figure" });
  readonly element: HTMLElement;

  constructor(kind: string, label: string, title?: string) {
    const name = el("dt", { class: "label" }, isTerm(label) ? term(label) : label);
    this.element = el("div", { class: `gauge ${kind}`, title }, name, this.value);
  }

  set(value: string | number): void {
    setText(this.value, String(value));
  }
}

/** The figures above the board. */
export class Hud {
  readonly element: HTMLElement;
  private readonly mines = new Gauge("mines", "Mines", "Mines less flags");
  private readonly clock = new Gauge("clock", "Time", "Time since the first dig");
  private readonly guesses = new Gauge("guesses", "Guesses");
  private readonly cracked = new Gauge("cracked", "Cracked");
  private readonly discarded = new Gauge("discarded", "Discarded");
  private ticker = 0;

  /** `timeOf` is what the clock shows. */
  constructor(
    game: Game,
    private readonly timeOf = (session: Session) => session.ms,
  ) {
    const last = game.dealFields.includes("discarded") ? this.discarded : this.cracked;
    const gauges = [this.mines, this.clock, this.guesses, last];
    this.element = el("dl", { class: "gauges" }, ...gauges.map((gauge) => gauge.element));
  }

  update({ game, session, dealing }: Pick<Table, "game" | "session" | "dealing">): void {
    const guesses = session?.referee.guesses ?? 0;
    this.mines.set(session?.field.state === "won" ? 0 : game.mines - (session?.field.flags ?? 0));
    this.guesses.set(guesses);
    this.guesses.element.classList.toggle("spoilt", guesses > 0);
    this.discarded.set(session?.deal.discarded ?? "–");

    const cracked = session?.referee.cracked ?? 0;
    const total = session?.deal.hardTotal ?? dealing?.progress?.hardTotal;
    this.cracked.element.hidden = !game.hard;
    this.cracked.set(crackedReading(cracked, total));
    const glowing = game.hard && session !== null && session.referee.hardMoment();
    this.cracked.element.classList.toggle("glowing", glowing);
    this.tick(session);
  }

  /** Wakes only when the second changes. */
  private tick(session: Session | null): void {
    clearTimeout(this.ticker);
    const ms = session ? this.timeOf(session) : 0;
    const reading = formatTime(ms, 0);
    this.clock.set(reading.includes(":") ? reading : `0:${reading.padStart(2, "0")}`);
    if (session && !session.over) {
      this.ticker = window.setTimeout(() => this.tick(session), 1000 - (ms % 1000));
    }
  }
}
