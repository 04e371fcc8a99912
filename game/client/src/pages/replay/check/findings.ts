/** The steps of a check, and what each found, in plain words. */

import { findGame } from "../../../engine/catalog.ts";
import { dailyGame } from "../../../engine/daily/board.ts";
import { DAILY_SITE, dailyValue } from "../../../engine/daily/calendar.ts";
import { countOf, leaderboardName, nameOf } from "../../../panels/figures.ts";
import { formatTime } from "../../../shell/time.ts";
import type { JsonObject } from "../../../verify/json.ts";
import { readReplay } from "../../../verify/replay.ts";
import { readScore } from "../../../verify/score.ts";
import type { Reason, RecordVerdict } from "../../../verify/verdict.ts";
import type { CheckedSignature } from "../../../verify/witness.ts";

export const STEPS = {
  owner: "Resolve the player's DID",
  record: "Fetch the record from their PDS",
  board: "Make the board",
  moves: "Judge the moves",
  signature: "Check the signature",
};

export type Step = keyof typeof STEPS;

/** `absent` is a step with nothing to look at, and `unknown` one that could not be settled. */
export type Outcome = "passed" | "failed" | "absent" | "unknown";

/** An outcome, then a paragraph for each thing that there is to say. */
export type Finding = readonly [Outcome, ...string[]];

/** The witness keys that the server says it trusts. */
export interface KeyLists {
  /** The server's name. */
  host: string;
  own: readonly string[];
  foreign: readonly string[];
}

/** The keys in the manifest of another game's site. */
export interface SiteKeys {
  site: string;
  keys: readonly string[];
}

const NO_BOARD: Partial<Record<Reason, Finding>> = {
  "not-a-score": ["failed", "The record breaks the rules of a score."],
  "no-checker": ["absent", "This page has no rules for that game."],
  "too-early": ["failed", "The record is dated before its day began anywhere on Earth."],
  "no-detail": ["absent", "The record does not say which board was played."],
  "bad-first-cell": ["failed", "Its first cell is not on the board."],
  "not-pure": ["absent", "None is needed."],
  "bad-replay": ["absent", "None is needed."],
  undecided: ["unknown", "The solver reached its limit on this board or its moves."],
};

const BOARD_FAULTS: Partial<Record<Reason, string>> = {
  "easy-board": "That is too easy to rank.",
  "board-mismatch": "What the record says does not fit it.",
};

const MOVE_FAULTS: Partial<Record<Reason, string>> = {
  "not-pure": "The record itself admits a guess.",
  "bad-replay": "They cannot be read, or do not fit the board.",
  "not-cleared": "They hit a mine, stop short, or go on after the win.",
  guessed: "One of them was a guess.",
  "time-mismatch": "They clear the board, but do not add up to the time.",
  "impossible-speed": "The time is faster than any human's on this board.",
};

const DAILY_FAULTS: typeof MOVE_FAULTS = {
  ...MOVE_FAULTS,
  "not-cleared": "They stop short, or go on after the win.",
  "time-mismatch": "They clear the board, but with 15 s for each guess do not add up to the time.",
  "guess-mismatch": "They hold another number of guesses than the record gives.",
};

export function boardFinding(record: JsonObject, { reason, bbbv }: RecordVerdict): Finding {
  const score = readScore(record);
  if (score?.site === DAILY_SITE && score.game && bbbv !== null) {
    const name = nameOf(dailyGame(score.game));
    return ["passed", `${name}, from the date ${score.game} alone. Its 3BV is ${bbbv}.`];
  }
  const game = score && findGame(score.site, score.game ?? "");
  if (!game || bbbv === null) return (reason && NO_BOARD[reason]) ?? ["absent"];
  const name = leaderboardName({ site: game.site, game: game.id });
  const made = `${name}, from the record's seed and first cell. Its 3BV is ${bbbv}.`;
  const fault = reason && BOARD_FAULTS[reason];
  return fault ? ["failed", `${made} ${fault}`] : ["passed", made];
}

export function movesFinding(record: JsonObject, verdict: RecordVerdict): Finding {
  const { reason, bbbv, guesses } = verdict;
  const isDaily = record.site === DAILY_SITE;
  const fault = reason && (isDaily ? DAILY_FAULTS : MOVE_FAULTS)[reason];
  if (fault) return ["failed", fault];
  if (bbbv === null) return ["absent", "With no board, they cannot be judged."];
  const moves = readReplay(record.replay);
  if (typeof moves === "string") {
    const lack = moves === "absent" ? "has none" : "has none in a format that this page knows";
    return ["absent", `The record ${lack}, so nothing shows that the board was played.`];
  }
  const count = countOf(moves.filter(({ action }) => action !== "look").length, "move");
  const { ms } = moves[moves.length - 1];
  const time = formatTime(ms);
  if (isDaily && guesses) {
    const total = formatTime(dailyValue(ms, guesses));
    const added = guesses === 1 ? "Its one guess makes" : `Its ${guesses} guesses make`;
    return [
      "passed",
      `The board is cleared in ${count}, which take ${time}. ${added} that ${total}.`,
    ];
  }
  if (guesses !== 0) return ["failed", "They do not clear this board, and may be another's."];
  return ["passed", `The board is cleared in ${count} with no guess, and they add up to ${time}.`];
}

const NO_WEB_CRYPTO =
  "The record is signed, but a browser checks signatures only on an HTTPS page, and this is not one.";

/** `signatures` is null where the browser could not check them, and `lists` if they were not had. */
export function signatureFinding(
  signatures: readonly CheckedSignature[] | null,
  lists: KeyLists | SiteKeys | null,
): Finding {
  if (!signatures) return ["unknown", NO_WEB_CRYPTO];
  if (signatures.length === 0)
    return ["absent", "The record has none, so no witness vouches for its time."];
  const said = signatures.map(({ key, sound }) => {
    // Any text can be written where a key belongs, and none of it may pass for this page's words.
    const name = key && /^did:key:\w{1,60}$/.test(key) ? key : "no valid key";
    return sound
      ? `WebCrypto confirms that ${name} signed this record for this player. ${listing(name, lists)}`
      : `A signature that names ${name} does not hold for this record and player.`;
  });
  const sound = signatures.filter((signature) => signature.sound);
  if (sound.length === 0) return ["failed", ...said];
  return [sound.some(({ trusted }) => trusted) ? "passed" : "unknown", ...said];
}

function listing(key: string, lists: KeyLists | SiteKeys | null): string {
  if (!lists) return "This server's list of witness keys could not be read.";
  if ("site" in lists) {
    return lists.keys.includes(key)
      ? `The key is in the manifest of ${lists.site}, so that site vouches for the score.`
      : `The key is not in the manifest of ${lists.site}, so it counts for nothing here.`;
  }
  const server = `this server, ${lists.host}`;
  if (lists.own.includes(key)) return `The key is on the list of ${server}, as its own.`;
  return lists.foreign.includes(key)
    ? `The key is on the list of ${server}, as another witness's that it trusts.`
    : `The key is not on the list of ${server}, so it counts for nothing here.`;
}
