/** Asks the moderators to look at a score. */

import {
  ApiError,
  describeFailure,
  type FullScore,
  post,
  type ReportReceipt,
} from "../../network/api.ts";
import { Drafts } from "../../panels/sheet/drafts.ts";
import { formatScore } from "../../panels/figures.ts";
import { verifiedName } from "../../panels/people.ts";
import { askForReason } from "../../panels/sheet/sheet.ts";

const drafts = new Drafts("report-drafts");

/** What to tell the visitor once the report is in; null if they thought better of it. */
export async function report(score: FullScore): Promise<string | null> {
  let said: string | null = null;
  const question = {
    key: score.uri,
    title: "Report this score",
    subject: `${formatScore(score)} by ${verifiedName(score)}`,
    effect: "A report asks whoever runs this leaderboard to look. It hides nothing by itself.",
    suggestions: [
      "Played by a program",
      "Made-up score",
      "Copied replay",
      "Offensive name or avatar",
    ],
    maxLength: 500,
    optional: true,
    verb: "Send report",
  };
  await askForReason(question, drafts, async (reason) => {
    try {
      said = thanks(await post<ReportReceipt>("/api/report", { uri: score.uri, reason }));
      return "done";
    } catch (error) {
      return { problem: whyNot(error) };
    }
  });
  return said;
}

function thanks({ isNew, queued, hasModerators }: ReportReceipt): string {
  if (!isNew)
    return "It was reported already, from your network or by many others, so nothing was added.";
  if (!queued)
    return "Reported. It was reviewed before, so it returns to the queue only if others report it too.";
  return hasModerators
    ? "Reported. It is in the moderators' queue. Thank you."
    : "Reported. This server has no moderators, so it waits until the operator looks at the queue.";
}

function whyNot(error: unknown): string {
  if (!(error instanceof ApiError)) return describeFailure(error);
  if (error.status === 404) return "Not sent: this score is no longer on the leaderboard.";
  if (error.status >= 400 && error.status < 500) return `Not sent. ${error.message}`;
  return `${describeFailure(error)} The report may not have arrived; sending it again is safe.`;
}
