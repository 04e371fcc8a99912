import { permalink } from "../../play/permalink.ts";
import type { Session } from "../../play/session.ts";
import { type Child, el, iconButton, setText } from "../../shell/dom.ts";
import { formatTime } from "../../shell/time.ts";
import { ICONS } from "./icons.ts";
import { plural } from "./readout.ts";
import { labelledButton } from "./toolbar.ts";

export interface ResultCommands {
  newGame(): void;
  retry(): void;
  showWhy(): void;
}

export interface WinContext {
  best: number | undefined;
  /** The rank that the time would take; null if the server cannot say. */
  rank: Promise<number | null>;
  /** Where the posting panel puts its part. */
  posting: HTMLElement;
}

export function lossCard(session: Session, why: string, commands: ResultCommands): Child[] {
  const byChord = session.moves.at(-1)?.action === "chord";
  return [
    el("h2", { class: "verdict lost" }, byChord ? "A FLAG WAS WRONG" : "THAT WAS A MINE"),
    el("p", { class: "why" }, why),
    buttons(session, commands),
  ];
}

export function winCard(session: Session, context: WinContext, commands: ResultCommands): Child[] {
  const { ms, bbbv, pure, counts, lastGuess } = session;
  const { best } = context;
  const rank = el("dd", { class: "figure" }, "…");
  void context.rank.then((place) => setText(rank, place === null ? "–" : `#${place}`));
  const figure = (label: string, title: string, value: string | HTMLElement) =>
    el(
      "div",
      { title },
      el("dt", { class: "label" }, label),
      typeof value === "string" ? el("dd", { class: "figure" }, value) : value,
    );
  const record =
    counts && ms === best
      ? el("span", { class: "badge best" }, "Personal best")
      : best !== undefined && el("span", { class: "muted" }, `Best ${formatTime(best)}`);
  const caveat = caveatOf(session);
  return [
    el("h2", { class: pure ? "verdict pure" : "verdict" }, pure ? "CLEARED — PURE" : "CLEARED"),
    el("p", { class: "final" }, el("span", { class: "figure" }, formatTime(ms)), record),
    el(
      "dl",
      { class: "figures" },
      figure("3BV", "The fewest digs that clear this board", String(bbbv)),
      figure("3BV/s", "3BV a second", ms ? ((bbbv * 1000) / ms).toFixed(2) : "–"),
      figure("Efficiency", "3BV for each click", `${Math.round((100 * bbbv) / session.clicks)}%`),
      figure("Rank", "The rank that this time would take", rank),
    ),
    caveat && el("p", { class: "muted caveat" }, caveat),
    lastGuess && labelledButton("", "Show me why", ICONS.hint, () => commands.showWhy()),
    counts && context.posting,
    buttons(session, commands),
  ];
}

function caveatOf({ referee, hinted, deal, bbbv }: Session): string | null {
  const helps = [
    referee.guesses && plural(referee.guesses, "guess", "guesses"),
    hinted && "a hint",
  ];
  const help = helps.filter(Boolean).join(" and ");
  if (help) return `With ${help}. Only a pure clear can be posted.`;
  if (deal.practice) return "Practice: a board from a link or a retry cannot be posted.";
  if (bbbv < deal.game.bbbvFloor) return "This board came out too easy to be ranked as checked.";
  return null;
}

function buttons({ deal }: Session, commands: ResultCommands): HTMLElement {
  const url = new URL(permalink(deal), location.href).href;
  const copy = iconButton("Copy a link to this board", ICONS.link, () => void copyLink(url, copy));
  return el(
    "div",
    { class: "card-buttons" },
    labelledButton("primary", "New game", ICONS.plus, () => commands.newGame()),
    labelledButton("", "Retry", ICONS.again, () => commands.retry()),
    copy,
  );
}

async function copyLink(url: string, button: HTMLElement): Promise<void> {
  try {
    await navigator.clipboard.writeText(url);
    button.classList.remove("square");
    setText(button, "Copied");
  } catch {
    // There is no clipboard on plain HTTP, so the player copies it by hand.
    const field = el("input", { class: "field", readonly: true, value: url, "aria-label": "Link" });
    button.replaceWith(field);
    field.select();
  }
}
