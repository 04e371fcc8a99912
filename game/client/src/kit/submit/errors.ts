import type { ErrorCode, ScoreRecord } from "../public.d.ts";

export class KitError extends Error {
  override readonly name = "KitError";

  /** `record` is the score that was not posted, or may not have been, for another try. */
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly record?: ScoreRecord,
  ) {
    super(message);
  }
}
