/** A game's request as this page holds it: read once, and kept through sign-in and reloads. */

import { type Ask, type Message, messageIn, type Outcome } from "../../kit/submit/protocol.ts";
import { addressQuery } from "../../shell/address.ts";
import { isObject, Stored } from "../../shell/storage.ts";

export interface GameRequest {
  /** A stranger's JSON. Only its `id` has been checked. */
  ask: Pick<Ask, "id"> & Record<string, unknown>;
  /** As the browser proves it: "null" if it is opaque, and null if nothing is proved. */
  origin: string | null;
  askedAt: number;
  /** Whether a write was begun and is not known to have failed. */
  inDoubt?: boolean;
  ending?: Outcome;
}

const ID = /^[0-9a-f]{32}$/;
const HANDSHAKE_MS = 3000;
const KEPT_MS = 86_400_000;

const isAsk = (ask: unknown): ask is GameRequest["ask"] =>
  isObject(ask) && typeof ask.id === "string" && ID.test(ask.id);

const isRequest = (value: unknown): value is GameRequest =>
  isObject(value) && isAsk(value.ask) && typeof value.askedAt === "number";

const storedAs = (id: string) => new Stored(`submit.${id}`, 1, isRequest);

export const keptRequest = (id: string) => storedAs(id).read();

/** Returns whether it will outlast the page. */
export const keepRequest = (request: GameRequest) => storedAs(request.ask.id).write(request);

/** The request that this page was opened for; null if its address names none. */
export async function readRequest(): Promise<GameRequest | null> {
  forgetOldRequests();
  // What was first asked under an id wins, so no later address can change it.
  const returning = keptRequest(addressQuery().get("id") ?? "");
  if (returning) return returning;
  const ask = askInAddress();
  if (!ask) return null;
  const request = keptRequest(ask.id) ?? {
    ask,
    origin: await provedOrigin(ask.id),
    askedAt: Date.now(),
  };
  if (keepRequest(request)) history.replaceState(null, "", `?id=${ask.id}`);
  return request;
}

/** Where to send the player afterwards: only to a web page of the origin that asked. */
export function wayBack({ ask, origin }: Pick<GameRequest, "ask" | "origin">): URL | null {
  try {
    const url = new URL(String(ask.back));
    const isPage = ["http:", "https:"].includes(url.protocol) && !url.username && !url.password;
    return isPage && url.origin === (origin ?? url.origin) ? url : null;
  } catch {
    return null;
  }
}

export const opener = () => window.opener as Window | null;

/** Tells the opener, if it is the game, which window this is. */
export function sayHello(id: string): void {
  opener()?.postMessage({ orbview: "hello", id } satisfies Message, "*");
}

function askInAddress(): GameRequest["ask"] | null {
  try {
    const ask: unknown = JSON.parse(new URLSearchParams(location.hash.slice(1)).get("ask") ?? "");
    return isAsk(ask) ? ask : null;
  } catch {
    return null;
  }
}

function provedOrigin(id: string): Promise<string | null> {
  const referrer = document.referrer ? new URL(document.referrer).origin : null;
  if (!opener()) return Promise.resolve(referrer);
  return new Promise((resolve) => {
    addEventListener("message", (event) => {
      const isReply = event.source === opener() && messageIn(event, id)?.orbview === "here";
      if (isReply) resolve(event.origin);
    });
    sayHello(id);
    setTimeout(resolve, HANDSHAKE_MS, referrer);
  });
}

function forgetOldRequests(): void {
  try {
    for (const key of Object.keys(localStorage)) {
      const id = /^orbview\.submit\.(\w+)\.v1$/.exec(key)?.[1];
      const isOld = id && Date.now() - (keptRequest(id)?.askedAt ?? 0) > KEPT_MS;
      if (isOld) localStorage.removeItem(key);
    }
  } catch {
    // Storage is blocked, and so holds none.
  }
}
