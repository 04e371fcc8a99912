import { controlsOf } from "../../board/surfaces/registry.ts";
import type { BoardView } from "../../board/view.ts";
import { sizesOf } from "../../engine/families.ts";
import type { Table } from "../../play/table.ts";
import type { Commands } from "./toolbar.ts";

export interface KeyCommands extends Pick<Commands, "newGame" | "swapMode" | "showHowTo"> {
  /** Absent where there is only one size. */
  choose?: Commands["choose"];
  /** Digs or chords, or else flags, the cell under the reticle. */
  actOnFacing(digs: boolean): void;
  /** With `confirms`, a second press answers the question that the first one raised. */
  hint(confirms: boolean): void;
  dismiss(): void;
}

const ARROWS: Partial<Record<string, [number, number]>> = {
  arrowleft: [-1, 0],
  arrowright: [1, 0],
  arrowup: [0, -1],
  arrowdown: [0, 1],
};
const ZOOM_STEP = 1.2;

/** Whether the focused element has its own use for this key. */
function isTaken(event: KeyboardEvent): boolean {
  const within = (selector: string) =>
    event.target instanceof Element && event.target.closest(selector) !== null;
  if (event.ctrlKey || event.metaKey || event.altKey) return true;
  if (within("input, select, textarea, dialog")) return true;
  if (event.key === "Enter" || event.key === " ") return within("button, a, summary");
  return event.key.startsWith("Arrow") && within("aside");
}

/**
 * Shows the reticle, and returns whether a key may act on its cell. Where the reticle waits for a
 * key, the first key only shows it: none acts on an unseen cell.
 */
export function takeAim(
  { game, session }: Pick<Table, "game" | "session">,
  view: BoardView,
): boolean {
  const seen = controlsOf(game).standingReticle || view.reticle || !session;
  view.reticle = true;
  view.lookAt(view.facing);
  return seen;
}

export function listenToKeys(
  table: Pick<Table, "game">,
  view: BoardView,
  commands: KeyCommands,
): void {
  const dig = () => commands.actOnFacing(true);
  const flag = () => commands.actOnFacing(false);
  const swap = () => commands.swapMode();
  const repeating: Partial<Record<string, () => void>> = {
    "+": () => view.zoom(ZOOM_STEP),
    "=": () => view.zoom(ZOOM_STEP),
    "-": () => view.zoom(1 / ZOOM_STEP),
  };
  const once: Partial<Record<string, () => void>> = {
    enter: dig,
    d: dig,
    m: flag,
    " ": () => (controlsOf(table.game).space === "flag" ? flag() : swap()),
    f: swap,
    n: () => {
      view.reticle = true;
      view.lookAtUnfinished();
    },
    h: () => commands.hint(true),
    r: () => commands.newGame(),
    "?": () => commands.showHowTo(),
    escape: () => commands.dismiss(),
  };
  for (const digit of [1, 2, 3, 4]) {
    once[digit] = () => {
      const game = sizesOf(table.game).at(digit - 1);
      if (game) commands.choose?.(game.size, game.hard);
    };
  }

  document.addEventListener("keydown", (event) => {
    if (isTaken(event)) return;
    const key = event.key.toLowerCase();
    const arrow = ARROWS[key];
    if (!arrow && !repeating[key] && !once[key]) return;
    event.preventDefault();
    // Enter must now dig, not press whichever button was used last.
    view.canvas.focus({ preventScroll: true });
    if (arrow) {
      view.reticle = true;
      if (event.shiftKey && controlsOf(table.game).nudges) view.nudge(...arrow);
      else view.step(...arrow);
    }
    repeating[key]?.();
    if (!event.repeat) once[key]?.();
  });
}
