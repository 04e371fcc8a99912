import { queryString } from "./api.ts";

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;

export interface Watcher {
  /** The leaderboard may have changed. Also called on every connect, since events may have been missed. */
  changed(version: number): void;
  connected(isConnected: boolean): void;
}

/**
 * Follows `/api/live` until the returned function is called. A hidden tab hangs up, because a
 * browser gives each server only six HTTP/1.1 connections for all its tabs.
 */
export function watchLeaderboard(
  site: string,
  game: string,
  watcher: Watcher,
  origin = "",
): () => void {
  let source: EventSource | undefined;
  let timer: number | undefined;
  let retryMs = FIRST_RETRY_MS;

  function hangUp(): void {
    source?.close();
    clearTimeout(timer);
  }

  function connect(): void {
    hangUp();
    if (document.hidden) return;
    source = new EventSource(`${origin}/api/live?${queryString({ site, game })}`);
    source.onmessage = (event: MessageEvent<string>) => {
      retryMs = FIRST_RETRY_MS;
      watcher.connected(true);
      watcher.changed((JSON.parse(event.data) as { version: number }).version);
    };
    // The browser's own retry gives up for good after one 429 or 503.
    source.onerror = () => {
      hangUp();
      watcher.connected(false);
      timer = window.setTimeout(connect, retryMs * (0.5 + Math.random()));
      retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS);
    };
  }

  const stopped = new AbortController();
  document.addEventListener("visibilitychange", connect, { signal: stopped.signal });
  window.addEventListener("online", connect, { signal: stopped.signal });
  connect();
  return () => {
    stopped.abort();
    hangUp();
  };
}
