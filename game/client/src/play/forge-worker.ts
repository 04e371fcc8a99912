// The Web Worker that forges hard boards, so that the page stays live meanwhile.
import { makeBoard } from "../engine/board.ts";
import { makeSurface } from "../engine/surface.ts";
import type { ForgeOrder, ForgeReport } from "./forge.ts";

const STEPS_A_REPORT = 20;

addEventListener("message", ({ data, ports: [port] }: MessageEvent<ForgeOrder>) => {
  const { game, seed, mesh, first } = data;
  const report = (message: ForgeReport) => port.postMessage(message);
  try {
    const board = makeBoard(game, makeSurface(game, seed, mesh), seed, first, (progress) => {
      if (progress.step % STEPS_A_REPORT === 0) report({ progress });
    });
    report({ board });
  } catch (error) {
    report({ failure: error instanceof Error ? error.message : String(error) });
  }
});
