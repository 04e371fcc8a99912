/** What the player can do about a problem. */
export type Remedy = "retry" | "sign-in" | "post-unwitnessed";

/** Why signing in, posting or deleting failed, as a plain sentence. */
export class Problem extends Error {
  constructor(
    message: string,
    readonly remedy: Remedy = "retry",
  ) {
    super(message);
  }
}
