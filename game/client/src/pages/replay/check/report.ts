/** Runs the check of a score, and shows each step and the result. */

import {
  describeFailure,
  type FullScore,
  getManifest,
  getWitnessKeys,
} from "../../../network/api.ts";
import { explainCode } from "../../../panels/reasons.ts";
import { trustBadge } from "../../../panels/verdicts.ts";
import { addressQuery } from "../../../shell/address.ts";
import { readConfig } from "../../../shell/config.ts";
import { type Child, el, fill } from "../../../shell/dom.ts";
import type { Difference } from "./differences.ts";
import { examine, type Result } from "./examine.ts";
import { type Finding, type KeyLists, type Outcome, type Step, STEPS } from "./findings.ts";
import { judgeInWorker } from "./judge.ts";
import "./report.lazy.css";

type State = Outcome | "waiting" | "running" | "skipped";

/** A mark, and what a screen reader says for it. */
const MARKS: Record<State, readonly [string, string]> = {
  waiting: ["", "waiting"],
  running: ["…", "under way"],
  passed: ["✓", "passed"],
  failed: ["✕", "not passed"],
  absent: ["–", "nothing to check"],
  unknown: ["?", "not settled"],
  skipped: ["", "not reached"],
};

const HEADLINES: Record<Result["kind"], string> = {
  agrees: "Your browser agrees with the server.",
  differs: "What your browser found differs from what the server says.",
  alone: "Your browser has judged the record by itself.",
  unfinished: "The check could not be finished.",
};

/** Never rejects. */
export async function showCheck(output: HTMLElement, shown: () => FullScore): Promise<void> {
  const address = addressQuery().get("uri") ?? "";
  const steps = new StepList();
  const ending = el("div", { class: "check-result", role: "status" });
  fill(output, steps.element, ending);
  try {
    const result = await examine(address, {
      services: readConfig(),
      shown,
      lists: readKeyLists().catch(() => null),
      manifest: (site, game) => getManifest(site, game).catch(() => null),
      hasWebCrypto: (crypto as Partial<Crypto>).subtle !== undefined,
      judge: judgeInWorker,
      report: (step, finding) => steps.settle(step, finding),
    });
    ending.dataset.result = result.kind;
    fill(ending, ...resultParts(result, shown().site));
    output.append(smallPrint(address, result.witnesses));
  } catch (error) {
    ending.dataset.result = "unfinished";
    fill(ending, el("b", {}, HEADLINES.unfinished), el("p", {}, describeFailure(error)));
  }
  steps.skipTheRest();
  ending.scrollIntoView({ block: "nearest" });
}

async function readKeyLists(): Promise<KeyLists> {
  const { keys, foreign = [] } = await getWitnessKeys();
  return { host: location.host, own: [...keys], foreign: [...foreign] };
}

class StepList {
  readonly element = el("ol", { class: "check-steps" });
  /** The steps that are not settled yet, in order. */
  private readonly open = new Map<Step, HTMLElement>();

  constructor() {
    for (const step of Object.keys(STEPS) as Step[]) {
      this.open.set(step, this.element.appendChild(el("li")));
    }
    this.showOpen();
  }

  settle(step: Step, [outcome, ...said]: Finding): void {
    this.show(step, outcome, said);
    this.open.delete(step);
    this.showOpen();
  }

  skipTheRest(): void {
    for (const step of this.open.keys()) this.show(step, "skipped");
  }

  private showOpen(): void {
    [...this.open.keys()].forEach((step, index) => this.show(step, index ? "waiting" : "running"));
  }

  private show(step: Step, state: State, said: string[] = []): void {
    const item = this.open.get(step);
    if (!item) return;
    const [mark, meaning] = MARKS[state];
    item.dataset.state = state;
    fill(
      item,
      el("span", { class: "mark", role: "img", "aria-label": meaning }, mark),
      el("b", {}, STEPS[step]),
      ...said.map((words) => el("p", { class: "muted" }, words)),
    );
  }
}

function resultParts({ kind, verdict, differences, notes }: Result, site: string): Child[] {
  return [
    el("b", {}, HEADLINES[kind]),
    ...differences.map(differenceList),
    verdict &&
      el(
        "p",
        {},
        "It finds the record ",
        trustBadge(verdict.trust, site),
        verdict.reason && ` ${explainCode(verdict.reason, site)}`,
      ),
    ...notes.map((note) => el("p", { class: "muted" }, note)),
  ];
}

function differenceList({ what, server, browser }: Difference): HTMLElement {
  const side = (who: string, text: string) =>
    el("dd", {}, el("span", { class: "muted" }, `${who}: `), el("bdi", {}, text));
  return el("dl", {}, el("dt", {}, what), side("Server", server), side("Your browser", browser));
}

const FROM_THE_SERVER =
  "This page's code, the address of the directory and the list of witness keys all come from this server. To rely on none of them, run orbview on your own machine:";

function smallPrint(address: string, witnesses: readonly string[]): HTMLElement {
  const command = ["orbview check", address, ...witnesses.map((key) => `--witness ${key}`)];
  // Whoever made the link chose the address, so it is offered to a shell only if it is harmless.
  if (!/^[\w.:%/~-]+$/.test(address)) command[1] = "AT-URI";
  return el(
    "p",
    { class: "muted check-limits" },
    FROM_THE_SERVER,
    el("code", {}, command.join(" ")),
  );
}
