/** What a visitor can do with a score: race it, play its board, or pass it on. */

import { findGame } from "../../engine/catalog.ts";
import { DAILY_SITE, isDailyDate } from "../../engine/daily/calendar.ts";
import type { FullScore } from "../../network/api.ts";
import { formatScore, leaderboardName, trustName } from "../../panels/figures.ts";
import { replayUrl } from "../../panels/links.ts";
import { playLink } from "../../panels/play-link.ts";
import { shareButton } from "../../panels/share/button.ts";
import type { Message } from "../../panels/share/message.ts";
import { gameInWords } from "../../panels/share/words.ts";
import { type Permalink, permalink } from "../../play/permalink.ts";
import { isRaceable, scoreRaceUrl } from "../../play/race/links.ts";
import { readConfig } from "../../shell/config.ts";
import { type Child, el, setText } from "../../shell/dom.ts";
import { formatSpan } from "../../shell/time.ts";

const dailyDate = ({ site, game }: FullScore) => site === DAILY_SITE && isDailyDate(game) && game;

/** `board` is null if the score names none that this engine can make. */
export function actions(score: FullScore, board: Permalink | null): HTMLElement {
  const share = shareButton(() => scoreMessage(score));
  return el("div", { class: "replay-actions" }, ...plays(score, board), share, copyButton(score));
}

function plays(score: FullScore, board: Permalink | null): Child[] {
  const title = "A practice game, which cannot be posted";
  const date = dailyDate(score);
  // A race on a daily's board would rehearse it, so the way to beat that time is the daily itself.
  if (date) {
    return [el("a", { class: "button primary", href: `/daily/?date=${date}` }, "Play this daily")];
  }
  if (!board) return [playLink(score)];
  const race = isRaceable(score) && scoreRaceUrl(board, score.uri);
  const style = race ? "button" : "button primary";
  return [
    race && el("a", { class: "button primary", title, href: race }, "Race this"),
    el("a", { class: style, title, href: permalink(board) }, "Play this board"),
  ];
}

/** It gives the level beside the value, since the value alone may be made up. */
export function scoreMessage(score: FullScore): Message {
  const game = findGame(score.site, score.game);
  const date = dailyDate(score);
  const isTime = score.unit === "ms" && score.value >= 0 && !score.decimals;
  const value = isTime ? formatSpan(score.value) : formatScore(score);
  const other = date ? `Orb's daily for ${date}` : leaderboardName(score);
  const where = game ? gameInWords(game) : other;
  const who = score.handle ? `@${score.handle}` : "a player";
  // Strangers write names and units, and a line break in one could part the value from its level.
  const result = `${value} by ${who} on ${where}`.replace(/\s+/g, " ");
  const level = score.vouchedBy ? "vouched for by its site" : trustName(score.trust);
  const text = `${result}. Level: ${level}.`;
  if (!date) return { text, path: replayUrl(score.uri) };
  const note = "The link opens the daily and not this replay, so it gives nothing away.";
  return { text, path: `/daily/?shared=${date}`, note };
}

function copyButton({ uri }: FullScore): HTMLElement | null {
  if (!isSecureContext) return null;
  const button = el("button", { class: "button" }, "Copy link");
  button.onclick = () =>
    navigator.clipboard.writeText(readConfig().publicUrl + replayUrl(uri)).then(
      () => setText(button, "Copied"),
      () => setText(button, "Not allowed"),
    );
  return button;
}
