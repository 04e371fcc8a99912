/** A race's result, head to head. */

import type { Message } from "../../../panels/share/message.ts";
import { gameInWords, helpInWords } from "../../../panels/share/words.ts";
import { trustBadge } from "../../../panels/verdicts.ts";
import { type Effort, ghostOf, hadHelp, leadOver } from "../../../play/race/ghost.ts";
import { ghostRaceUrl, scoreRaceUrl } from "../../../play/race/links.ts";
import { effortOf, type Rival } from "../../../play/race/rival.ts";
import type { Session } from "../../../play/session.ts";
import { type Child, el } from "../../../shell/dom.ts";
import { formatSpan, formatTime } from "../../../shell/time.ts";
import { nameRival } from "./rival-view.ts";
import { percent } from "./track.ts";

type Outcome = "won" | "lost" | "tied" | "mine";

export interface RaceResult {
  outcome: Outcome;
  /** The heading of a cleared board's card, and its margin. */
  lead: Child[];
  table: HTMLElement;
  /** For the message that shares a cleared board back. */
  sentence?: string;
  /** A mine leaves no new ghost, so what is shared is the same race. */
  message?: Message;
}

const HEADINGS = { won: "YOU WON", lost: "THE GHOST WON", tied: "A TIE" };

export function raceResult(session: Session, rival: Rival): RaceResult {
  const [own, theirs] = [ghostOf(session), effortOf(rival)];
  // A handle from a link may be anyone's, and a message would pass it on as the player's own word.
  const handle = "score" in rival && rival.score.handle;
  const target = `${handle ? `@${handle}'s` : "a ghost's"} ${formatSpan(theirs.ms)}`;

  if (session.field.state === "lost") {
    const reached = percent(own.curve(Infinity));
    const race = `a practice race on ${gameInWords(session.deal.game)}`;
    const text = `I hit a mine ${reached} of the way through ${race}.\nCan you beat ${target}?`;
    const path =
      "score" in rival
        ? scoreRaceUrl(session.deal, rival.score.uri)
        : ghostRaceUrl(session.deal, rival.written);
    const table = headToHead(own, `Mine at ${reached}`, rival, "mine");
    return { outcome: "mine", lead: [], table, message: { text, path } };
  }

  const margin = leadOver(theirs.ms, own.ms);
  const outcome = margin > 0 ? "won" : margin < 0 ? "lost" : "tied";
  const gap = `${formatSpan(Math.abs(margin))} ${margin > 0 ? "ahead of" : "behind"}`;
  const standing = margin ? gap : "level with";
  const tone = outcome === "won" ? "pure" : "";
  return {
    outcome,
    lead: [
      el("h2", { class: `verdict ${tone}` }, `CLEARED — ${HEADINGS[outcome]}`),
      el("p", { class: "margin" }, `You finished ${standing} the ghost.`),
    ],
    table: headToHead(own, formatTime(own.ms), rival, outcome),
    sentence: `That is ${standing} ${target}.`,
  };
}

function headToHead(own: Effort, figure: string, rival: Rival, outcome: Outcome): HTMLElement {
  const theirs = effortOf(rival);
  const side = (ahead: boolean, who: Child[], time: string, ...about: Child[]) =>
    el(
      "div",
      { class: ahead && "ahead" },
      el("dt", {}, ...who),
      el("dd", { class: "figure" }, time),
      el("dd", { class: "muted" }, ...about),
    );
  // The dig that hit a mine was itself a guess, so "no guess" would be untrue there.
  const ownHelp =
    outcome === "mine" ? hadHelp(own) && `after ${helpInWords(own)}` : helpInWords(own);
  const about =
    "score" in rival
      ? [trustBadge(rival.score.trust)]
      : [helpInWords(theirs), theirs.practice && ", as practice"];
  const unvouched = "claim" in rival && " The ghost is as its link says: nothing vouches for it.";
  return el(
    "div",
    { class: "half" },
    el(
      "dl",
      { class: "head-to-head" },
      side(outcome === "won", ["You"], figure, ownHelp),
      side(outcome === "lost", nameRival(rival, "Ghost"), formatTime(theirs.ms), ...about),
    ),
    el("p", { class: "muted caveat" }, "A race is practice, and cannot be posted.", unvouched),
  );
}
