/** Every decision that the page offers: what it asks, what it warns of, and what it sends. */

import type { BoardChoice, Decision, Dossier, Evidence, MaskPart } from "../../network/api.ts";
import { verifiedName } from "../../panels/people.ts";
import type { Question } from "../../panels/sheet/sheet.ts";
import type { Ruling } from "./calls.ts";
import { boardsName, deed, PARTS, scoreName, targetOf } from "./words.ts";

export interface Proposal extends Omit<Question, "maxLength"> {
  ruling: Ruling;
  /** Why the server would find nothing to change. */
  needless: string;
}

type Wording = Omit<Proposal, "key" | "subject" | "ruling">;

const SECOND_THOUGHTS = ["Decided by mistake", "Looked again", "The player appealed"];

const ON_SCORE = {
  approve: {
    verb: "Approve",
    title: "Approve this score?",
    effect:
      "It leaves the queue, and everyone sees it marked as reviewed until its record changes.",
    suggestions: ["Looks like a person's play", "Fits their other scores", "Nothing to the report"],
    needless: "it is approved already",
  },
  unapprove: {
    verb: "Undo approval",
    title: "Withdraw the approval?",
    effect: "It is no longer marked as reviewed.",
    suggestions: SECOND_THOUGHTS,
    needless: "it is not approved",
  },
  hide: {
    verb: "Hide",
    title: "Hide this score?",
    effect: "It leaves every board, even if it is posted again. The player's next best steps in.",
    suggestions: ["Played by a program", "No game behind it", "Copied replay"],
    needless: "it is hidden already",
    grave: true,
  },
  restore: {
    verb: "Restore",
    title: "Restore this score?",
    effect: "It is public again, unless its player is banned or its board is hidden.",
    suggestions: SECOND_THOUGHTS,
    needless: "it is not hidden",
  },
} satisfies Record<string, Wording>;

export function onScore(action: keyof typeof ON_SCORE, { score, seen }: Evidence): Proposal {
  const { uri } = score;
  return {
    ...ON_SCORE[action],
    key: `${action} ${uri}`,
    subject: scoreName(score),
    ruling: ["score", { action, uri, seen }],
  };
}

const ON_PLAYER = {
  ban: {
    verb: "Ban",
    title: "Ban this player?",
    effect: "All that they have posted, and all that they post later, is hidden on this server.",
    suggestions: ["Cheats again and again", "Floods the boards", "Abuse"],
    needless: "they are banned already",
    grave: true,
  },
  unban: {
    verb: "Lift ban",
    title: "Lift this ban?",
    effect: "Their scores come back, but for those that were hidden one by one.",
    suggestions: SECOND_THOUGHTS,
    needless: "they are not banned",
  },
} satisfies Record<string, Wording>;

/** A ban, or the lifting of the one that stands. */
export function onBan(player: Dossier): Proposal {
  const { did } = player;
  const action = player.banned ? "unban" : "ban";
  return {
    ...ON_PLAYER[action],
    key: `${action} ${did}`,
    subject: verifiedName(player),
    ruling: ["player", { action, did }],
  };
}

export function onMask(part: MaskPart, player: Dossier): Proposal {
  const { did } = player;
  const isMasked = player.masked.includes(part);
  const [action, verb] = isMasked ? (["unmask", "Unmask"] as const) : (["mask", "Mask"] as const);
  return {
    key: `${action} ${part} ${did}`,
    verb: `${verb} ${PARTS[part]}`,
    title: `${verb} this player's ${PARTS[part]}?`,
    subject: [player.displayName, verifiedName(player)].filter(Boolean).join(" · "),
    effect: isMasked
      ? "Everyone sees it again."
      : "Nobody but moderators sees it here, even if they change it. Their scores keep their ranks.",
    suggestions: isMasked
      ? ["They changed it", "Decided by mistake"]
      : ["Offensive", "Impersonation", "Advertising"],
    needless: isMasked ? "it is not masked" : "it is masked already",
    ruling: ["player", { action, did, parts: [part] }],
  };
}

export function onBoards(action: "hide" | "restore", boards: BoardChoice): Proposal {
  const noun = boards.game === null ? "site" : "board";
  const hides = action === "hide";
  const verb = hides ? "Hide" : "Restore";
  return {
    key: `${action} ${JSON.stringify(boards)}`,
    verb: `${verb} ${noun}`,
    title: `${verb} this ${hides ? "whole " : ""}${noun}?`,
    subject: boardsName(boards),
    effect: hides
      ? `The ${noun} leaves every list, with every player's scores on it, now and later.`
      : `The ${noun} is public again, with its scores.`,
    suggestions: hides
      ? ["Spam", "Offensive name", "Not a real game"]
      : SECOND_THOUGHTS.slice(0, 2),
    needless: hides ? "it is hidden already" : "it is not hidden",
    grave: hides,
    ruling: ["boards", { action, boards }],
  };
}

export function onUndo(decision: Decision): Proposal {
  return {
    key: `undo ${decision.id}`,
    verb: "Undo",
    title: "Undo this decision?",
    subject: `${decision.by} ${deed(decision)}: ${targetOf(decision)}`,
    effect: "The log keeps both the decision and its undoing.",
    suggestions: SECOND_THOUGHTS,
    needless: "it was undone already, or a later decision has overtaken it",
    ruling: ["undo", { id: decision.id }],
  };
}
