/** From a race's address to whom it is against, or to why it is against no one. */

import type { Site } from "../../engine/catalog.ts";
import { BadReplay } from "../../engine/errors.ts";
import type { Move } from "../../engine/rules.ts";
import { parseActor } from "../../network/actor.ts";
import {
  ApiError,
  describeFailure,
  type FullScore,
  getScore,
  isUnjudged,
} from "../../network/api.ts";
import { parseDetail } from "../../verify/detail.ts";
import { readReplay } from "../../verify/replay.ts";
import { type Permalink, readPermalink } from "../permalink.ts";
import type { Session } from "../session.ts";
import { type Curve, curveOf, type Effort, type Ghost, readGhost } from "./ghost.ts";
import { isRaceable } from "./links.ts";

/** The index vouches for a score's player and level. Nothing vouches for what a link claims. */
export type Rival = { score: FullScore } | { claim: Ghost; written: string; handle: string | null };

export interface Search {
  rival?: Rival;
  /** Why there is no rival, as a sentence. */
  why?: string;
  /** Whether asking again may give another answer. */
  unsettled?: boolean;
}

const BROKEN = "The link's ghost cannot be read. Part of the link may be missing.";
const ABSENT =
  "The ghost's score is not here. It may have been deleted or hidden, or only just posted.";

export async function findRival(site: Site, query: URLSearchParams): Promise<Search> {
  const board = readPermalink(site, query);
  if (board?.first === undefined) {
    return { why: "The link does not name the ghost's board. Part of it may be missing." };
  }
  const uri = query.get("race");
  if (uri) return findScore(uri, board);
  const written = query.get("ghost") ?? "";
  const claim = readGhost(written);
  if (!claim) return { why: BROKEN };
  // Only a handle is shown, so that a link cannot make the page show any sentence it likes.
  const by = query.get("by")?.toLowerCase() ?? "";
  const handle = by.includes(".") && !by.includes(":") && parseActor(by) === by ? by : null;
  return { rival: { claim, written, handle } };
}

async function findScore(uri: string, board: Permalink): Promise<Search> {
  let score;
  try {
    score = await getScore(uri);
  } catch (error) {
    const status = error instanceof ApiError ? error.status : 0;
    if (status === 400) return { why: BROKEN };
    const failure = `The ghost could not be fetched. ${describeFailure(error)}`;
    return { why: status === 404 ? ABSENT : failure, unsettled: true };
  }
  if (!isOn(board, score)) return { why: "The ghost's score was not made on this link's board." };
  if (!isRaceable(score)) return { why: "The ghost's score was rejected, or is not a time." };
  return { rival: { score }, unsettled: isUnjudged(score) };
}

function isOn({ game, seed, first, mesh }: Permalink, score: FullScore): boolean {
  const named = parseDetail(score.detail);
  const sameMesh = (score.mesh ?? named.mesh ?? game.defaultMesh) === mesh;
  const sameGame = score.site === game.site && score.game === game.id;
  return sameGame && sameMesh && named.seed === seed && named.first === first;
}

/** A score that admits a guess is rejected, so any that can be raced claims to be pure. */
export const effortOf = (rival: Rival): Effort =>
  "claim" in rival
    ? rival.claim
    : { ms: rival.score.value, guesses: 0, hinted: false, practice: false };

/** Undefined for a score with no moves that clear this board in its time. */
export function curveOn({ surface, deal }: Session, rival: Rival): Curve | undefined {
  if ("claim" in rival) return rival.claim.curve;
  const { value } = rival.score;
  const curve = curveOf(surface.neighbours, deal.mines, movesOf(rival.score));
  return curve(value) === 1 && curve(value - 1) < 1 ? curve : undefined;
}

function movesOf({ record }: FullScore): Move[] {
  try {
    const moves = readReplay(record.replay);
    return typeof moves === "string" ? [] : moves;
  } catch (error) {
    if (error instanceof BadReplay) return [];
    throw error;
  }
}
