import { GameScreen } from "../game/screen.ts";

new GameScreen("quarry").open();
