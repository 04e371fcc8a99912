/** Follows the confirm page until the outcome is certain, or is known to be out of reach. */

import {
  CLOSED,
  type Failure,
  type Message,
  messageIn,
  type Note,
  type Outcome,
  UNKNOWN,
  useMailbox,
} from "./protocol.ts";

const TICK_MS = 1000;
/** A window in sight sends messages, but the player may carry on in a copy of it. */
const TICKS_IN_SIGHT = 3;
/** How long the instance keeps a note. */
const MAILBOX_KEPT_MS = 900_000;

/** How many ticks of silence end the wait, by the last thing heard. */
const PATIENCE = {
  nothing: 15,
  // The player may have to follow a link, or find a password.
  prompted: 600,
  away: 600,
  // Nothing says that a sign-in page was closed, but the player is at the game again.
  awayButPlaying: 30,
  // A page in the background may repeat its note only once a minute.
  open: 75,
  // It may be reloading.
  left: 6,
  // The page's last note was sent before the tab came back.
  returned: 4,
};

export class Watch {
  popup: Window | null = null;
  /** How the page was reached, or is to be. */
  route: "opened" | "prompted" | "returned" = "opened";
  /** Called whenever there is news of the page. */
  onNews?: () => void;

  private latest?: Note;
  private readonly began = Date.now();
  private ticks = 0;
  private silence = 0;
  private playing = false;
  private ending?: Outcome;
  private wake?: () => void;

  constructor(
    private readonly instance: string,
    private readonly id: string,
  ) {}

  /** Whether the player has no page before them, as far as can be told. */
  get lostSight(): boolean {
    if (this.popup?.closed === false) return false;
    const stage = this.latest?.stage;
    return stage ? stage !== "open" : this.silence > 2;
  }

  /** Starts the wait anew, for a window that was just opened. */
  expect(): void {
    this.silence = 0;
    this.playing = false;
    if (this.latest) this.latest = { ...this.latest, stage: "open", linked: false };
  }

  async outcome(): Promise<Outcome> {
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true };
    addEventListener("message", (event) => this.hear(event), options);
    for (const press of ["pointerdown", "keydown"]) {
      addEventListener(press, () => this.notePlay(), options);
    }
    if (this.route === "returned") await this.look();
    while (!this.ending) {
      await new Promise<void>((resolve) => setTimeout((this.wake = resolve), TICK_MS));
      await this.look();
    }
    listening.abort();
    return this.ending;
  }

  /**
   * Ends the request in the mailbox, which a page that is out of sight reads before it writes. So
   * "closed" and "cancelled" stay true, unless the page got there first, and then its word holds.
   */
  async withdraw(failure: Failure): Promise<void> {
    const note: Note = { stage: "done", outcome: failure, linked: false, at: Date.now() };
    const inForce = await useMailbox(this.instance, this.id, note);
    const certain = this.latest?.linked ?? this.route === "prompted";
    this.end(inForce?.outcome ?? (certain ? failure : UNKNOWN));
  }

  private end(outcome: Outcome): void {
    this.ending ??= outcome;
    this.wake?.();
  }

  private notePlay(): void {
    if (!this.playing && this.latest?.stage === "away") this.silence = 0;
    this.playing = true;
  }

  private hear(event: MessageEvent): void {
    const message = messageIn(event, this.id);
    if (!message || !event.source) return;
    // A pop-up that inherits a sandbox has an opaque origin.
    if (event.origin !== this.instance && event.origin !== "null") return;
    if (message.orbview === "hello") {
      this.popup = event.source as Window;
      this.popup.postMessage({ orbview: "here", id: this.id } satisfies Message, "*");
    }
    this.take(message.note);
  }

  private take(note: Note | null | undefined): void {
    if (!note) return;
    if (note.stage === "done") this.end(note.outcome);
    if (this.latest && note.at <= this.latest.at) return;
    this.latest = note;
    this.silence = 0;
    this.playing = false;
    this.onNews?.();
  }

  private async look(): Promise<void> {
    const inSight = () => this.popup?.closed === false;
    if (this.ending || (inSight() && this.latest?.linked && ++this.ticks % TICKS_IN_SIGHT)) return;
    const note = await useMailbox(this.instance, this.id);
    this.take(note);
    // A hidden game cannot tell silence from a phone that has put the page to sleep.
    if (inSight() || document.hidden || this.silence++ < this.patience()) return;
    const outcome = this.latest?.outcome ?? (this.route === "returned" ? UNKNOWN : CLOSED);
    if ("result" in outcome || outcome.code === "unknown") this.end(outcome);
    else if (note === null && this.mayHaveLostNotes()) this.end(UNKNOWN);
    else await this.withdraw(outcome);
  }

  /** A mailbox is emptied by time, or by a restart, and then says nothing of what it held. */
  private mayHaveLostNotes(): boolean {
    return this.latest ? !this.latest.linked : Date.now() - this.began > MAILBOX_KEPT_MS;
  }

  private patience(): number {
    const { stage, linked } = this.latest ?? {};
    if (this.route === "returned" && stage !== "open") return PATIENCE.returned;
    if (!stage) return PATIENCE[this.route === "prompted" ? "prompted" : "nothing"];
    if (linked || stage === "done") return 0;
    return PATIENCE[stage === "away" && this.playing ? "awayButPlaying" : stage];
  }
}
