import { findGame } from "../../engine/catalog.ts";
import type { Best, PastScore, Score } from "../../network/api.ts";
import { countOf, whoWins } from "../../panels/figures.ts";
import { leaderboardUrl } from "../../panels/links.ts";

/**
 * The scores that count towards a best, so that the chart's line ends where the card says, and the
 * chart's caption. `history` may hold other leaderboards, and may stop short of the oldest scores.
 */
export function charted(
  best: Best,
  history: readonly PastScore[],
  isWhole: boolean,
): { scores: Score[]; note: string } {
  const played = history.filter((score) => leaderboardUrl(score) === leaderboardUrl(best));
  // Claimed scores rank only where nothing can be checked.
  const unranked = findGame(best.site, best.game) ? ["rejected", "claimed"] : ["rejected"];
  const counted = played.filter(({ trust }) => !unranked.includes(trust));
  const scores = counted.some(({ uri }) => uri === best.uri) ? counted : [...counted, best];
  const count = countOf(scores.length, "score");
  const left = played.length - counted.length;
  const sentences = [
    isWhole ? `${count}.` : `${count}: the latest, and the best.`,
    `${whoWins(best)}, and the line is the best so far.`,
    left > 0 && `Left out: ${countOf(left, "score")} that the ranking does not count.`,
  ];
  return { scores, note: sentences.filter(Boolean).join(" ") };
}
