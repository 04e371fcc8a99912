import { controlsOf } from "../../board/surfaces/registry.ts";
import type { Field } from "../../engine/rules.ts";
import type { Standing, Table } from "../../play/table.ts";
import { el, setText } from "../../shell/dom.ts";

/** A screen reader hears only the cell that the reticle stops on. */
const SPEAK_AFTER_MS = 200;

/** `unsigned` is a win that the server dealt but did not witness. */
type Badge = Standing | "unsigned";

const BADGES: Record<Badge, [label: string, meaning: string]> = {
  "no-board": ["No board", "The board has not loaded."],
  connecting: ["Connecting", "The board is on its way."],
  witnessed: ["Witnessed", "The server deals this board and times it, so anyone can check a win."],
  unwitnessed: [
    "Unwitnessed",
    "The server did not deal this board in time, so it was made here. A win can still be posted.",
  ],
  unsigned: ["Unwitnessed", "The server dealt this board, but has not signed the win."],
  practice: [
    "Practice",
    "A game from a link or a retry, with a hint or a guess, or over 24 hours long, cannot be posted.",
  ],
};

/** What the readout tells of until there is a position. */
type Setting = Pick<Table, "dealing" | "game" | "fixedFirst" | "bare" | "missing">;

export const plural = (count: number, one: string, many = `${one}s`) =>
  `${count} ${count === 1 ? one : many}`;

function describe(field: Field, cell: number): [number: string, words: string] {
  const around = field.neighbours[cell].filter((other) => !field.open[other]);
  const flags = around.filter((other) => field.flagged[other]).length;
  const counts = `${plural(flags, "flag")} · ${around.length - flags} hidden`;
  if (field.open[cell]) return [String(field.numbers[cell]), counts];
  return [field.flagged[cell] ? "Flag" : "Hidden", counts];
}

function prompt({ dealing, game, fixedFirst, bare, missing }: Setting): string {
  if (bare) return missing === "failed" ? "The board did not load" : "Loading the board";
  const progress = dealing?.progress;
  if (progress) return `Forging · step ${progress.step} of ${progress.steps}`;
  if (dealing) return game.hard ? "Forging a hard board" : "Dealing";
  return fixedFirst === undefined ? "Dig anywhere to start" : "Start at the ringed cell";
}

/** The line below the board: the cell under the reticle, and how this game stands. */
export class Readout {
  private readonly number = el("b", { class: "figure" });
  private readonly words = el("span");
  private readonly cell = el(
    "p",
    { class: "readout", "aria-hidden": "true" },
    this.number,
    this.words,
  );
  private readonly spoken = el("p", { class: "visually-hidden spoken", "aria-live": "polite" });
  private readonly standing = el("button", { class: "badge standing" });
  readonly element = el("div", { class: "status-line" }, this.cell, this.standing, this.spoken);
  private speaker = 0;

  constructor(onAskStanding: (meaning: string) => void) {
    this.standing.addEventListener("click", () => onAskStanding(this.standing.title));
  }

  showBadge(badge: Badge): void {
    this.showStanding(...BADGES[badge]);
  }

  showStanding(label: string, meaning: string): void {
    setText(this.standing, label);
    this.standing.title = meaning;
    this.standing.dataset.standing = label.toLowerCase();
  }

  /** `field` is what the board shows, which during an explanation may be an earlier position. */
  update(table: Setting, field: Field | null, facing: number, hasReticle: boolean): void {
    const [number, words] = field ? describe(field, facing) : ["", prompt(table)];
    this.cell.hidden = field !== null && !hasReticle;
    this.number.hidden = !number;
    setText(this.number, number);
    setText(this.words, words);

    const what = field ? `${number}. Around it: ${words.replace(" ·", ",")}` : words;
    const speech = `${controlsOf(table.game).nameCell(table.game, facing)}: ${what}.`;
    clearTimeout(this.speaker);
    this.speaker = window.setTimeout(() => setText(this.spoken, speech), SPEAK_AFTER_MS);
  }
}
