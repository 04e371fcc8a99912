/** All that Share needs on a game's page, which fetches it during the game. */

export { openShare } from "../../../panels/share/share.ts";
export { winMessage } from "./message.ts";
