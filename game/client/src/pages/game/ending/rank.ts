import type { Game } from "../../../engine/catalog.ts";
import { currentAccount } from "../../../network/account.ts";
import { getLeaderboard } from "../../../network/api.ts";
import type { OfferedState } from "../../../panels/posting/posting.ts";
import { UNRANKED } from "../../../panels/verdicts.ts";
import { whyUnranked } from "../../../play/ranking.ts";
import type { Session } from "../../../play/session.ts";
import { el, setText } from "../../../shell/dom.ts";
import { formatTime } from "../../../shell/time.ts";

type Reading = readonly [figure: string, why?: string];

const ASKING: Reading = ["…"];
const NONE: Reading = ["–"];

/**
 * The rank on a win card. It promises a place only to a time that would get it: among witnessed
 * times if it is one, and otherwise among all, which it then says.
 */
export class Rank {
  readonly figure = el("span");
  readonly why = el("p", { class: "muted caveat", hidden: true });
  private place = ASKING;
  private state: OfferedState = { witnessed: null };
  /** Counts the questions, so that a slow answer cannot replace a later one. */
  private asked = 0;

  constructor(private readonly session: Session) {
    this.render();
  }

  /** Asks for the place, which depends on who is signed in and on the server's verdict. */
  async ask(): Promise<void> {
    const { session } = this;
    const { witnessed, ms = session.ms } = this.state;
    const asked = ++this.asked;
    this.place = ASKING;
    if (!session.counts || witnessed === null) return;
    const place = await askPlace(session.deal.game, ms, witnessed);
    if (asked === this.asked) this.place = place;
    this.render();
  }

  update(state: OfferedState): void {
    const before = this.state;
    this.state = state;
    if (state.witnessed !== before.witnessed) void this.ask();
    this.render();
  }

  private render(): void {
    const [figure, why = ""] = this.reading();
    setText(this.figure, figure);
    setText(this.why, why);
    this.why.hidden = !why;
  }

  private reading(): Reading {
    const { counts, deal, bbbv, ms } = this.session;
    const { witnessed, reason } = this.state;
    if (!counts) return NONE;
    const obstacle = whyUnranked(deal.game, bbbv, ms, witnessed === true);
    if (obstacle === "needs-witness" && witnessed === null) return ASKING;
    // The posting panel already gives the server's reason, or says that the time is no score.
    if (obstacle === "not-a-score" || (reason && reason !== "clock-mismatch")) return NONE;
    return obstacle ? ["–", `Not ranked. ${UNRANKED[obstacle]}`] : this.place;
  }
}

async function askPlace(game: Game, ms: number, witnessed: boolean): Promise<Reading> {
  const actor = currentAccount()?.did;
  const trust = witnessed ? "witnessed" : undefined;
  const query = { site: game.site, game: game.id, trust, value: ms, limit: 1, actor } as const;
  const among = witnessed ? "" : " Ranked among all times. Witnessed ones lead.";
  const { you, wouldPlace } = (await getLeaderboard(query).catch(() => null)) ?? {};
  // A player has one row, which is their best.
  if (you && you.value < ms) {
    return ["–", `Your ${formatTime(you.value)} stays at #${you.place}.${among}`];
  }
  return wouldPlace ? [`#${wouldPlace}`, among.trim()] : NONE;
}
