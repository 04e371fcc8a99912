/** The game's own words, explained at a tap, since a phone has no hover. */

import { el } from "../shell/dom.ts";
import "./glossary.css";

export const GLOSSARY = {
  Pure: "A win with no guess and no hint. Only a pure clear can be posted.",
  Guesses: "Digs that the open numbers did not prove safe. Even a lucky one spoils a pure clear.",
  "Hard mode":
    "Hard boards are forged to have many hard moments, where no single number shows a safe cell. You still never have to guess.",
  Cracked:
    "The hard moments solved: positions where a cell is certainly safe, but no single number shows it.",
  Discarded: "Deals thrown away because they might have made you guess.",
  "3BV": "The fewest digs that clear the board: a measure of how much work it is.",
  "3BV/s": "Speed: the board's 3BV, the fewest digs that clear it, for each second taken.",
  Efficiency: "The fewest digs that clear the board, as a share of the clicks made.",
  Rank: "The place that this time would take once posted: among witnessed times if it is one, or else among all.",
};

export type Term = keyof typeof GLOSSARY;

export const isTerm = (word: string): word is Term => Object.hasOwn(GLOSSARY, word);

/** A word that explains itself when pressed. It looks like the text round it, underlined. */
export const term = (name: Term, text?: string) => definedWord(name, GLOSSARY[name], text);

/** The same for a word of some page's own. */
export function definedWord(name: string, meaning: string, text = name): HTMLButtonElement {
  const attributes = { type: "button", class: "term", "aria-haspopup": "dialog" };
  const button = el(
    "button",
    { ...attributes, onclick: () => define(name, meaning, button) },
    text,
  );
  return button;
}

/** From the word, and from the window's edges, in CSS pixels. */
const GAP = 10;

// Modal, so that the tap which closes it cannot also dig a cell or follow a link.
function define(name: string, meaning: string, word: HTMLElement): void {
  const bubble = el(
    "dialog",
    {
      class: "card definition",
      "aria-label": name,
      onclick: () => bubble.close(),
      onclose: () => bubble.remove(),
    },
    el("b", {}, name),
    el("p", {}, meaning),
    el("button", { class: "visually-hidden" }, "Close"),
  );
  document.body.append(bubble);
  bubble.showModal();
  const { left, right, top, bottom } = word.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = bubble;
  const x = Math.min((left + right - width) / 2, innerWidth - width - GAP);
  const y = bottom + height + 2 * GAP > innerHeight ? top - height - GAP : bottom + GAP;
  bubble.style.inset = `${Math.max(GAP, y)}px auto auto ${Math.max(GAP, x)}px`;
}
