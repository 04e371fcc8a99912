/** One score: its replay on the game's own board view, and its verdict. */

import { openPage } from "../../shell/page.ts";
import { NotLoaded } from "../../engine/errors.ts";
import {
  ApiError,
  describeFailure,
  type FullScore,
  getScore,
  isUnjudged,
} from "../../network/api.ts";
import { leaderboardName, formatScore, trustName } from "../../panels/figures.ts";
import { pageNotice, retryButton } from "../../panels/notice.ts";
import { verifiedName } from "../../panels/people.ts";
import { isVouched } from "../../panels/verdicts.ts";
import { el, fill } from "../../shell/dom.ts";
import { canReload, SLOW_MS } from "../../shell/missing-code.ts";
import { pause } from "../../shell/time.ts";
import { outdates, type Recording, recordingOf } from "./recording.ts";
import { showStage } from "./stage.ts";
import { summary } from "./summary.ts";

/** A link followed straight after posting can arrive before the score, or before its verdict. */
const PATIENCE_MS = [500, 1000, 2000, 4000, 8000, 16_000];

const main = openPage();
const uri = new URLSearchParams(location.search).get("uri");
const toLeaderboards = () => el("a", { class: "button", href: "/boards/" }, "See the boards");

async function open(uri: string): Promise<void> {
  fill(main, el("p", { class: "notice" }, "Loading…"));
  for (const wait of PATIENCE_MS) {
    try {
      await present(await getScore(uri));
      return;
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 404) || isNotAScore(error)) {
        fill(main, failure(error, uri));
        return;
      }
    }
    const why = "It may have been deleted or hidden. One that was just posted will appear shortly.";
    fill(main, pageNotice("This score is not here", why, toLeaderboards()));
    await pause(wait);
  }
  const why = "It may have been deleted or hidden, or may not have reached this server yet.";
  const again = retryButton(() => open(uri));
  fill(main, pageNotice("This score is not here", why, again, toLeaderboards()));
}

const isNotAScore = ({ answer }: ApiError) =>
  (answer as { reason?: string } | null)?.reason === "not-a-score";

function failure(error: unknown, uri: string): HTMLElement {
  if (error instanceof NotLoaded) return boardMissing("could not be loaded", uri);
  if (error instanceof ApiError && isNotAScore(error)) {
    return pageNotice("This record cannot be ranked", error.message, toLeaderboards());
  }
  if (error instanceof ApiError && error.status === 400) {
    const why = "The address does not name a score. Part of the link may be missing.";
    return pageNotice("There is no such score", why, toLeaderboards());
  }
  const again = retryButton(() => open(uri));
  return pageNotice("The score cannot be shown", describeFailure(error), again);
}

function boardMissing(what: string, uri: string): HTMLElement {
  const again = retryButton(async () => {
    if (await canReload()) location.reload();
    else await open(uri);
  });
  return pageNotice(`The board ${what}`, "The server may be out of reach or newly updated.", again);
}

/** The server's title stays, unless it is the plain one or the verdict has moved on. */
function entitle(score: FullScore): void {
  const { trust, site } = score;
  const judged = isVouched(trust, site) ? `vouched for by ${site}` : trustName(trust);
  const level = `(${isUnjudged(score) ? "pending" : judged})`;
  if (document.title.includes(level)) return;
  const value = formatScore(score);
  document.title = `${value} by ${verifiedName(score)} ${level} · ${leaderboardName(score)}`;
}

async function present(score: FullScore): Promise<void> {
  entitle(score);
  const slow = setTimeout(() => fill(main, boardMissing("is slow to load", score.uri)), SLOW_MS);
  const recording = await recordingOf(score).finally(() => clearTimeout(slow));
  const aside = el("aside", { class: "summary" }, ...summary(score, recording));
  await pause(0); // Building both the summary and the board in one task would hold the page.
  if (recording) showBoard(recording, aside);
  else fill(main, el("div", { class: "card lone-score" }, aside));

  let { reason } = score;
  for (const wait of isUnjudged(score) ? PATIENCE_MS : []) {
    await pause(wait);
    const judged = await getScore(score.uri).catch(() => null);
    if (!judged) continue;
    // The verdict must not stand beside a replay that it was not given for.
    if (outdates(judged, score, recording)) {
      location.reload();
      return;
    }
    entitle(judged);
    if (judged.reason !== reason) fill(aside, ...summary(judged, recording));
    if (!isUnjudged(judged)) return;
    reason = judged.reason;
  }
}

function showBoard(recording: Recording, aside: HTMLElement): void {
  const stage = el("div");
  fill(main, el("div", { class: "replay-page" }, stage, aside));
  showStage(stage, recording, (rhythm) => aside.after(rhythm));
}

if (uri) void open(uri);
else
  fill(
    main,
    pageNotice("No replay chosen", "Choose a score from a leaderboard.", toLeaderboards()),
  );
