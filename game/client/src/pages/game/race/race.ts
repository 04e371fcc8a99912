import type { Site } from "../../../engine/catalog.ts";
import { button } from "../../../panels/buttons.ts";
import { type Curve, ghostOf } from "../../../play/race/ghost.ts";
import { curveOn, effortOf, findRival, type Rival } from "../../../play/race/rival.ts";
import type { Session } from "../../../play/session.ts";
import { fill, setText } from "../../../shell/dom.ts";
import { pause } from "../../../shell/time.ts";
import "./race.lazy.css";
import { type RaceResult, raceResult } from "./result.ts";
import { introduce } from "./rival-view.ts";
import { Track } from "./track.ts";

export interface RaceListener {
  retry(): void;
  /** The race's code has come, and has yet to be told of the game. */
  arrived(): void;
  /** The result of a game that is already over may now read differently. */
  rivalChanged(): void;
}

/** A link that is followed straight after posting can arrive before its score, or its verdict. */
const WAITS_MS = [1000, 2000, 4000, 8000, 16_000];
const TICK_MS = 250;
const CALM_TICK_MS = 1000;

/** Finds the ghost that an address names, and runs it beside whichever game is on the table. */
export class Race {
  private rival: Rival | undefined;
  private session: Session | null = null;
  private ghostCurve: Curve | undefined;
  private ownShare = 0;
  private readonly track: Track;
  private readonly again = button("Try again", "", () => void this.search());
  /** Counts the searches, so that one which has been replaced stops. */
  private searches = 0;
  private ticker = 0;

  constructor(
    private readonly site: Site,
    private readonly query: URLSearchParams,
    private readonly parts: { panel: HTMLElement; headline: HTMLElement },
    private readonly listener: RaceListener,
  ) {
    this.track = new Track(() => listener.retry());
    this.again.hidden = true;
    parts.panel.append(this.again, this.track.element);
    void this.search();
  }

  /** For after any change to the game. `session` is null until the first dig. */
  follow(session: Session | null): void {
    if (session !== this.session) this.seat(session);
    this.ownShare = session ? ghostOf(session).curve(Infinity) : 0;
    this.tick();
  }

  /** Undefined while there is no ghost. */
  resultOf(session: Session): RaceResult | undefined {
    return this.rival && raceResult(session, this.rival);
  }

  close(): void {
    this.searches++;
    clearTimeout(this.ticker);
  }

  private seat(session: Session | null): void {
    const { rival } = this;
    this.session = session;
    this.ghostCurve = session && rival ? curveOn(session, rival) : undefined;
    this.track.reset();
  }

  private async search(): Promise<void> {
    const mine = ++this.searches;
    const { headline } = this.parts;
    this.again.hidden = true;
    setText(headline, "Looking for the ghost…");
    for (const wait of [...WAITS_MS, null]) {
      const { rival, why = "", unsettled } = await findRival(this.site, this.query);
      if (mine !== this.searches) return;
      // If the server has stopped answering, a ghost that is already running stays.
      if (rival ?? !(this.rival && unsettled)) this.meet(rival, why);
      this.again.hidden = !unsettled || this.rival !== undefined;
      if (!unsettled || wait === null) return;
      await pause(wait);
      if (mine !== this.searches) return;
    }
  }

  private meet(rival: Rival | undefined, why: string): void {
    const { headline } = this.parts;
    if (!rival) setText(headline, `${why} You can still play the board.`);
    if (JSON.stringify(rival) === JSON.stringify(this.rival)) return;
    if (rival) fill(headline, ...introduce(rival));
    this.rival = rival;
    this.seat(this.session);
    this.tick();
    this.listener.rivalChanged();
  }

  private tick(): void {
    const { rival, session, track } = this;
    clearTimeout(this.ticker);
    track.element.hidden = !rival;
    if (!rival) return;
    const ms = session?.ms ?? 0;
    const playing = session?.over === false;
    const finished = session !== null && ms >= effortOf(rival).ms;
    const ghost = finished ? 1 : session ? this.ghostCurve?.(ms) : 0;
    track.show(this.ownShare, ghost, playing);
    if (!playing || finished) return;
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.ticker = window.setTimeout(() => this.tick(), calm ? CALM_TICK_MS : TICK_MS);
  }
}
