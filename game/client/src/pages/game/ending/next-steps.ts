import type { OfferedState } from "../../../panels/posting/posting.ts";
import { permalink } from "../../../play/permalink.ts";
import type { Session } from "../../../play/session.ts";
import { readConfig } from "../../../shell/config.ts";
import { type Child, el, iconButton, setText } from "../../../shell/dom.ts";
import { ICONS } from "../icons.ts";
import type { RaceResult } from "../race/result.ts";
import { labelledButton } from "../toolbar.ts";

type StepCommands = Record<"newGame" | "retry" | "share" | "showWhy", () => void>;

const NOT_KEPT = "Storage is blocked or full, so this game is not kept for review.";

/** What can be done after a game: two buttons, of which at most one leads, and a row of the rest. */
export class NextSteps {
  readonly parts: Child[];
  private readonly first: HTMLElement;
  private readonly second: HTMLElement;

  constructor(
    { field, lastGuess, deal }: Session,
    race: RaceResult | undefined,
    review: string | undefined,
    commands: StepCommands,
  ) {
    const won = field.state === "won";
    const newGame = labelledButton("", "New game", ICONS.plus, commands.newGame);
    const retry = labelledButton("", "Retry", ICONS.again, commands.retry);
    const share = labelledButton("", "Share", ICONS.share, commands.share);
    share.ariaHasPopup = "dialog";
    const [first, second, ...rest] = {
      none: won ? [newGame, share, retry] : [newGame, retry],
      won: [share, newGame, retry],
      tied: [share, newGame, retry],
      lost: [retry, share, newGame],
      mine: [retry, newGame, share],
    }[race?.outcome ?? "none"];
    [this.first, this.second] = [first, second];

    const url = readConfig().publicUrl + permalink(deal);
    const copy = iconButton(
      "Copy a link to this board",
      ICONS.link,
      () => void copyLink(url, copy),
    );
    const link = (text: string, href: string) => el("a", { class: "button", href }, text);
    this.parts = [
      el("div", { class: "card-buttons" }, first, second),
      el(
        "div",
        { class: "card-links" },
        ...rest,
        review && link("Review", review),
        won && lastGuess && labelledButton("", "Show me why", ICONS.hint, commands.showWhy),
        link("Daily", "/daily/"),
        copy,
      ),
      !review && el("p", { class: "muted caveat" }, NOT_KEPT),
    ];
  }

  /** Colours the next step: neither button while Post is on offer, and Share once that is done. */
  lead({ waiting = false, uri }: OfferedState): void {
    this.first.classList.toggle("primary", !waiting && !uri);
    this.second.classList.toggle("primary", uri !== undefined);
  }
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
