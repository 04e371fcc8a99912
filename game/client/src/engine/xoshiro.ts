import { sha256 } from "@noble/hashes/sha2.js";

const rotate = (word: number, bits: number) => (word << bits) | (word >>> (32 - bits));

/** Quarry's random stream: xoshiro128**, seeded from the SHA-256 of its key. */
export class Xoshiro {
  private readonly state: Int32Array;

  constructor(...parts: (string | number)[]) {
    const digest = new DataView(sha256(new TextEncoder().encode(parts.join("::"))).buffer);
    this.state = Int32Array.from([0, 4, 8, 12], (offset) => digest.getInt32(offset, true));
  }

  /** An unsigned 32-bit word. */
  draw(): number {
    const s = this.state;
    const word = Math.imul(rotate(Math.imul(s[1], 5), 7), 9) >>> 0;
    const shifted = s[1] << 9;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = rotate(s[3], 11);
    return word;
  }

  /** Exactly uniform: words past the last whole multiple of `bound` are drawn again. */
  below(bound: number): number {
    const limit = 2 ** 32 - (2 ** 32 % bound);
    let word = this.draw();
    while (word >= limit) word = this.draw();
    return word % bound;
  }
}
