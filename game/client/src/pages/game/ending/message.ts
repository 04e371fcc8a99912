/** What a player shares of their own win. */

import { dateOfSeed } from "../../../engine/daily/calendar.ts";
import type { Message } from "../../../panels/share/message.ts";
import { gameInWords, helpInWords } from "../../../panels/share/words.ts";
import { permalink } from "../../../play/permalink.ts";
import { ghostOf, readGhost, writeGhost } from "../../../play/race/ghost.ts";
import { ghostRaceUrl, scoreRaceUrl } from "../../../play/race/links.ts";
import { isTry, type Session } from "../../../play/session.ts";
import { formatSpan } from "../../../shell/time.ts";

export interface Circumstances {
  /** The score that the win has been posted as. A late win's time is the server's. */
  posted?: { uri: string; ms: number };
  /** Of whoever is signed in. */
  handle?: string | null;
  /** A sentence about the race that the win ended. */
  race?: string;
}

/** The link has the board's seed, but never its run: only that can get the server's signature. */
export function winMessage(session: Session, { posted, handle, race }: Circumstances): Message {
  const { deal } = session;
  const date = dateOfSeed(deal.seed);
  // A link to the board itself would let a friend rehearse the daily.
  if (date) {
    const text = `I practised on Orb's daily for ${date}.\nPlay it yourself:`;
    return { text, path: `/daily/?date=${date}` };
  }
  // Its time and its helps are partly another game's, so it has none to tell of, and no ghost.
  if (isTry(deal)) {
    const text = `I finished a position of ${gameInWords(deal.game)} as practice.\nPlay its board:`;
    return { text, path: permalink(deal) };
  }
  const ghost = ghostOf(session);
  const time = `${formatSpan(posted?.ms ?? ghost.ms)}${deal.practice ? " as practice" : ""}`;
  const result = `I cleared ${gameInWords(deal.game)} in ${time}, with ${helpInWords(ghost)}.`;
  const text = [result, race, "Race me on the same board:"].filter(Boolean).join("\n");
  if (posted) {
    const note = "The link races your posted score.";
    return { text, path: scoreRaceUrl(deal, posted.uri), note };
  }
  const written = writeGhost(ghost);
  // A game of over a day is too long for a ghost.
  if (!readGhost(written)) return { text: result, path: permalink(deal) };
  const carried = `The link carries your ${handle ? "handle, " : ""}time and pace, unchecked.`;
  const later = session.counts
    ? " Sharing it does not post your time, or stop you posting it."
    : "";
  return { text, path: ghostRaceUrl(deal, written, handle), note: carried + later };
}
