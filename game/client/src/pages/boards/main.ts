/** Every leaderboard on the network: ours, with the history of each record, and other sites'. */

import { openPage, setTitle } from "../../shell/page.ts";
import { findGame } from "../../engine/catalog.ts";
import { DAILY_SITE, isDailyDate } from "../../engine/daily/calendar.ts";
import {
  describeFailure,
  type LeaderboardKey,
  type LeaderboardPage,
  type Looks,
} from "../../network/api.ts";
import { watchLeaderboard } from "../../network/live.ts";
import { leaderboardName, scaleName } from "../../panels/figures.ts";
import { term } from "../../panels/glossary.ts";
import { filtersOf, readView } from "../../panels/leaderboard/view.ts";
import { Leaderboard } from "../../panels/leaderboard/leaderboard.ts";
import { leaderboardUrl } from "../../panels/links.ts";
import { pageNotice, retryButton } from "../../panels/notice.ts";
import { ScrollKeeper } from "../../panels/scroll.ts";
import { playLink } from "../../panels/play-link.ts";
import { mountPosting } from "../../panels/posting/posting.ts";
import { addressQuery, amendAddress } from "../../shell/address.ts";
import { el, fill } from "../../shell/dom.ts";
import "./boards.css";
import { Directory } from "./directory.ts";
import {
  type Asked,
  explainMiss,
  type Miss,
  ownLeaderboard,
  playedLeaderboard,
  readAsked,
} from "./lookup.ts";
import { RecordHistory } from "./record-history.ts";

const heading = el("h1", { class: "visually-hidden" }, "Leaderboards");
const card = el("div", { class: "card" });
const account = el("div", { class: "card" });
const elsewhere = el(
  "footer",
  {},
  el("a", { href: "/player/" }, "Players"),
  el("a", { href: "/status/" }, "Server status"),
);
const words = el(
  "p",
  { class: "words muted" },
  "What is…",
  ...(["Pure", "Hard mode", "3BV", "Cracked"] as const).map((word) => term(word)),
);
const play = el("p", { class: "play-there" });
const records = new RecordHistory();
const leaderboard = new Leaderboard({
  changed: () => records.refresh(),
  filtered: (key, view) => step(leaderboardUrl(key, view)),
  lengthened: ({ rows }) => amendAddress({ rows }),
  drawn: (page) => {
    scrollKeeper.restore();
    if (page) showLooks(page);
  },
});
leaderboard.element.querySelector("header")?.after(play);
const scrollKeeper = new ScrollKeeper(leaderboard.list);
const directory = new Directory((key) => {
  step(leaderboardUrl(key, filtersOf(readView(addressQuery()))));
  showLeaderboard(key);
});
/** Aborted when the page turns to something else, so that a late answer changes nothing. */
let visit = new AbortController();

function leave(): AbortSignal {
  visit.abort();
  visit = new AbortController();
  return visit.signal;
}

/** Makes a step for Back to undo, unless it would lead nowhere, as a double tap's does. */
function step(url: string): void {
  if (url !== location.pathname + location.search) history.pushState(null, "", url);
  scrollKeeper.read();
}

function showLeaderboard(key: LeaderboardKey & Partial<Looks>): void {
  leave();
  setTitle(leaderboardName(key));
  heading.hidden = false;
  if (!card.contains(leaderboard.element)) fill(card, leaderboard.element, words);
  fill(play);
  words.hidden = !findGame(key.site, key.game);
  leaderboard.show(key, readView(addressQuery()));
  directory.show(key.site, key);
  records.show(key);
}

function showLooks(page: LeaderboardPage): void {
  setTitle(leaderboardName(page));
  const link = playLink(page);
  if (!link?.isEqualNode(play.firstChild)) fill(play, link);
}

function showInstead(title: string | null, content: HTMLElement): void {
  if (title) setTitle(title);
  heading.hidden = true;
  leaderboard.close();
  records.show(null);
  fill(card, content);
}

function showMiss({ why, offers }: Miss): void {
  const filters = filtersOf(readView(addressQuery()));
  const links = offers.map((key, index) =>
    el(
      "a",
      { class: index ? "button" : "button primary", href: leaderboardUrl(key, filters) },
      el("bdi", { class: "clip two-lines" }, leaderboardName(key)),
      el("small", {}, el("bdi", {}, scaleName(key))),
    ),
  );
  const title = "There is no such board";
  const instead = el("div", { class: "offers" }, el("p", { class: "label" }, "Try"), ...links);
  showInstead(title, pageNotice(title, why, instead));
  directory.show(offers[0].site, null);
}

async function openAddress(): Promise<void> {
  const asked = readAsked(addressQuery());
  // A daily has no ranking to show here. Its results are on its own page.
  if (asked.site === DAILY_SITE && (!asked.game || isDailyDate(asked.game))) {
    location.replace(asked.game ? `/daily/?date=${asked.game}` : "/daily/");
    return;
  }
  const own = ownLeaderboard(asked);
  if (own) {
    showLeaderboard(own);
    return;
  }
  const signal = leave();
  showInstead(null, el("p", { class: "notice", role: "status" }, "Loading…"));
  try {
    const found = (await playedLeaderboard(asked)) ?? (await explainMiss(asked));
    if (signal.aborted) return;
    if (!("why" in found)) {
      showLeaderboard(found);
      return;
    }
    showMiss(found);
  } catch (error) {
    if (signal.aborted) return;
    const title = "The board cannot be shown";
    showInstead(title, pageNotice(title, describeFailure(error), retryButton(openAddress)));
    directory.show("orb", null);
  }
  awaitFirstScore(asked, signal);
}

/** A new game's leaderboard begins with its first score, which someone may be waiting to see. */
function awaitFirstScore(asked: Asked, signal: AbortSignal): void {
  let asking = Promise.resolve();
  let latest = 0;
  const ask = async (version: number) => {
    if (version !== latest || signal.aborted) return;
    const key = await playedLeaderboard(asked).catch(() => undefined);
    if (key && signal === visit.signal) showLeaderboard(key);
  };
  const stop = watchLeaderboard(asked.site, asked.game ?? "", {
    changed: (version) => {
      latest = version;
      asking = asking.then(() => ask(version));
    },
    connected: () => undefined,
  });
  signal.addEventListener("abort", stop);
}

openPage().append(
  el(
    "div",
    { class: "boards-page" },
    heading,
    directory.element,
    card,
    el("div", { class: "beside" }, records.element, account, elsewhere),
  ),
);
mountPosting({ account, result: el("div") });
void openAddress();
addEventListener("popstate", () => {
  scrollKeeper.read();
  void openAddress();
});
