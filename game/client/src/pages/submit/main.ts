/** `/submit/`: where a player confirms what another game asks through the kit. */

import { openPage, setTitle } from "../../shell/page.ts";
import { KitError } from "../../kit/submit/errors.ts";
import { CANCELLED, CLOSED, UNKNOWN } from "../../kit/submit/protocol.ts";
import { finishSignIn, finishSignOuts } from "../../network/account.ts";
import { describeFailure } from "../../network/api.ts";
import { Problem } from "../../network/problems.ts";
import { button } from "../../panels/buttons.ts";
import { pageNotice, retryButton } from "../../panels/notice.ts";
import { el, fill } from "../../shell/dom.ts";
import { signInAnswer } from "../../shell/return-address.ts";
import { Confirmation } from "./confirmation.ts";
import { Ending } from "./ending.ts";
import { Line } from "./line.ts";
import { keyOf } from "./record-key.ts";
import { type GameRequest, readRequest } from "./request.ts";
import { applyRules, fetchRules, readAsk } from "./terms.ts";
import "./submit.css";

const main = openPage();
// In a pop-up, a link away from here would strand the request.
document.querySelector(".brand")?.removeAttribute("href");

const showWaiting = (text: string) =>
  fill(main, el("p", { class: "notice", role: "status" }, text));

async function start(): Promise<void> {
  const answer = signInAnswer();
  showWaiting(answer ? "Signing in…" : "Checking the game's request…");
  const signedIn = answer ? (await finishSignIn(answer)).outcome : void finishSignOuts();
  const request = await readRequest();
  if (!request) {
    const text = "Games open this page to post a score. Go back to yours, and post from there.";
    const boards = el("a", { class: "button", href: "/boards/" }, "See the leaderboards");
    fill(main, pageNotice("Nothing to confirm", text, boards));
    return;
  }
  const line = new Line(request);
  const ending = new Ending(request, line, main);
  if (request.ending) return ending.stayWith(request.ending);
  void line.tell("open", request.inDoubt ? UNKNOWN : CLOSED);
  const confirmation = await ask(request, line, ending);
  if (signedIn instanceof Problem) confirmation?.showProblem(signedIn);
  else if (request.inDoubt) confirmation?.showProblem(new Problem("The last try was cut short."));
}

async function ask(request: GameRequest, line: Line, ending: Ending) {
  try {
    const asked = readAsk(request.ask);
    if (!asked.record) setTitle("Say who you are");
    const terms = applyRules(asked, request.origin, await fetchRules(asked));
    if (ending.reached) return undefined;
    // The key is of the record as it was asked for, so a change of manifest does not alter it.
    const rkey = asked.record ? keyOf(asked.record) : "";
    const confirmation = new Confirmation(request, terms, rkey, line, ending);
    fill(main, confirmation.element);
    return confirmation;
  } catch (error) {
    if (ending.reached) return undefined;
    if (error instanceof KitError) {
      void ending.stayWith(
        request.inDoubt ? UNKNOWN : { code: error.code, message: error.message },
      );
      return undefined;
    }
    const retry = retryButton(async () => {
      showWaiting("Checking the game's request…");
      await ask(request, line, ending);
    });
    const cancel = button("Cancel", "quiet", () => {
      void ending.cancel(request.inDoubt ? UNKNOWN : CANCELLED);
    });
    fill(
      main,
      pageNotice("The site's rules cannot be read", describeFailure(error), retry, cancel),
    );
    return undefined;
  }
}

// The policy forbids frames already. This holds even where a proxy has dropped it.
if (window.top === window) void start();
else fill(main, pageNotice("This page cannot be framed", "It works only in a window of its own."));
