import "./stage.css";
import "./hud.css";
import "./cards.css";
import { BoardView } from "../../board/view.ts";
import { type Child, el, fill, iconButton } from "../../shell/dom.ts";
import { shieldFromDoubleTaps } from "./double-tap.ts";
import { ICONS } from "./icons.ts";

interface NoteOptions {
  offer?: { text: string; accept: () => void };
  onClose?: () => void;
  /** At the head of the board, when its foot must stay in sight. */
  high?: boolean;
}

/** A card ignores the pointer for this long, so that a tap meant for the board presses nothing. */
const CARD_ARRIVES_MS = 400;

/** The layout of a game page: the board, what floats over it, and the side panel. */
export class Stage {
  readonly view: BoardView;
  readonly top = el("div", { class: "stage-top" });
  readonly bottom = el("div", { class: "stage-bottom" });
  readonly leaderboard = el("div", { class: "side-leaderboard" });
  readonly account = el("div");
  /** Below the leaderboard: the account, and whatever else is the player's own. */
  readonly own = el(
    "div",
    { class: "side-account" },
    this.account,
    el("a", { class: "side-history", href: "/history/" }, "Your history"),
  );
  private readonly card = el("section", { class: "card stage-card", hidden: true });
  private readonly note = el("div", { class: "card stage-note", hidden: true });
  /** The part of the board that nothing but a note covers. */
  readonly opening = el("div", { class: "opening" }, this.note);
  private readonly spoken = el("p", { class: "visually-hidden", role: "status" });
  private readonly side: HTMLElement;
  private readonly closeSide: HTMLElement;
  private readonly stage: HTMLElement;

  constructor(main: HTMLElement, name: string) {
    const { opening } = this;
    const middle = el("div", { class: "stage-middle" }, opening, this.card);
    const title = el("h1", { class: "visually-hidden" }, name);
    this.stage = el("div", { class: "stage" }, title, this.top, middle, this.bottom, this.spoken);
    this.closeSide = el("button", { class: "button side-close" }, "Back to the game");
    this.closeSide.onclick = () => this.showSide(false);
    const panels = [this.leaderboard, this.own, this.closeSide];
    this.side = el("aside", { class: "side", "aria-label": "Leaderboard" }, ...panels);
    main.classList.add("game");
    main.append(this.stage, this.side);

    this.view = new BoardView(this.stage, opening);
    const { canvas } = this.view;
    canvas.tabIndex = 0;
    canvas.role = "application";
    canvas.ariaLabel =
      "The board. Arrow keys aim, Enter digs, M flags, N finds an unfinished cell.";
    shieldFromDoubleTaps(canvas);
    // After a click on a button, Space and Enter should still play the game.
    this.stage.addEventListener("click", ({ detail }) => {
      const focused = document.activeElement;
      if (detail > 0 && focused instanceof HTMLButtonElement && !focused.closest("dialog"))
        canvas.focus({ preventScroll: true });
    });
  }

  get cardKind(): string | undefined {
    return this.card.hidden ? undefined : this.card.dataset.kind;
  }

  /** A card beside the board, which makes room for it; or `below` it, if the board is wide. */
  showCard(kind: string, children: Child[], below = false): void {
    this.card.dataset.kind = kind;
    this.card.hidden = false;
    this.stage.classList.toggle("card-below", below);
    if (kind !== "how-to") {
      this.card.classList.add("arriving");
      setTimeout(() => this.card.classList.remove("arriving"), CARD_ARRIVES_MS);
    }
    fill(this.card, ...children);
    this.card.scrollTop = 0;
    const lead = [...this.card.querySelectorAll("h2, h2 + p")];
    this.spoken.textContent = lead.map((part) => part.textContent).join(". ");
  }

  hideCard(): void {
    this.card.hidden = true;
    this.stage.classList.remove("card-below");
  }

  /** The words on the button of the note that is up, if it has one. */
  get noteOffer(): string | undefined {
    return this.note.hidden ? undefined : this.note.dataset.offer;
  }

  /** A sentence over the foot of the board. */
  showNote(text: string, { offer, onClose, high = false }: NoteOptions = {}): HTMLElement {
    const close = () => {
      this.hideNote();
      onClose?.();
    };
    this.note.hidden = false;
    this.note.dataset.offer = offer?.text ?? "";
    this.note.classList.toggle("high", high);
    fill(
      this.note,
      el("p", {}, text),
      offer && el("button", { class: "button", onclick: offer.accept }, offer.text),
      iconButton("Close", ICONS.close, close),
    );
    this.spoken.textContent = text;
    return this.note;
  }

  hideNote(): void {
    this.note.hidden = true;
  }

  /** On a narrow screen the side panel is a sheet over the game. */
  showSide(open: boolean): void {
    if (open === this.side.classList.contains("open")) return;
    this.side.classList.toggle("open", open);
    (open ? this.closeSide : this.view.canvas).focus({ preventScroll: true });
  }
}
