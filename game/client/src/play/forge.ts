import { type Board, makeBoard, type Progress } from "../engine/board.ts";
import type { Game } from "../engine/catalog.ts";
import type { Mesh, Surface } from "../engine/surface.ts";

export interface ForgeOrder {
  game: Game;
  seed: string;
  mesh: Mesh;
  first: number;
}

export type ForgeReport = { progress: Progress } | { board: Board } | { failure: string };

/** Makes boards in this browser: hard ones in a worker, the rest on the spot. */
export class Forge {
  private worker: Worker | null = null;

  /** Called as the page loads, since the server may be gone by the time the worker is needed. */
  startWorker(): void {
    const url = document.querySelector<HTMLMetaElement>("meta[name=forge-worker]")?.content;
    this.worker = url ? new Worker(url, { type: "module" }) : null;
    this.worker?.addEventListener("error", () => (this.worker = null));
  }

  async make(
    order: ForgeOrder,
    surface: Surface,
    onProgress: (progress: Progress) => void,
  ): Promise<Board> {
    const forged = order.game.hard ? await this.askWorker(order, onProgress) : null;
    return forged ?? makeBoard(order.game, surface, order.seed, order.first);
  }

  /** Null if the worker could not be loaded. */
  private askWorker(order: ForgeOrder, onProgress: (progress: Progress) => void) {
    const { worker } = this;
    if (!worker) return null;
    return new Promise<Board | null>((resolve, reject) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }: MessageEvent<ForgeReport>) => {
        if ("progress" in data) {
          onProgress(data.progress);
          return;
        }
        port1.close();
        worker.onerror = null;
        if ("board" in data) resolve(data.board);
        else reject(new Error(data.failure));
      };
      worker.onerror = () => resolve(null);
      worker.postMessage(order, [port2]);
    });
  }
}
