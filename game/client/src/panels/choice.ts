import { el } from "../shell/dom.ts";
import "./choice.css";

/** A compact drop-down. */
export function choice<T extends string>(
  label: string,
  options: readonly (readonly [value: T, text: string])[],
  chosen: T,
  onChoose: (value: T) => void,
): HTMLSelectElement {
  const select = el(
    "select",
    { class: "choice", "aria-label": label, title: label },
    ...options.map(([value, text]) => el("option", { value, selected: value === chosen }, text)),
  );
  select.onchange = () => onChoose(options[select.selectedIndex][0]);
  return select;
}
