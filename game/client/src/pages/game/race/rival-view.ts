/** Whom a race is against. What only a link says is never given as fact. */

import { displayName, verifiedName } from "../../../panels/people.ts";
import { helpInWords } from "../../../panels/share/words.ts";
import { trustBadge } from "../../../panels/verdicts.ts";
import { hadHelp } from "../../../play/race/ghost.ts";
import { effortOf, type Rival } from "../../../play/race/rival.ts";
import { type Child, el } from "../../../shell/dom.ts";
import { formatTime } from "../../../shell/time.ts";

const name = (text: string) => el("bdi", { class: "clip name", title: text }, text);

/** Anyone can take any display name, so the handle always stands beside it. */
export function nameRival(rival: Rival, nameless: string): Child[] {
  if ("claim" in rival) return [rival.handle ? name(`@${rival.handle}`) : nameless];
  const { score } = rival;
  const shown = displayName(score);
  return [shown && name(shown), shown && " ", name(verifiedName(score))];
}

export function introduce(rival: Rival): Child[] {
  const effort = effortOf(rival);
  const time = el("b", { class: "figure" }, formatTime(effort.ms));
  const who = nameRival(rival, "someone");
  if ("score" in rival) {
    return ["Racing ", ...who, ". Time to beat: ", time, " ", trustBadge(rival.score.trust)];
  }
  const help = hadHelp(effort) && `, with ${helpInWords(effort)}`;
  return ["Time to beat: ", time, " by ", ...who, help, ", says the link. Nothing vouches for it."];
}
