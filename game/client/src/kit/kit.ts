/** `/kit.js`: what another game's page imports. Its exports are public surface. */

/** The instance that served this file. */
export const instance: string = new URL(import.meta.url).origin;
