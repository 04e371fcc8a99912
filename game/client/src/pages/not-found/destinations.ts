import { parseActor } from "../../network/actor.ts";
import { playerUrl } from "../../panels/links.ts";
import { nearest } from "../../shell/spelling.ts";

export interface Destination {
  label: string;
  url: string;
}

/** Each with the words that people try for it. */
export const DESTINATIONS = [
  { label: "Play Orb", url: "/", words: ["orb", "play", "index.html"] },
  { label: "Play Quarry", url: "/quarry/", words: ["quarry"] },
  { label: "See the boards", url: "/boards/", words: ["boards", "leaderboards", "scores"] },
  { label: "Find a player", url: "/player/", words: ["player", "profile", "user"] },
];
const UNLISTED = [
  { label: "Play the daily", url: "/daily/", words: ["daily", "today"] },
  { label: "Watch the replay", url: "/replay/", words: ["replay"] },
  { label: "Review the game", url: "/review/", words: ["review"] },
  { label: "Your history", url: "/history/", words: ["history", "stats"] },
  { label: "Server status", url: "/status/", words: ["status"] },
];

/** The page that a wrong path comes nearest to, with the query that was meant for it. */
export function meantBy(path: string, search: string): Destination | undefined {
  const [first = "", second = ""] = path.split("/").filter(Boolean);
  const page = nearest(first, [...DESTINATIONS, ...UNLISTED], ({ words }) => words).at(0);
  const named = first.startsWith("@") ? first : page?.url === "/player/" ? second : "";
  const actor = parseActor(named);
  if (actor) return { label: `Look up ${actor}`, url: playerUrl(actor) };
  return page && { label: page.label, url: page.url + search };
}
