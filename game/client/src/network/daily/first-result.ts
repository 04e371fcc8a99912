/** An account holds one result for a day, and it is the first that was posted. */

import { DAILY_SITE } from "../../engine/daily/calendar.ts";
import { pause } from "../../shell/time.ts";
import { putFirstScore } from "../account.ts";
import { getLeaderboard } from "../api.ts";
import { allParked, isWaiting, KEPT_PER_GAME, type Parked, parkedSlot } from "../parked.ts";
import { recordKeyOf, type ScoreRecord, scoreUri } from "../record.ts";

/** A post does not wait longer than this for an index that may be away. */
const ASK_INDEX_MS = 3000;

export const isDaily = ({ record }: Parked) => record.site === DAILY_SITE;

/** Follows from the date alone, so that every tab and device chooses the same. It may never change. */
export const dailyKey = (date: string) => recordKeyOf({ seed: date, wonAt: Date.parse(date) });

/** The account that this browser's result for a date went to, while the outbox remembers it. */
export function posterOf(date: string): string | undefined {
  const parked = parkedSlot(dailyKey(date)).read();
  return parked?.deleted ? undefined : parked?.uri?.split("/")[2];
}

/** Puts a result in the outbox, unless it is there or has been posted. Returns its key. */
export function parkDaily(record: ScoreRecord): string {
  const rkey = dailyKey(record.game);
  const settled = allParked().filter((other) => isDaily(other) && !isWaiting(other));
  for (const other of settled.slice(KEPT_PER_GAME - 1)) parkedSlot(other.rkey).write(undefined);
  const same = parkedSlot(rkey).read();
  if (!same || same.discarded || same.deleted) parkedSlot(rkey).write({ rkey, record, run: null });
  return rkey;
}

/** Whether a record in the repo is this very result, and not another device's. */
export const isSameResult = (held: Partial<ScoreRecord>, { value, createdAt }: ScoreRecord) =>
  held.value === value && held.createdAt === createdAt;

/** Resolves to false, having written nothing, if the account has an earlier result for the day. */
export async function putDaily(did: string, { rkey, record }: Parked): Promise<boolean> {
  // Another program may have posted under a key of its own, which only the index would know.
  // Such a result counts even if it is only claimed.
  const query = {
    site: DAILY_SITE,
    game: record.game,
    actor: did,
    trust: "claimed",
    limit: 1,
  } as const;
  const known = await Promise.race([getLeaderboard(query).catch(() => null), pause(ASK_INDEX_MS)]);
  if (known?.you && known.you.uri !== scoreUri(did, rkey)) return false;
  return isSameResult(await putFirstScore(did, rkey, record), record);
}
