import { Stored } from "../../shell/storage.ts";

type Draft = [key: string, text: string];

const MOST_KEPT = 20;

const isDraft = (value: unknown): value is Draft =>
  Array.isArray(value) && value.length === 2 && value.every((part) => typeof part === "string");

/** What was typed and not yet sent. It outlasts a reload, and a sign-in in another tab. */
export class Drafts {
  private readonly stored: Stored<Draft[]>;

  constructor(name: string) {
    this.stored = new Stored(name, 1, (value) => Array.isArray(value) && value.every(isDraft));
  }

  read(key: string): string {
    return new Map(this.stored.read()).get(key) ?? "";
  }

  /** Empty text forgets the draft. */
  write(key: string, text: string): void {
    const drafts = (this.stored.read() ?? []).filter(([other]) => other !== key);
    if (text) drafts.push([key, text]);
    this.stored.write(drafts.length ? drafts.slice(-MOST_KEPT) : undefined);
  }

  forgetAll(): void {
    this.stored.write(undefined);
  }
}
