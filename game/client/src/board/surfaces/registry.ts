/** How each surface of the catalogue is shown and played. */

import type { Game, SurfaceName } from "../../engine/catalog.ts";
import { builtIn, type OnDemand, onDemand } from "../../engine/on-demand.ts";
import type { Surface, SurfaceOf } from "../../engine/surface.ts";
import { sphere } from "./sphere.ts";
import type { Controls, SurfaceView } from "./surface-view.ts";

const VIEWS: { [Name in SurfaceName]: OnDemand<SurfaceView<SurfaceOf<Name>>> } = {
  sphere: builtIn(sphere),
  torus: onDemand(async () => (await import("./torus.ts")).torus),
  klein: onDemand(async () => (await import("./klein.ts")).klein),
  projective: onDemand(async () => (await import("./projective.ts")).projective),
  "double-torus": onDemand(async () => (await import("./double-torus.ts")).doubleTorus),
  grid: onDemand(async () => (await import("./grid.ts")).grid),
};

/** Fetches the code that shows a game's surface, if need be. Rejects with `NotLoaded`. */
export async function loadView({ surface }: Pick<Game, "surface">): Promise<void> {
  await VIEWS[surface].load();
}

export const isViewLoaded = ({ surface }: Game) => VIEWS[surface].ready !== undefined;

/** Follows `loadView`. */
export const viewOf = (surface: Surface): SurfaceView<Surface> => VIEWS[surface.kind].get();

/** The sphere's stand in while a view is on its way, when there is no board to act on. */
export const controlsOf = (game: Game): Controls => (VIEWS[game.surface].ready ?? sphere).controls;
