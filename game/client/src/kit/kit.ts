/** `/kit.js`: what another game's page imports. Its exports are public surface. */

import type * as Public from "./public.d.ts";
import { Asker } from "./submit/asking.ts";

const asker = new Asker(new URL("/", import.meta.url));

export const submit: typeof Public.submit = (score) => asker.submit(score);
export const identify: typeof Public.identify = (options) => asker.identify(options);
export const resume: typeof Public.resume = () => asker.resume();
