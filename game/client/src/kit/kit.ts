/** `/kit.js`: what another game's page imports. Its exports are public surface. */

import { defineBoard } from "./board/element.ts";
import type * as Public from "./public.d.ts";
import { Asker } from "./submit/asking.ts";

const instance = new URL("/", import.meta.url);
const asker = new Asker(instance);
defineBoard(instance);

export const submit: typeof Public.submit = (score) => asker.submit(score);
export const identify: typeof Public.identify = (options) => asker.identify(options);
export const resume: typeof Public.resume = () => asker.resume();
