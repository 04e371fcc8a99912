import { type Child, el } from "../shell/dom.ts";
import "./stats.css";

/** A row of labelled figures. Those without a value are left out. */
export function stats(...figures: (readonly [label: string, value: Child])[]): HTMLElement {
  const items = figures.map(
    ([label, value]) =>
      value &&
      el("div", {}, el("dt", { class: "label" }, label), el("dd", { class: "figure" }, value)),
  );
  return el("dl", { class: "stat-row" }, ...items);
}
