import type { Looks } from "../network/api.ts";
import { el } from "../shell/dom.ts";

/** The way back to another site's game. A stranger chose the address, so its host is shown. */
export function playLink({ url }: Looks): HTMLElement | null {
  const host = /^https?:\/\//i.test(url ?? "") && hostOf(url ?? "");
  if (!url || !host) return null;
  const attributes = { class: "button primary", href: url, rel: "nofollow ugc" };
  return el("a", attributes, el("span", { class: "clip" }, `Play at ${host}`));
}

function hostOf(url: string): string | null {
  try {
    return new URL(url).host;
  } catch {
    return null;
  }
}
