import { bbbv } from "../../../engine/rules.ts";
import type { FullScore } from "../../../network/api.ts";
import { penalty } from "../../../panels/guesses.ts";
import { stats } from "../../../panels/stats.ts";
import { el } from "../../../shell/dom.ts";
import { formatTime } from "../../../shell/time.ts";
import type { Recording } from "../recording.ts";
import "./daily.css";

/** How a daily's result is made up. The figures come from its moves, and not from its claims. */
export function dailyFigures({ trust }: FullScore, recording: Recording): HTMLElement {
  const { surface, mines, replay, daily } = recording;
  const fewest = ["3BV", String(bbbv(surface.neighbours, mines))] as const;
  if (typeof replay === "string") return stats(fewest);
  const guesses = replay.judgement.guesses.length;
  const pure = trust === "replayed" && el("span", { class: "pure-daily" }, "0 · pure");
  return stats(
    ["Clock", formatTime(replay.moves[replay.moves.length - 1].ms)],
    ["Guesses", guesses ? `${guesses} · ${penalty(guesses)}` : pure || "0"],
    ["Mines hit", guesses ? String(daily?.minesHit) : null],
    fewest,
  );
}
