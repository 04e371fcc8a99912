const HANDLE = /^([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\.)+[a-z]([a-z0-9-]{0,61}[a-z0-9])?$/;
const DID = /^did:[a-z]+:[\w.:%-]*[\w.-]$/;

/** The handle or DID that someone meant by what they typed or pasted; null if there is none. */
export function parseActor(typed: string): string | null {
  // Bluesky wraps the handles it shows in invisible direction marks, which get copied with them.
  const text = typed.normalize("NFKC").replace(/[\s\p{Cf}]/gu, "");
  const inProfileUrl = /\/profile\/([^/?#]+)/i.exec(text)?.[1];
  const name = (inProfileUrl ?? text.replace(/^(https?|at):\/\//i, "").split(/[/?#]/)[0])
    .replace(/^@+/, "")
    .replace(/\.$/, "");
  if (DID.test(name)) return name;
  const handle = (name.includes(".") ? name : `${name}.bsky.social`).toLowerCase();
  return HANDLE.test(handle) && handle.length <= 253 ? handle : null;
}
