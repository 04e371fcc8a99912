import type { Progress } from "../engine/board.ts";
import type { Game } from "../engine/catalog.ts";
import type { Mesh, Surface } from "../engine/surface.ts";
import { dealRun, startRun } from "../network/runs.ts";
import type { Forge } from "./forge.ts";
import { freshSeed, type Permalink } from "./permalink.ts";
import type { Deal } from "./session.ts";

/** A surface that awaits its first dig. A witnessed run withholds its seed until then. */
export type Setup = WitnessedSetup | LocalSetup;

interface WitnessedSetup {
  kind: "witnessed";
  game: Game;
  surface: Surface;
  run: string;
}

export interface LocalSetup {
  kind: "local" | "practice";
  game: Game;
  surface: Surface;
  seed: string;
  mesh: Mesh;
  first?: number;
  race?: string;
}

/** Nobody waits for this: a local board stands in, and the first dig settles which is played. */
const START_MS = 8000;
/** How long the server may take over a deal before the game goes on without it. */
const DEAL_MS = 2000;
const HARD_DEAL_MS = 4000;
/** The server keeps a run for 24 hours; a spare is dropped well before that. */
const SPARE_LIFE_MS = 12 * 3600_000;

/** Gets boards from the server where it can, and from the forge where it cannot. */
export class Dealer {
  private spare: { game: Game; at: number; setup: Promise<Setup | null> } | null = null;

  constructor(private readonly forge: Forge) {}

  /** A board made here. Rejects with `NotLoaded`, as `practice` does. */
  async local(game: Game): Promise<LocalSetup> {
    return { ...(await this.practice({ game, seed: freshSeed() })), kind: "local" };
  }

  /** `known` is the link's surface, if it has been made already. */
  async practice(link: Permalink, known?: Surface): Promise<LocalSetup> {
    const { game, seed, first, race, mesh = game.defaultMesh } = link;
    const surface = known ?? (await this.forge.surface({ game, seed, mesh }));
    return { kind: "practice", game, seed, mesh, first, race, surface };
  }

  /** A witnessed run; null if the server is down, slow or limiting us. */
  async reserve(game: Game): Promise<Setup | null> {
    const { spare } = this;
    this.spare = null;
    const usable = spare?.game === game && Date.now() - spare.at < SPARE_LIFE_MS;
    return (usable ? await spare.setup : null) ?? this.start(game);
  }

  /** Fetches the next run while this one is played, so that a new game starts at once. */
  keepSpare(game: Game): void {
    this.spare = { game, at: Date.now(), setup: this.start(game) };
  }

  /** Rejects if the server fails to deal, or the solver reaches its step limit. */
  async deal(setup: Setup, first: number, onProgress: (progress: Progress) => void): Promise<Deal> {
    const { game } = setup;
    if (setup.kind === "witnessed") {
      const dealt = await dealRun(setup.run, first, game.hard ? HARD_DEAL_MS : DEAL_MS);
      const { seed, mines, hardTotal, discarded = 0 } = dealt;
      const origin = { run: setup.run, practice: false };
      return { game, seed, mesh: game.defaultMesh, first, mines, hardTotal, discarded, ...origin };
    }
    const { seed, mesh, surface, race } = setup;
    const order = { game, surface, seed, first };
    const { mines, hardTotal, discarded } = await this.forge.board(order, onProgress);
    const origin = { run: null, practice: setup.kind === "practice", race };
    return { game, seed, mesh, first, mines, hardTotal, discarded, ...origin };
  }

  private async start(game: Game): Promise<Setup | null> {
    try {
      const { run, sites } = await startRun(game, START_MS);
      return { kind: "witnessed", game, run, surface: await this.forge.surface({ game, sites }) };
    } catch {
      return null; // whatever the cause, the player gets a local board and is told so
    }
  }
}
