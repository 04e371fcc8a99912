import { DailyScreen } from "./screen.ts";

new DailyScreen().open();
