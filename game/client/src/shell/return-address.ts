/**
 * Sign-in can return only to one of a few bare paths, so the tab keeps the rest of the address
 * meanwhile. Any other page is returned to through `/`, which passes the answer on.
 */

import { readConfig } from "./config.ts";

const KEY = "orbview.return-address.v1";

/** What an account's server sent back, if this page load is the return from a sign-in. */
export function signInAnswer(): URLSearchParams | undefined {
  const answer = new URLSearchParams(location.hash.slice(1));
  return answer.has("state") && (answer.has("code") || answer.has("error")) ? answer : undefined;
}

export function keepAddress(): void {
  const { pathname, search } = location;
  const direct = readConfig().redirectPaths.includes(pathname);
  try {
    sessionStorage.setItem(KEY, direct ? search : pathname + search);
  } catch {
    // With storage blocked, the player comes back to the bare path.
  }
}

/** Must run before the page reads its address. */
export function restoreAddress(): void {
  if (!signInAnswer()) return;
  try {
    const kept = sessionStorage.getItem(KEY) ?? "";
    const { pathname, hash } = location;
    if (!kept.startsWith("/")) {
      history.replaceState(null, "", pathname + kept + hash);
    } else if (pathname === "/") {
      // Sign-in's answer can be used only once, so this page must not start and spend it.
      stop();
      location.replace(kept + hash);
    }
  } catch {
    // As above.
  }
}
