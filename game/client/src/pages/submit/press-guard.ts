/** Keeps a click or a key that was meant for the game from pressing a button that just appeared. */

const CALM_MS = 700;

/** One button at a time counts, once it has been in plain view for a moment with no input. */
export class PressGuard {
  private button?: HTMLElement;
  private armed = false;
  /** Some phones never say that a page has the focus, so a touch counts as that too. */
  private touched = false;
  private timer?: number;

  constructor() {
    for (const name of ["focus", "blur", "resize", "pageshow"]) {
      addEventListener(name, () => this.restart());
    }
    addEventListener("blur", () => (this.touched = false));
    addEventListener("pointerdown", () => (this.touched = true), true);
    document.addEventListener("visibilitychange", () => this.restart());
    // Someone who is still hammering at the game keeps the button off until they stop.
    addEventListener("pointerdown", () => this.armed || this.restart(), true);
    addEventListener("keydown", () => this.armed || this.restart(), true);
  }

  guard(button: HTMLElement, press: () => void): HTMLElement {
    let begunArmed = true; // a screen reader's click has no beginning
    for (const name of ["pointerdown", "keydown"]) {
      button.addEventListener(name, () => (begunArmed = this.armed));
    }
    button.addEventListener("click", ({ isTrusted, detail }) => {
      if (this.armed && begunArmed && isTrusted && detail < 2) press();
      begunArmed = true;
    });
    this.button = button;
    this.restart();
    return button;
  }

  private restart(): void {
    this.arm(false);
    clearTimeout(this.timer);
    const inPlainView = () => !document.hidden && (document.hasFocus() || this.touched);
    this.timer = window.setTimeout(() => this.arm(inPlainView()), CALM_MS);
  }

  private arm(armed: boolean): void {
    this.armed = armed;
    this.button?.setAttribute("aria-disabled", String(!armed));
  }
}
