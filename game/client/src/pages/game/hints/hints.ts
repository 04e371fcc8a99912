import type { Cabinet } from "../../../board/solids/cabinet.ts";
import { type OnDemand, onDemand } from "../../../engine/on-demand.ts";
import type { Session } from "../../../play/session.ts";
import type { Table } from "../../../play/table.ts";
import type { Child } from "../../../shell/dom.ts";
import { notLoaded, promptly } from "../../../shell/missing-code.ts";
import type { Stage } from "../stage.ts";
import type { Tutor } from "./tutor.ts";

const TAKE_HINT = "Show the hint";
const COST = "A hint makes this game practice, so its time cannot be posted.";

/** The ways to ask for a proof. The tutor who shows it is fetched on demand, and may be late. */
export class Hints {
  private readonly code: OnDemand<Tutor>;

  constructor(
    private readonly table: Table,
    private readonly stage: Stage,
    private readonly cabinet: Cabinet,
    onChange: () => void,
  ) {
    this.code = onDemand(async () => {
      const { Tutor } = await import("./tutor.ts");
      return new Tutor(stage, onChange);
    });
  }

  /** Undefined until its code has come. */
  get tutor(): Tutor | undefined {
    return this.code.ready;
  }

  prepare(): void {
    void promptly(this.code);
  }

  /** Asks first if the game could still be posted. With `confirms`, this answers that question. */
  ask(confirms: boolean): void {
    const { stage, table } = this;
    const costs = table.session?.isPractice === false && !table.session.over;
    if (costs && !(confirms && stage.noteOffer === TAKE_HINT)) {
      this.prepare();
      this.tutor?.end();
      stage.showNote(COST, { offer: { text: TAKE_HINT, accept: () => this.take() } });
    } else {
      this.take();
    }
  }

  showWhy(): void {
    this.withTutor("The proof", (tutor, session) => {
      this.cabinet.showcase?.show("board");
      if (session.lastGuess) tutor.revisit(session, session.lastGuess);
    });
  }

  /** Calls `show` at once, and again if the words on why the game was lost come later. */
  explainLoss(session: Session, show: (why?: Child) => void): void {
    const { lastGuess } = session;
    const explain = (tutor?: Tutor) => show(lastGuess && tutor?.explainLoss(session, lastGuess));
    explain(this.tutor);
    if (!this.tutor) this.withTutor("The proof", explain);
  }

  private take(): void {
    this.withTutor("The hint", (tutor, session) => {
      if (session.over) return;
      this.table.takeHint(session);
      tutor.hint(session);
    });
  }

  /** Does nothing if the player has played on, or left the game, before the tutor arrives. */
  private withTutor(what: string, use: (tutor: Tutor, session: Session) => void): void {
    const { session } = this.table;
    const clicks = session?.clicks;
    const arrive = (tutor?: Tutor) => {
      if (!session || session !== this.table.session || session.clicks !== clicks) return;
      if (tutor) use(tutor, session);
      else this.stage.showNote(notLoaded(what));
    };
    if (this.tutor) arrive(this.tutor);
    else void promptly(this.code).then(arrive);
  }
}
