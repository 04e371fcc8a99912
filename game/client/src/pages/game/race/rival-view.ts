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
    const level = trustBadge(rival.score.trust);
    const target = el(
      "span",
      { class: "target" },
      "Time to beat: ",
      time,
      " ",
      level,
      " · practice",
    );
    return ["Racing ", ...who, ". ", target];
  }
  const help = hadHelp(effort) && `, with ${helpInWords(effort)}`;
  const caveat = ", says the link. Nothing vouches for it. This is practice.";
  return ["Time to beat: ", time, " by ", ...who, help, caveat];
}
