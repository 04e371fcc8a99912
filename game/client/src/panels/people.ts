/** Players' names and faces. Strangers write these, so they are only ever text. */

import type { Profile } from "../network/api.ts";
import { el } from "../shell/dom.ts";
import "./people.css";

/** The name that cannot be borrowed: the verified handle, or else the DID. */
export const verifiedName = ({ did, handle }: Pick<Profile, "did" | "handle">) =>
  handle ? `@${handle}` : did;

export const displayName = (profile: Profile) => profile.displayName?.trim() || null;

export function avatar(profile: Profile): HTMLElement {
  const initial = /[\p{L}\p{N}]/u.exec(displayName(profile) ?? profile.handle ?? "")?.[0] ?? "?";
  const face = el("span", { class: "avatar", "aria-hidden": "true" }, initial.toUpperCase());
  let hue = 0;
  for (const character of profile.did) hue = (hue * 31 + character.charCodeAt(0)) % 359;
  face.style.setProperty("--hue", String(hue));
  if (profile.avatar?.startsWith("https://")) {
    const image = el("img", { alt: "", loading: "lazy", src: profile.avatar });
    image.onerror = () => image.remove();
    face.append(image);
  }
  return face;
}
