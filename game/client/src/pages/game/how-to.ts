import { controlsOf, isViewLoaded } from "../../board/surfaces/registry.ts";
import { type Game, hasHardGames } from "../../engine/catalog.ts";
import { sizesOf } from "../../engine/families.ts";
import { term } from "../../panels/glossary.ts";
import { type Child, el } from "../../shell/dom.ts";
import { operatorLinks } from "../../shell/page.ts";

const hasTouch = () => matchMedia("(pointer: coarse)").matches;

/** What each gesture does. `digsFirst` is whether the player's first tap deals the board. */
export function gestureList(game: Game, tapDigs: boolean, digsFirst = true): HTMLElement {
  const [tap, hold, zoom] = hasTouch()
    ? ["Tap", "Hold", "pinch"]
    : ["Click", "Right-click or hold", "the wheel"];
  const [tapDoes, holdDoes] = tapDigs ? ["dig", "flag"] : ["flag", "dig"];
  const { drag, repeats } = controlsOf(game);
  const line = (lead: string, rest: string) => el("li", {}, el("b", {}, lead), ` ${rest}`);
  return el(
    "ul",
    {},
    line(tap, `to ${tapDoes}${digsFirst && !tapDigs ? " (the first one digs)" : ""}.`),
    line(hold, `to ${holdDoes}.`),
    line(`${tap} a number`, "that has all its flags to dig round it."),
    isViewLoaded(game) && line("Drag", `${drag}; ${zoom} zooms.`),
    repeats && line(...repeats),
  );
}

const key = (keys: string, does: string) => el("span", {}, el("kbd", {}, keys), ` ${does}`);

/** The keys of every game, then `more`. A touch screen is shown none. */
export const keyList = (...more: HTMLElement[]): Child =>
  !hasTouch() &&
  el(
    "p",
    { class: "keys muted" },
    key("Arrows", "aim"),
    key("Enter", "dig"),
    key("M", "flag"),
    key("F", "swap mode"),
    key("N", "next cell"),
    ...more,
  );

/** A few lines for a first visit. */
export function howTo(game: Game, tapDigs: boolean, onDone: () => void): Child[] {
  return [
    el("h2", {}, "You never have to guess"),
    el("p", { class: "muted" }, "A number counts the mines that touch it. Open every safe cell."),
    gestureList(game, tapDigs),
    el(
      "p",
      { class: "terms muted" },
      "Explain:",
      term("Pure", "pure"),
      term("3BV"),
      ...(hasHardGames(game.site)
        ? [term("Hard mode", "hard mode"), term("Cracked", "cracked")]
        : []),
    ),
    keyList(key("H", "hint"), key("R", "new game"), key(`1–${sizesOf(game).length}`, "size")),
    el("button", { class: "button primary", onclick: onDone }, "Got it"),
    operatorLinks(),
  ];
}
