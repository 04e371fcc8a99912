import type { Marks } from "../board/scene.ts";
import {
  explainPattern,
  findPatterns,
  type Pattern,
  type PatternName,
} from "../engine/patterns.ts";
import { explain, nearestFirst, prove } from "../engine/proof.ts";
import type { Field } from "../engine/rules.ts";
import { certainCells, type Position } from "../engine/solver/certain.ts";
import type { Guess } from "./session.ts";

/** "Show me why": what to light up, where to look, and what to say. */
export interface Explanation {
  marks: Marks;
  sentence: string;
  /** The pattern that the sentence names, if there is one. */
  pattern?: PatternName | "Mine count";
}

export const OUT_OF_SIGHT = " Part of this proof is out of sight from here.";

/** The cells that must be in sight for a proof to be followed. */
export const litCells = ({ numbers = [], mines = [] }: Marks) => [...numbers, ...mines];

type Found = Explanation & { marks: { ringed: number } };

function explainProof(position: Position, near: number, only?: readonly number[]): Found | null {
  const proof = prove(position, near, only);
  if (!proof) return null;
  const { kind, cell, numbers, mines } = proof;
  const named = (kind === "pair" || kind === "chain") && explainByName(position, near, only);
  if (named) return named;
  return {
    marks: { safe: [cell], ringed: cell, numbers, mines },
    sentence: explain(position, proof),
    pattern: kind === "count" ? "Mine count" : undefined,
  };
}

/** The nearest pattern, or the longest that it is a part of. */
function explainByName(position: Position, near: number, only?: readonly number[]): Found | null {
  const cells = nearestFirst(position, near).filter((cell) => only?.includes(cell) ?? true);
  const ringOf = ({ safe }: Pattern) => cells.find((cell) => safe.includes(cell));
  const patterns = findPatterns(position).filter((pattern) => ringOf(pattern) !== undefined);
  const nearestCell = cells.find((cell) => patterns.some(({ safe }) => safe.includes(cell)));
  const nearest = patterns.find((pattern) => ringOf(pattern) === nearestCell);
  if (!nearest) return null;
  const holdsIt = ({ numbers }: Pattern) => nearest.numbers.every((one) => numbers.includes(one));
  const isLonger = ({ numbers }: Pattern) => numbers.length > nearest.numbers.length;
  const pattern = patterns.find((other) => isLonger(other) && holdsIt(other)) ?? nearest;
  const { name, numbers, filled, mines, reducedBy } = pattern;
  const ringed = ringOf(pattern) ?? pattern.safe[0];
  const lit = filled === undefined ? numbers : [...numbers, filled];
  return {
    marks: { safe: [ringed], ringed, numbers: lit, mines, otherMines: reducedBy },
    sentence: explainPattern(position, pattern),
    pattern: name,
  };
}

const NO_PROOF = { marks: {}, sentence: "No cell could be proved safe in this position." };

/** A hint: one safe cell near `near`, and its proof. */
export function explainSafeCell(position: Position, field: Field, near: number): Explanation {
  const found = explainProof(position, near);
  if (!found) return NO_PROOF;
  if (!field.flagged[found.marks.ringed]) return found;
  return { ...found, sentence: `${found.sentence} Take its flag off, then dig it.` };
}

/** Marks for all that is certain, and the words for their ticks. */
function certaintiesOf(position: Position, shown: Field): { marks: Marks; ticks: string } {
  const certain = certainCells(position);
  if (!certain) return { marks: {}, ticks: "" };
  // A safe cell that was flagged is crossed out instead.
  const { length } = certain.safe.filter((cell) => !shown.flagged[cell]);
  const ticked = length === 1 ? "The ticked cell was" : `The ${length} ticked cells were`;
  return {
    marks: { safe: certain.safe, otherMines: certain.mines },
    ticks: length > 0 ? `${ticked} certainly safe. ` : "",
  };
}

/** All that was certain in an earlier position, with a proof near `near`. `shown` has its flags. */
export function explainPosition(position: Position, shown: Field, near: number): Explanation {
  const found = explainProof(position, near);
  if (!found) return NO_PROOF;
  const { marks, ticks } = certaintiesOf(position, shown);
  const flag = shown.flagged[found.marks.ringed] ? " The flag on it was wrong." : "";
  return { ...found, marks: { ...found.marks, ...marks }, sentence: ticks + found.sentence + flag };
}

/** What was certain when a guess was made. `shown` is the board of that moment, with its flags. */
export function explainGuess({ before, cell }: Guess, shown: Field): Explanation {
  const lostByChord = shown.state === "lost" && shown.open[cell];
  if (!lostByChord) return explainPosition(before, shown, cell);
  const found = explainWrongFlag(before, shown, cell);
  const { marks, ticks } = certaintiesOf(before, shown);
  const sentence = `${found.sentence} ${ticks}`.trim();
  return { ...found, marks: { ...found.marks, ...marks }, sentence };
}

/** A chord digs a mine only if one of the flags round its number is on a safe cell. */
function explainWrongFlag(before: Position, shown: Field, number: number): Explanation {
  const wrong = shown.neighbours[number].filter((cell) => shown.flagged[cell] && !shown.mine[cell]);
  const which =
    wrong.length === 1
      ? "The ringed flag was on a safe cell"
      : `${wrong.length} flags by that number were on safe cells, the ringed one among them`;
  const found = explainProof(before, number, wrong) ?? {
    marks: { ringed: wrong[0] },
    sentence: "Nothing had proved a mine there.",
  };
  return { ...found, sentence: `${which}, so the chord dug a mine. ${found.sentence}` };
}
