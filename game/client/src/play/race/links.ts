/** The addresses that start a race. The ghost comes last, so a link cut short keeps its board. */

import type { FullScore } from "../../network/api.ts";
import { readable } from "../../shell/address.ts";
import { type Permalink, permalink } from "../permalink.ts";

export const isRaceable = ({ trust, unit, value }: FullScore) =>
  trust !== "rejected" && unit === "ms" && value > 0;

/** Against a posted score. */
export const scoreRaceUrl = (board: Permalink, uri: string) =>
  `${permalink(board)}&race=${readable(encodeURIComponent(uri))}`;

/** Against a ghost that the link itself carries, as `writeGhost` gives it. */
export function ghostRaceUrl(board: Permalink, ghost: string, handle?: string | null): string {
  return `${permalink(board)}${handle ? `&by=${encodeURIComponent(handle)}` : ""}&ghost=${ghost}`;
}
