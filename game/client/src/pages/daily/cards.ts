/** The daily's cards, all but the result's. */

import { controlsOf } from "../../board/surfaces/registry.ts";
import type { Game } from "../../engine/catalog.ts";
import { FIRST_DATE } from "../../engine/daily/calendar.ts";
import { button } from "../../panels/buttons.ts";
import { surfaceNoun } from "../../panels/figures.ts";
import { guessCount, penalty } from "../../panels/guesses.ts";
import { surfaceIcon } from "../../panels/surface-icons.ts";
import type { DailySession } from "../../play/daily/session.ts";
import { addDays, msUntilTomorrow } from "../../play/daily/dates.ts";
import { type Child, el, setText } from "../../shell/dom.ts";
import { operatorLinks } from "../../shell/page.ts";
import { formatTime } from "../../shell/time.ts";
import { gestureList, keyList } from "../game/how-to.ts";
import { dayUrl } from "./address.ts";
import { formatWait, longDay, shortDay } from "./words.ts";

const LONGEST_QUOTE = 32;

export const NO_STREAK = "An earlier day earns no streak.";

export const todayLink = (style = "") =>
  el("a", { class: `button ${style}`, href: "/daily/" }, "Play today's board");

const guessRule = () =>
  el(
    "p",
    {},
    "You never have to guess. If you do, it costs ",
    el("b", { class: "penalty" }, penalty(1)),
    ", and even a mine does not end the game.",
  );

const lesson = (game: Game, tapDigs: boolean): Child[] => [
  el("p", {}, "Open every cell that has no mine. A number counts the mines that touch it."),
  guessRule(),
  gestureList(game, tapDigs, false),
  keyList(),
];

export const howToCard = (game: Game, tapDigs: boolean, onDone: () => void): Child[] => [
  el("h2", {}, "How to play"),
  ...lesson(game, tapDigs),
  el(
    "p",
    { class: "muted" },
    "Everyone has the same board, with no hints. Your first finish is your result.",
  ),
  button("Got it", "primary", onDone),
  operatorLinks(),
];

export interface Opening {
  date: string;
  today: string;
  game: Game;
  streak: number;
  /** The date of the result that a friend's link came with, if it is another. */
  shared: string | undefined;
  /** What a tap does, for a newcomer; null for someone who has played a daily. */
  teach: { tapDigs: boolean } | null;
}

/** What is known of a board before its clock starts. `next` are the buttons. */
export function startCard(
  { date, today, game, streak, shared, teach }: Opening,
  next: Child[],
): Child[] {
  const noun = surfaceNoun(game);
  // The surface changes from day to day, and there is no time to learn it once the clock runs.
  const { repeats } = controlsOf(game);
  const reminder = [guessRule(), repeats && el("p", {}, repeats.join(" "))];
  const standing =
    date < today ? NO_STREAK : streak > 0 && `Finish it to make your streak ${streak + 1} days.`;
  return [
    el(
      "header",
      {},
      surfaceIcon(game.surface),
      el("h2", {}, "Orb Daily"),
      el("p", { class: "day" }, longDay(date)),
      el("p", { class: "muted" }, `Minesweeper on a ${noun}, with ${game.mines} mines.`),
    ),
    ...(teach ? lesson(game, teach.tapDigs) : reminder),
    shared && sharedNote(shared, today),
    standing && el("p", { class: "stake" }, standing),
    ...next,
  ];
}

export function sharedNote(shared: string, today: string): HTMLElement {
  const lead = `The result that was shared is from ${shortDay(shared)}. `;
  const rest =
    shared <= today
      ? el("a", { href: dayUrl(shared, today) }, "Open that board")
      : opensWhen(shared, today);
  return el("p", { class: "shared muted" }, lead, rest);
}

const timeLeft = () => formatWait(msUntilTomorrow());

/** The time until midnight, which `updateCountdowns` keeps right without making its card again. */
const countdown = () => el("span", { class: "countdown" }, timeLeft());

export function updateCountdowns(within: HTMLElement): void {
  for (const span of within.querySelectorAll<HTMLElement>(".countdown")) setText(span, timeLeft());
}

const opensWhen = (date: string, today: string) =>
  date === addDays(today, 1)
    ? el("span", {}, "That board opens at your midnight, in ", countdown(), ".")
    : "That board opens when its day begins where you are.";

export const futureCard = (date: string, today: string): Child[] => [
  el("h2", {}, "That day has not come yet"),
  el("p", { class: "muted" }, `This link is for ${longDay(date)}. `, opensWhen(date, today)),
  todayLink("primary"),
];

export const ancientCard = (): Child[] => [
  el("h2", {}, "That day has no board"),
  el("p", { class: "muted" }, `The first daily is that of ${longDay(FIRST_DATE)}.`),
  todayLink("primary"),
];

export function malformedCard(text: string, today: string): Child[] {
  const quote = text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
  return [
    el("h2", {}, "That is not a date"),
    el(
      "p",
      { class: "muted" },
      "This link asks for “",
      el("bdi", {}, quote),
      `”. A date looks like ${today}.`,
    ),
    todayLink("primary"),
  ];
}

export function practiceCard(
  { value, referee }: DailySession,
  onBack: () => void,
  onAgain: () => void,
): Child[] {
  const { guesses } = referee;
  return [
    el("h2", { class: "verdict" }, "CLEARED — PRACTICE"),
    el(
      "p",
      { class: "final" },
      el("span", { class: "figure" }, formatTime(value)),
      guesses > 0 && el("span", { class: "muted" }, `${guessCount(guesses)}, ${penalty(guesses)}`),
    ),
    el(
      "p",
      { class: "muted caveat" },
      "Practice cannot be posted. Your first finish is the day's result.",
    ),
    el(
      "div",
      { class: "card-buttons" },
      button("Back to your result", "primary", onBack),
      button("Again", "", onAgain),
    ),
  ];
}
