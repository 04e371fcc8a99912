/** A player's bests, ranks, progress and posted scores. On their own page they can delete one. */

import { openPage, setTitle } from "../../shell/page.ts";
import { DAILY_SITE } from "../../engine/daily/calendar.ts";
import { currentAccount, onAccountChange } from "../../network/account.ts";
import { parseActor } from "../../network/actor.ts";
import { ApiError, describeFailure, type PlayerPage } from "../../network/api.ts";
import { PAGE_ROWS, rowsIn } from "../../network/paging.ts";
import { onScoreChange, type ScoreChange } from "../../network/score-changes.ts";
import { playerUrl } from "../../panels/links.ts";
import { pageNotice, retryButton } from "../../panels/notice.ts";
import { avatar, displayName, verifiedName } from "../../panels/people.ts";
import { ScrollKeeper } from "../../panels/scroll.ts";
import { mountPosting } from "../../panels/posting/posting.ts";
import { handleField } from "../../panels/posting/sign-in.ts";
import { addressQuery, amendAddress } from "../../shell/address.ts";
import { el, fill, setText } from "../../shell/dom.ts";
import { bestsBySite } from "./bests.ts";
import { DailyCard } from "./daily-card.ts";
import { PostedScores } from "./posted.ts";
import "./player.css";
import { ProgressChart } from "./progress.ts";
import { awaitIndex, readPlayer } from "./reading.ts";

/** What to say of a change to the player's repo while the index lags, and once it has caught up. */
const NEWS = {
  posted: ["Posted to your account. Waiting for this server to check it…", "Posted."],
  deleted: ["Deleted from your account. The ranks here will follow shortly.", "Deleted."],
};
const NEWS_MS = 8000;

const news = el("p", { class: "card player-news", role: "status" });
const content = el("div", { class: "player" });
const account = el("div", { class: "card" });
const ownGames = el(
  "p",
  { class: "card muted" },
  el("a", { href: "/history/" }, "Your history"),
  " has every game that you finish in this browser, with its review, and your win rate and pace.",
);
const head = el("header", { class: "player-head" });
const bests = el("div", { class: "all-bests", role: "group", "aria-label": "Bests" });
const daily = new DailyCard();
const progress = new ProgressChart();
const posted = new PostedScores(showMore);
const scrollKeeper = new ScrollKeeper(posted.list);

const named = addressQuery().get("actor")?.trim();
const chosenActor = () => (named ? parseActor(named) : currentAccount()?.did);
let actor = chosenActor();
let shown: PlayerPage | undefined;
/** Counts the reads, so that a slow one cannot replace a later one. */
let reads = 0;
const deleted = new Set<string>();
const awaited = new Map<string, AbortController>();

async function open(): Promise<void> {
  shown = undefined;
  if (actor) fill(content, el("p", { class: "notice" }, "Loading…"));
  else if (named) {
    const why = "A player is found by their handle, which looks like name.bsky.social.";
    fill(content, pageNotice("That is not a handle", why, lookUp()));
  } else {
    fill(content, pageNotice("Find a player", "See anyone's bests, ranks and progress.", lookUp()));
  }
  await refresh();
}

/** Returns whether the server answered. If it did not, a player who is on show stays. */
async function refresh(): Promise<boolean> {
  const read = ++reads;
  const own = currentAccount();
  ownGames.hidden = Boolean(named) && ![own?.did, own?.handle].includes(actor ?? "");
  if (!actor) return true;
  try {
    const player = await readPlayer(actor, rowsIn(addressQuery()) ?? PAGE_ROWS);
    if (read === reads) show(player);
  } catch (error) {
    const isUnknown = error instanceof ApiError && !error.passing;
    if (read === reads && (isUnknown || !shown)) {
      shown = undefined;
      fill(content, isUnknown ? unknown(actor) : failure(error));
    }
    return isUnknown;
  }
  return true;
}

async function showMore(): Promise<void> {
  const start = shown;
  if (!start) return;
  const rows = PAGE_ROWS * (Math.ceil(start.history.length / PAGE_ROWS) + 1);
  amendAddress({ rows });
  const longer = await readPlayer(start.did, rows, start);
  if (shown === start) showPosted(longer);
  else await refresh();
}

function unknown(actor: string): HTMLElement {
  const isOwn = actor === currentAccount()?.did;
  const play = el("a", { class: "button primary", href: "/" }, "Play Orb");
  const why = isOwn
    ? "A time that you post will show here."
    : `This server has none from ${actor}.`;
  return pageNotice("No scores here", why, isOwn ? play : lookUp());
}

const failure = (error: unknown) =>
  pageNotice("The player cannot be shown", describeFailure(error), retryButton(open));

function show(player: PlayerPage): void {
  const name = displayName(player);
  const verified = verifiedName(player);
  setTitle(name ? `${name} (${verified})` : verified);
  fill(
    head,
    avatar(player),
    el(
      "div",
      {},
      el("h1", { class: "clip" }, el("bdi", {}, name ?? verified)),
      name && el("p", { class: "muted clip" }, verified),
    ),
  );
  const playsDaily = player.history.some(({ site }) => site === DAILY_SITE);
  if (playsDaily) void daily.show(player.did);
  fill(bests, ...bestsBySite(player.bests, playsDaily ? daily.element : undefined));
  progress.show(player);
  showPosted(player);
  if (!content.contains(head)) fill(content, head, bests, progress.element, posted.element);
  scrollKeeper.restore();
}

function showPosted(player: PlayerPage): void {
  shown = player;
  posted.show({ ...player, history: player.history.filter(({ uri }) => !deleted.has(uri)) });
}

async function follow(event: ScoreChange): Promise<void> {
  const { change, did, uri } = event;
  const own = currentAccount();
  if (![did, did === own?.did && own.handle].includes(shown?.did ?? actor ?? "")) return;
  if (change === "deleted") deleted.add(uri);
  else deleted.delete(uri);
  if (shown) showPosted(shown);
  const waiting = new AbortController();
  awaited.get(uri)?.abort();
  awaited.set(uri, waiting);
  setText(news, NEWS[change][0]);
  await awaitIndex(event, refresh, waiting.signal);
  if (waiting.signal.aborted) return;
  awaited.delete(uri);
  if (awaited.size > 0) return;
  setText(news, NEWS[change][1]);
  setTimeout(() => awaited.size === 0 && setText(news, ""), NEWS_MS);
}

function lookUp(): HTMLElement {
  const field = handleField("name.bsky.social");
  field.ariaLabel = "Player's handle";
  field.value = named ?? "";
  const onsubmit = (event: Event) => {
    event.preventDefault();
    location.assign(playerUrl(parseActor(field.value) ?? field.value));
  };
  return el(
    "form",
    { class: "sign-in", onsubmit },
    field,
    el("button", { class: "button" }, "Find"),
  );
}

openPage().append(el("div", { class: "column" }, news, content, ownGames, account));
onScoreChange((event) => void follow(event));
onAccountChange(() => {
  const before = actor;
  actor = chosenActor();
  if (shown && actor === before) showPosted(shown);
  void (actor === before ? refresh() : open());
});
mountPosting({ account, result: el("div") });
void open();
