import { onDemand } from "../../../engine/on-demand.ts";
import { currentAccount, onAccountChange } from "../../../network/account.ts";
import { mountPosting, type OfferedState } from "../../../panels/posting/posting.ts";
import { keepGame } from "../../../play/history/keep.ts";
import type { Memory } from "../../../play/memory.ts";
import type { Session } from "../../../play/session.ts";
import { el } from "../../../shell/dom.ts";
import { promptly } from "../../../shell/missing-code.ts";
import type { Hints } from "../hints/hints.ts";
import type { Starter } from "../race/starter.ts";
import type { Stage } from "../stage.ts";
import { NextSteps } from "./next-steps.ts";
import { Rank } from "./rank.ts";
import { lossCard, raceCard, winCard } from "./result.ts";

export interface EndingCommands {
  newGame(): void;
  retry(): void;
  sayNotLoaded(what: string): void;
  /** `offeredState` may have changed. */
  updateStanding(): void;
}

const sharing = onDemand(() => import("./sharing.ts"));

/** All that follows a game's last move: keeping it, its card, and posting or sharing it. */
export class Ending {
  private readonly posting: ReturnType<typeof mountPosting>;
  private readonly postingSlot = el("div", { class: "posting-slot" });
  /** The rank on the win card, while there is one. */
  private rank: Rank | undefined;
  private steps: NextSteps | undefined;
  /** The address of the game's review, if storage has kept the game. */
  private review: string | undefined;

  constructor(
    private readonly stage: Stage,
    private readonly memory: Memory,
    private readonly starter: Starter,
    private readonly hints: Hints,
    private readonly commands: EndingCommands,
  ) {
    this.posting = mountPosting({
      account: stage.account,
      result: this.postingSlot,
      revealAccount: () => stage.showSide(true),
      changed: () => commands.updateStanding(),
    });
    onAccountChange(() => void this.rank?.ask());
  }

  /** Fetches what a win will need. */
  prepare(): void {
    void this.posting.prepare();
    void promptly(sharing);
  }

  /** For when another game is on the table. */
  withdraw(): void {
    this.rank = this.steps = undefined;
    this.posting.withdraw();
  }

  finish(session: Session): void {
    if (session.counts) {
      // First of all, since the server's clock runs until it hears of the win.
      this.posting.offer(session.clear);
      this.memory.recordTime(session.deal.game, session.ms);
    }
    this.review = keepGame(session, session.deal.race ? "race" : undefined);
    this.showCard(session);
  }

  /** Brings the card up to what the server has said of the win, and returns that. */
  update(): OfferedState {
    const state = this.posting.offeredState;
    this.rank?.update(state);
    this.steps?.lead(state);
    return state;
  }

  showCard(session: Session): void {
    const { stage, hints, commands } = this;
    const { game } = session.deal;
    const wide = game.width > game.height;
    const race = this.starter.race?.resultOf(session);
    const steps = (this.steps = new NextSteps(session, race, this.review, {
      newGame: () => commands.newGame(),
      retry: () => commands.retry(),
      share: () => void this.share(session),
      showWhy: () => hints.showWhy(),
    }));
    steps.lead(this.posting.offeredState);
    stage.view.reticle = false;
    if (session.field.state === "lost") {
      for (const cell of session.field.exploded) stage.view.pulse(cell);
      hints.explainLoss(session, (why) =>
        stage.showCard("loss", lossCard(session, [why, race?.table], steps.parts), wide),
      );
    } else if (race) {
      stage.showCard("win", raceCard(race, steps.parts), wide);
    } else {
      const rank = (this.rank ??= new Rank(session));
      const context = { best: this.memory.best(game), rank, posting: this.postingSlot };
      stage.showCard("win", winCard(session, context, steps.parts), wide);
    }
  }

  private async share(session: Session): Promise<void> {
    const { steps } = this;
    const code = await promptly(sharing);
    if (steps !== this.steps) return;
    if (!code) {
      this.commands.sayNotLoaded("Sharing");
      return;
    }
    const race = this.starter.race?.resultOf(session);
    const { uri, ms = session.ms } = this.posting.offeredState;
    const posted = uri ? { uri, ms } : undefined;
    const circumstances = { posted, handle: currentAccount()?.handle, race: race?.sentence };
    code.openShare(race?.message ?? code.winMessage(session, circumstances));
  }
}
