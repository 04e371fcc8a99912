/** Tells the boards of a page when to look again, with few connections between them. */

import { watchLeaderboard } from "../../network/live.ts";

const POLL_MS = 5000;

type Listener = (version?: number) => void;

interface Topic {
  listeners: Set<Listener>;
  streamed: boolean;
  stop: () => void;
}

export class Following {
  private readonly topics = new Map<string, Topic>();

  /** Over HTTP/1.1 a browser gives a server six connections, so games past `mostStreams` are polled. */
  constructor(
    private readonly origin: string,
    private readonly mostStreams: number,
  ) {}

  /** Returns a way to stop. */
  follow(site: string, game: string, listener: Listener): () => void {
    const name = JSON.stringify([site, game]);
    const topic = this.topics.get(name) ?? this.open(site, game);
    this.topics.set(name, topic);
    topic.listeners.add(listener);
    return () => {
      if (!topic.listeners.delete(listener) || topic.listeners.size > 0) return;
      topic.stop();
      this.topics.delete(name);
    };
  }

  private open(site: string, game: string): Topic {
    const listeners = new Set<Listener>();
    const changed = (version?: number) => listeners.forEach((listener) => listener(version));
    const streams = [...this.topics.values()].filter(({ streamed }) => streamed).length;
    if (streams < this.mostStreams) {
      // A look while the stream is down finds out why, or else keeps the rows fresh meanwhile.
      const connected = (isConnected: boolean) => isConnected || changed();
      const stop = watchLeaderboard(site, game, { changed, connected }, this.origin);
      return { listeners, streamed: true, stop };
    }
    const timer = setInterval(() => document.hidden || changed(), POLL_MS);
    return { listeners, streamed: false, stop: () => clearInterval(timer) };
  }
}
