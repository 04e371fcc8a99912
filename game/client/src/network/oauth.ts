/** Everything that needs Bluesky's OAuth client. It is large, so `account.ts` loads it on demand. */

export { readRecord, writeFirstRecord, writeRecord } from "./pds/repo.ts";
export { authorizeUrl, dropTokens, finishSignIn } from "./pds/sessions.ts";
