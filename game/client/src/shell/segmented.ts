import { el } from "./dom.ts";

export interface Segmented<T> {
  element: HTMLElement;
  /** Shows a value as chosen, without calling back. */
  select(value: T): void;
}

/** A row of buttons of which one is pressed. */
export function segmented<T>(
  label: string,
  options: readonly (readonly [value: T, text: string])[],
  chosen: T,
  onChoose: (value: T) => void,
): Segmented<T> {
  const buttons = options.map(([value, text]) => {
    const onclick = () => {
      select(value);
      onChoose(value);
    };
    return el("button", { type: "button", onclick }, text);
  });
  function select(value: T): void {
    buttons.forEach((button, i) => {
      button.setAttribute("aria-pressed", String(options[i][0] === value));
    });
  }
  select(chosen);
  const attributes = { class: "segmented", role: "group", "aria-label": label };
  return { element: el("div", attributes, ...buttons), select };
}
