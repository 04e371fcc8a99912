/** Replay version 1: pairs of LEB128 integers, the gap in milliseconds and cell × 4 + action. */

import { BadReplay } from "./errors.ts";
import type { Action, Move } from "./rules.ts";

const ACTIONS: readonly Action[] = ["dig", "flag", "chord", "look"];
const MAX_PAIRS = 20_000;
const MAX_BYTES = 65_536;
const MAX_INTEGER_BYTES = 5;

/** Thins the looks as far as the limits demand. Null if the moves alone are too long. */
export function encodeReplay(moves: readonly Move[]): Uint8Array | null {
  const looks = moves.filter((move) => move.action === "look").length;
  for (let stride = 1; ; stride *= 2) {
    let seen = 0;
    const kept = moves.filter((move) => move.action !== "look" || ++seen % stride === 0);
    const bytes = kept.length <= MAX_PAIRS ? pack(kept) : null;
    if (bytes && bytes.length <= MAX_BYTES) return Uint8Array.from(bytes);
    if (stride > looks) return null;
  }
}

function pack(moves: readonly Move[]): number[] | null {
  const bytes: number[] = [];
  let previous = 0;
  for (const { ms, action, cell } of moves) {
    for (let integer of [ms - previous, cell * 4 + ACTIONS.indexOf(action)]) {
      if (!Number.isInteger(integer) || integer < 0) throw new RangeError("moves are out of order");
      if (integer >= 128 ** MAX_INTEGER_BYTES) return null;
      for (; integer >= 128; integer = Math.floor(integer / 128)) bytes.push(128 + (integer % 128));
      bytes.push(integer);
    }
    previous = ms;
  }
  return bytes;
}

/** Throws `BadReplay`. It does not check that the cells are on any board. */
export function decodeReplay(bytes: Uint8Array): Move[] {
  if (bytes.length > MAX_BYTES) throw new BadReplay(`it is over ${MAX_BYTES} bytes`);
  let at = 0;
  const readInteger = () => {
    let integer = 0;
    for (let length = 0; length < MAX_INTEGER_BYTES; length++) {
      if (at === bytes.length) throw new BadReplay("it ends in the middle of a move");
      const byte = bytes[at++];
      integer += (byte % 128) * 128 ** length;
      if (byte < 128) return integer;
    }
    throw new BadReplay(`an integer is over ${MAX_INTEGER_BYTES} bytes`);
  };

  const moves: Move[] = [];
  for (let ms = 0; at < bytes.length;) {
    if (moves.length === MAX_PAIRS) throw new BadReplay(`it has over ${MAX_PAIRS} moves`);
    ms += readInteger();
    const code = readInteger();
    moves.push({ ms, action: ACTIONS[code % 4], cell: Math.floor(code / 4) });
  }
  return moves;
}
