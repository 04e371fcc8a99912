/** The search reached its step limit. Nothing is known about the position either way. */
export class Undecided extends Error {
  constructor() {
    super("the position is too tangled to decide");
  }
}

/** Bytes that are not a version 1 replay of this board. */
export class BadReplay extends Error {}
