/** A win as a race shows it: its time, and how far along it was at each moment. It names no cell. */

import { LONGEST_MS } from "../../engine/catalog.ts";
import { Field, type Move } from "../../engine/rules.ts";
import type { Neighbours } from "../../engine/surface.ts";
import type { Session } from "../session.ts";

/** From a time to a share, 0 to 1, of the safe cells that the first dig left hidden. */
export type Curve = (ms: number) => number;

/** A time, and what helped it. */
export interface Effort {
  ms: number;
  guesses: number;
  hinted: boolean;
  /** On a board from a link or a retry, which the player may have seen before. */
  practice: boolean;
}

export const hadHelp = ({ guesses, hinted }: Effort) => guesses > 0 || hinted;

export interface Ghost extends Effort {
  curve: Curve;
}

/** A ghost in a link is written in base 36, since chat apps cut punctuation off a link's end. */
const BASE = 36;
export const MOST_GUESSES = BASE - 1;
const SAMPLES = 20;
const WRITTEN = new RegExp(`^(0|[1-9]\\d{0,7})\\.([0-9a-z])([0-3])([0-9a-z]{${SAMPLES}})$`);

/** The progress that these moves make. It reaches 1 only if they clear the board. */
export function curveOf(
  neighbours: Neighbours,
  mines: readonly number[],
  moves: readonly Move[],
): Curve {
  const field = new Field(neighbours, mines);
  const steps: { ms: number; share: number }[] = [];
  let hidden: number | undefined;
  for (const { ms, action, cell } of moves) {
    if (cell >= neighbours.length) break;
    // A chord that hits a mine may open cells too, and even the last safe ones.
    if (field.apply(action, cell).length === 0 || field.state === "lost") continue;
    hidden ??= field.safeLeft;
    steps.push({ ms, share: hidden ? 1 - field.safeLeft / hidden : 1 });
  }
  return (ms) => steps.findLast((step) => step.ms <= ms)?.share ?? 0;
}

/** The player's own game, so far. */
export function ghostOf({ surface, deal, moves, ms, referee, hinted, field }: Session): Ghost {
  const curve = curveOf(surface.neighbours, deal.mines, moves);
  // The move that hits a mine is a guess too, but it is told of as the loss.
  const guesses = referee.guesses - Number(field.state === "lost");
  return { ms, guesses, hinted, practice: deal.practice, curve };
}

/** `MS.CURVE`: after the dot come the guesses, two flags, and progress at even steps of the time. */
export function writeGhost({ ms, guesses, hinted, practice, curve }: Ghost): string {
  const samples = Array.from({ length: SAMPLES }, (_, i) =>
    Math.min(Math.floor(BASE * curve((ms * (i + 1)) / (SAMPLES + 1))), BASE - 1),
  );
  const digits = [Math.min(guesses, MOST_GUESSES), +hinted + 2 * +practice, ...samples];
  return `${ms}.${digits.map((digit) => digit.toString(BASE)).join("")}`;
}

/** Undefined unless the text is whole, so a link that was cut short never passes for another. */
export function readGhost(text: string): Ghost | undefined {
  const parts = WRITTEN.exec(text);
  if (!parts) return undefined;
  const [ms, guesses, flags] = [Number(parts[1]), parseInt(parts[2], BASE), Number(parts[3])];
  const shares = [0, ...Array.from(parts[4], (digit) => parseInt(digit, BASE) / BASE), 1];
  if (ms > LONGEST_MS || shares.some((share, i) => share < shares[i - 1])) return undefined;
  const curve = (at: number) => {
    if (at >= ms) return 1;
    const place = (at / ms) * (SAMPLES + 1);
    const i = Math.floor(place);
    return shares[i] + (place - i) * (shares[i + 1] - shares[i]);
  };
  return { ms, guesses, hinted: (flags & 1) > 0, practice: (flags & 2) > 0, curve };
}

/** How much sooner `ms` came than `rival`, between the hundredths that are shown. 0 is a tie. */
export const leadOver = (rival: number, ms: number) =>
  10 * (Math.floor(rival / 10) - Math.floor(ms / 10));
