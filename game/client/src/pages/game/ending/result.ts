import { crackedReading } from "../../../panels/figures.ts";
import { GLOSSARY, type Term, term } from "../../../panels/glossary.ts";
import { isTry, type Session } from "../../../play/session.ts";
import { type Child, el } from "../../../shell/dom.ts";
import { formatTime } from "../../../shell/time.ts";
import type { RaceResult } from "../race/result.ts";
import { plural } from "../readout.ts";
import type { Rank } from "./rank.ts";

export interface WinContext {
  best: number | undefined;
  rank: Rank;
  /** Where the posting panel puts its part. */
  posting: HTMLElement;
}

/** What happened, then what can be done next. The two sit side by side below a wide board. */
const halves = (outcome: Child[], next: Child[]) =>
  [outcome, next].map((children) => el("div", { class: "half" }, ...children));

export function lossCard(session: Session, why: Child[], steps: Child[]): Child[] {
  const byChord = session.moves.at(-1)?.action === "chord";
  const verdict = el(
    "h2",
    { class: "verdict lost" },
    byChord ? "A FLAG WAS WRONG" : "THAT WAS A MINE",
  );
  return halves([verdict, ...why], steps);
}

export const raceCard = ({ lead, table }: RaceResult, steps: Child[]) =>
  halves([...lead, table], steps);

export function winCard(session: Session, context: WinContext, steps: Child[]): Child[] {
  const { ms, pure, counts } = session;
  const { best, rank } = context;
  const record =
    counts && ms === best
      ? el("span", { class: "badge best" }, "Personal best")
      : best !== undefined && el("span", { class: "muted" }, `Best ${formatTime(best)}`);
  const caveat = caveatOf(session);
  return halves(
    [
      pure
        ? el("h2", { class: "verdict pure" }, "CLEARED — ", term("Pure", "PURE"))
        : el("h2", { class: "verdict" }, "CLEARED"),
      el("p", { class: "final" }, el("span", { class: "figure" }, formatTime(ms)), record),
      figures(session, rank),
      caveat ? el("p", { class: "muted caveat" }, caveat) : rank.why,
    ],
    [counts && context.posting, ...steps],
  );
}

function figures({ ms, bbbv, clicks, deal, referee, counts }: Session, rank: Rank): HTMLElement {
  const figure = (name: Term, value: Child, title = GLOSSARY[name]) =>
    el(
      "div",
      { title },
      el("dt", { class: "label" }, term(name)),
      el("dd", { class: "figure" }, value),
    );
  return el(
    "dl",
    { class: "figures" },
    figure("3BV", String(bbbv)),
    figure("3BV/s", ms ? ((bbbv * 1000) / ms).toFixed(2) : "–"),
    figure("Efficiency", `${Math.round((100 * bbbv) / clicks)}%`),
    deal.game.hard && figure("Cracked", crackedReading(referee.cracked, deal.hardTotal)),
    counts && figure("Rank", rank.figure, "The rank that this time would take"),
  );
}

function caveatOf({ referee, hinted, deal }: Session): string | null {
  if (isTry(deal)) return "Practice: a position from a review cannot be posted.";
  const helps = [
    referee.guesses && plural(referee.guesses, "guess", "guesses"),
    hinted && "a hint",
  ];
  const help = helps.filter(Boolean).join(" and ");
  if (help) return `With ${help}. Only a pure clear can be posted.`;
  return deal.practice ? "Practice: a board from a link or a retry cannot be posted." : null;
}
