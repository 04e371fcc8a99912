import { addressQuery, amendAddress, recall, remember, wholeNumber } from "../shell/address.ts";

/** Browsers refuse a page that rewrites its address on every frame of a scroll. */
const SETTLE_MS = 200;

/**
 * How far a visitor has scrolled through a list. The browser cannot restore that itself, because
 * the rows arrive after the page. The address names the top row, as `at`.
 */
export class ScrollKeeper {
  private awaited: { at: number; top: number } | null = null;
  private timer: number | undefined;

  constructor(private readonly list: HTMLElement) {
    history.scrollRestoration = "manual";
    addEventListener("scroll", () => {
      clearTimeout(this.timer);
      this.timer = window.setTimeout(() => this.save(), SETTLE_MS);
    });
    addEventListener("click", () => this.timer && this.save(), { capture: true });
    this.read();
  }

  /** Notes how far the current history entry was scrolled, for `restore` to go to. */
  read(): void {
    clearTimeout(this.timer);
    const at = wholeNumber(addressQuery(), "at");
    const top = recall("top");
    this.awaited = at || top ? { at: at || 1, top: Number(top ?? 0) } : null;
  }

  /** Call whenever the rows have been drawn. Only the first call after `read` scrolls. */
  restore(): void {
    const { awaited, list } = this;
    if (!awaited) return;
    const row = list.children.item(Math.min(awaited.at, list.children.length) - 1);
    if (!row) return;
    this.awaited = null;
    scrollBy(0, row.getBoundingClientRect().top - awaited.top);
  }

  private save(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const boxes = [...this.list.children].map((row) => row.getBoundingClientRect());
    if (this.awaited || boxes.length === 0) return;
    const index = Math.min(boxes.filter(({ bottom }) => bottom < 1).length, boxes.length - 1);
    amendAddress({ at: index > 0 ? index + 1 : undefined });
    remember("top", String(boxes[index].top));
  }
}
