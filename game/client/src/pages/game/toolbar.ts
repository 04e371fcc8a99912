import { type Game, hasHardGames } from "../../engine/catalog.ts";
import { sizesOf, surfacesOf } from "../../engine/families.ts";
import { el, fill, icon } from "../../shell/dom.ts";
import { type Segmented, segmented } from "../../shell/segmented.ts";
import { ICONS } from "./icons.ts";
import { SurfaceButton } from "./picker/button.ts";

/** What the buttons and the keys can ask for. */
export interface Commands {
  choose(size: string, hard: boolean): void;
  newGame(): void;
  hint(): void;
  swapMode(): void;
  showHowTo(): void;
  showRanks(): void;
  sayNotLoaded(what: string): void;
}

export function labelledButton(name: string, text: string, path: string, onclick: () => void) {
  return el("button", { class: `button ${name}`, onclick }, icon(path), el("span", {}, text));
}

/** Makes the button that swaps what a tap does say what it does now. */
export function showMode(button: HTMLElement, tapDigs: boolean): void {
  const [mode, other] = tapDigs ? ["Digging", "flags"] : ["Flagging", "digs"];
  if (button.dataset.mode === mode) return;
  button.dataset.mode = mode;
  button.title = "Swap what a tap and a hold do (F)";
  const words = el("span", {}, mode, el("small", {}, ` hold ${other}`));
  fill(button, icon(tapDigs ? ICONS.dig : ICONS.flag), words);
}

/** The buttons round the board: `choices` above it and `actions` below. */
export class Toolbar {
  readonly choices: HTMLElement;
  readonly actions: HTMLElement;
  readonly ranks: HTMLButtonElement;
  private readonly surface: SurfaceButton;
  private sizes: Segmented<string>;
  private readonly hard: HTMLButtonElement;
  private readonly hint: HTMLButtonElement;
  private readonly mode: HTMLButtonElement;

  constructor(
    private game: Game,
    private readonly commands: Commands,
  ) {
    this.surface = new SurfaceButton(
      ({ size, hard }) => commands.choose(size, hard),
      () => commands.sayNotLoaded("The list of surfaces"),
    );
    this.sizes = this.sizesFor(game);
    this.hard = el(
      "button",
      {
        class: "button hard",
        title: "Boards forged to need more than one number at a time",
        onclick: () => commands.choose(this.game.size, !this.game.hard),
      },
      "Hard",
    );
    this.choices = el(
      "div",
      { class: "choices" },
      surfacesOf(game.site).length > 1 && this.surface.element,
      this.sizes.element,
      hasHardGames(game.site) && this.hard,
    );

    this.hint = labelledButton("hint", "Hint", ICONS.hint, () => commands.hint());
    this.hint.title = "Show a safe cell and why";
    this.mode = el("button", { class: "button mode", onclick: () => commands.swapMode() });
    this.ranks = labelledButton("ranks", "Ranks", ICONS.ranks, () => commands.showRanks());
    const newGame = labelledButton("new", "New", ICONS.plus, () => commands.newGame());
    this.actions = el("div", { class: "actions" }, newGame, this.hint, this.ranks, this.mode);
  }

  private sizesFor(game: Game): Segmented<string> {
    const options = sizesOf(game).map(({ size, label }) => [size, label] as const);
    const choose = (size: string) => this.commands.choose(size, this.game.hard);
    return segmented("Size", options, game.size, choose);
  }

  update(game: Game, playing: boolean, tapDigs: boolean): void {
    if (game.surface !== this.game.surface) {
      this.sizes.element.replaceWith((this.sizes = this.sizesFor(game)).element);
    }
    this.game = game;
    this.surface.show(game);
    this.sizes.select(game.size);
    this.hard.ariaPressed = String(game.hard);
    this.hint.disabled = !playing;
    showMode(this.mode, tapDigs);
  }
}
