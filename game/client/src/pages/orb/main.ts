import { GameScreen } from "../game/screen.ts";

new GameScreen("orb").open();
