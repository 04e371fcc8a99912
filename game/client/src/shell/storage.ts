/**
 * One JSON value in localStorage, under `orbview.NAME.vVERSION`. Where storage is blocked or full
 * the value lasts as long as the page.
 */
export class Stored<T> {
  readonly key: string;
  private unsaved: { value: T | undefined } | undefined;

  /** `isValid` guards against a value that something else has damaged. */
  constructor(
    name: string,
    version: number,
    private readonly isValid: (value: unknown) => value is T,
  ) {
    this.key = `orbview.${name}.v${version}`;
  }

  read(): T | undefined {
    if (this.unsaved) return this.unsaved.value;
    try {
      const value: unknown = JSON.parse(localStorage.getItem(this.key) ?? "");
      return this.isValid(value) ? value : undefined;
    } catch {
      return undefined;
    }
  }

  /** Whether a later page will find a value here. */
  get lasts(): boolean {
    try {
      return localStorage.getItem(this.key) !== null;
    } catch {
      return false;
    }
  }

  /** Stores the value, or removes it if undefined. Returns whether that will outlast the page. */
  write(value: T | undefined): boolean {
    try {
      if (value === undefined) localStorage.removeItem(this.key);
      else setMakingRoom(this.key, JSON.stringify(value));
      this.unsaved = undefined;
      return true;
    } catch {
      this.unsaved = { value };
      return false;
    }
  }

  /** Calls back whenever another page may have written this value. */
  onChangeElsewhere(callback: () => void): void {
    addEventListener("storage", ({ key }) => {
      if (key === this.key) callback();
    });
    // A page that the back button restores has missed every event since it was left.
    addEventListener("pageshow", ({ persisted }) => {
      if (persisted) callback();
    });
  }
}

/** The keys of the history of games, or of one part of it: moves before summaries, oldest first. */
export const historyKeys = (part = "") =>
  Object.keys(localStorage)
    .filter((key) => key.startsWith(`orbview.history.${part}`))
    .sort();

/** When storage is full the history gives way, so that it never costs a game or a time. */
function setMakingRoom(key: string, text: string): void {
  for (let spare: string[] | undefined; ;) {
    try {
      localStorage.setItem(key, text);
      return;
    } catch (error) {
      const oldest = (spare ??= historyKeys()).shift();
      if (!oldest) throw error;
      // If even an empty value is refused, room is not the trouble: this throws, and drops nothing.
      localStorage.setItem(oldest, "");
      localStorage.removeItem(oldest);
    }
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
