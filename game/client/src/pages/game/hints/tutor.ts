import { controlsOf } from "../../../board/surfaces/registry.ts";
import type { Field } from "../../../engine/rules.ts";
import {
  type Explanation,
  explainGuess,
  explainSafeCell,
  litCells,
  OUT_OF_SIGHT,
} from "../../../play/explanation.ts";
import type { Guess, Session } from "../../../play/session.ts";
import { el } from "../../../shell/dom.ts";
import type { Stage } from "../stage.ts";

/** After a loss, the mine stays in view this long before the board turns to the proof. */
const LINGER_MS = 900;

/** "Show me why": puts a proof on the board, and takes it off again. */
export class Tutor {
  /** The earlier position that the board shows while a guess is explained. */
  rewound: Field | null = null;
  private explained: Session | null = null;
  private turnTimer = 0;

  constructor(
    private readonly stage: Stage,
    private readonly onChange: () => void,
  ) {}

  hint(session: Session): void {
    this.end();
    const { referee, field } = session;
    this.explain(session, explainSafeCell(referee.position(), field, this.stage.view.facing));
  }

  revisit(session: Session, guess: Guess): void {
    this.end();
    this.rewound = session.fieldBefore(guess);
    this.stage.view.show(this.rewound);
    const { marks, sentence } = explainGuess(guess, this.rewound);
    this.explain(session, { marks, sentence: `This is the board before your guess. ${sentence}` });
  }

  /** Marks the board for good. Returns the words that go with the marks. */
  explainLoss(session: Session, guess: Guess): HTMLElement {
    const { view } = this.stage;
    this.rewound = session.fieldAtLoss(guess);
    view.show(this.rewound);
    const { marks, sentence } = explainGuess(guess, this.rewound);
    const why = el("p", { class: "why" }, sentence);
    const centre = marks.ringed ?? guess.cell;
    view.mark(marks);
    clearTimeout(this.turnTimer);
    this.turnTimer = window.setTimeout(() => {
      const { zoom, unseen } = view.planFraming(centre, litCells(marks));
      view.lookWider(centre, zoom);
      if (unseen > 0) why.append(OUT_OF_SIGHT);
    }, LINGER_MS);
    return why;
  }

  /** Goes back to the game, if a hint or a guess is being explained. */
  end(): void {
    const { explained: session, stage } = this;
    if (!session) return;
    if (this.rewound) stage.view.show(session.field);
    this.forget();
    stage.view.mark({});
    stage.view.restoreZoom();
    stage.hideNote();
    if (controlsOf(session.deal.game).standingReticle) stage.view.reticle = !session.over;
    this.onChange();
  }

  /** For when the board has been replaced. */
  forget(): void {
    clearTimeout(this.turnTimer);
    this.explained = this.rewound = null;
  }

  private explain(session: Session, { marks, sentence }: Explanation): void {
    const { stage } = this;
    const { view } = stage;
    this.explained = session;
    view.mark(marks);
    const { game } = session.deal;
    // The reticle's rings would crowd the proof. One that the player called up with a key stays.
    if (controlsOf(game).standingReticle) view.reticle = false;

    // The note goes to whichever end of the board it hides less of the proof from.
    const centre = marks.ringed ?? view.facing;
    const onClose = () => this.end();
    const preferred = controlsOf(game).staysLow(game, centre);
    const [{ high, zoom, unseen }] = [preferred, !preferred]
      .map((high) => {
        const cover = stage.showNote(sentence, { onClose, high }).getBoundingClientRect();
        return { high, ...view.planFraming(centre, [centre, ...litCells(marks)], cover) };
      })
      .sort((a, b) => a.unseen - b.unseen || b.zoom - a.zoom);
    view.lookWider(centre, zoom);
    stage.showNote(unseen > 0 ? sentence + OUT_OF_SIGHT : sentence, { onClose, high });
    this.onChange();
  }
}
