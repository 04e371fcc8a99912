/** What the indexer's figures mean for someone who is waiting for a score. */

import type { Status } from "../../network/api.ts";
import { countOf } from "../../panels/figures.ts";

export type Health = "well" | "busy" | "trouble";

export interface Check {
  title: string;
  health: Health;
  figure: string;
  text: string;
}

/** Account events pass every few seconds on the public network, so a longer silence is a stall. */
const QUIET_SECONDS = 45;
const BEHIND_SECONDS = 120;
/** A queue this short empties before anyone notices. */
const SHORT_QUEUE = 100;

export function checks(status: Status, nowMs: number): Check[] {
  return [
    { title: "Live stream", ...stream(status.jetstream, nowMs) },
    { title: "Backfill", ...backfill(status.backfill) },
    { title: "Verification", ...verification(status.verify.pending) },
    {
      title: "Reconciliation",
      health: "well",
      figure: countOf(status.reconcile.differences, "difference"),
      text: "Found, and put right, by comparing the index with players' own repos.",
    },
  ];
}

export function overall(parts: readonly Check[]): { health: Health; text: string } {
  const some = (health: Health) => parts.some((part) => part.health === health);
  if (some("trouble")) return { health: "trouble", text: "Serving, but not following the network" };
  if (some("busy")) return { health: "busy", text: "Serving; some scores may be late" };
  return { health: "well", text: "Up to date" };
}

type Finding = Omit<Check, "title">;

function stream({ connected, cursor, idleSeconds }: Status["jetstream"], nowMs: number): Finding {
  if (!connected) {
    const text = "Scores posted elsewhere will arrive when it reconnects. The ingest log says why.";
    return { health: "trouble", figure: "Disconnected", text };
  }
  const idle = idleSeconds ?? 0;
  if (idle > QUIET_SECONDS) {
    return { health: "busy", figure: "Quiet", text: `No event for ${duration(idle)}.` };
  }
  const lag = cursor === null ? 0 : (nowMs - cursor / 1000) / 1000 - idle;
  if (lag > BEHIND_SECONDS) {
    const text = `The last event read is ${duration(lag)} old.`;
    return { health: "busy", figure: "Catching up", text };
  }
  return { health: "well", figure: "Connected", text: "New scores arrive as they are posted." };
}

function backfill({ done, pending, failed }: Status["backfill"]): Finding {
  const retried = failed ? ` ${countOf(failed, "repo")} did not answer, and will be retried.` : "";
  if (done) {
    return { health: "well", figure: "Done", text: `Every listed repo has been tried.${retried}` };
  }
  const figure = pending ? `${countOf(pending, "repo")} to read` : "Waiting for the relay";
  return { health: "busy", figure, text: `Older scores may still be missing.${retried}` };
}

function verification(pending: number): Finding {
  if (pending === 0)
    return { health: "well", figure: "Idle", text: "Every score has its verdict." };
  return {
    health: pending > SHORT_QUEUE ? "busy" : "well",
    figure: `${countOf(pending, "score")} waiting`,
    text: "A score counts as claimed until it has been checked.",
  };
}

function duration(seconds: number): string {
  if (seconds < 120) return countOf(Math.round(seconds), "second");
  if (seconds < 7200) return countOf(Math.round(seconds / 60), "minute");
  return countOf(Math.round(seconds / 3600), "hour");
}
