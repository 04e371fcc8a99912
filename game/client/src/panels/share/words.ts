/** Games and wins as a message tells of them. None names a cell. */

import type { Game } from "../../engine/catalog.ts";
import { type Effort, MOST_GUESSES } from "../../play/race/ghost.ts";
import { nameOf, siteName } from "../figures.ts";

export const gameInWords = (game: Game) => `${siteName(game.site)} Minesweeper (${nameOf(game)})`;

/** Such as "2 guesses and a hint". A link counts guesses only so far. */
export function helpInWords({ guesses, hinted }: Effort): string {
  const count = guesses < MOST_GUESSES ? guesses : `${MOST_GUESSES} or more`;
  const guessed = guesses === 1 ? "1 guess" : guesses ? `${count} guesses` : "no guess";
  return `${guessed} and ${hinted ? "a" : "no"} hint`;
}
