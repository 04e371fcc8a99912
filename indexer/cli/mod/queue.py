"""`orbview mod queue`."""

import argparse
import json
from collections.abc import Iterator

from indexer.checkers.installed import CHECKERS
from indexer.cli.mod.shared import Actions, add_action, count, say
from indexer.links import player_link, replay_link
from indexer.scores.syntax import format_datetime
from indexer.scores.verdict import Trust
from indexer.settings import Settings
from indexer.store.index import Index
from indexer.store.moderation.queue import count_waiting, read_cases
from indexer.store.moderation.review import Case, ScoreUnderReview, Why
from indexer.store.moderation.tops import mark_all_tops

SAME_BOARD_SHOWN = 10


def add_actions(actions: Actions) -> None:
    summary = "list flagged, signalled, reported and new top-three scores, top ranks first"
    queue = add_action(actions, "queue", summary, _show_queue, lists="score")
    queue.add_argument("--limit", type=count, default=50, help="how many (default: 50)")
    queue.add_argument("--why", choices=[why.value for why in Why], help="only those of one kind")


async def _show_queue(args: argparse.Namespace, settings: Settings, index: Index) -> int:
    why, origin = Why(args.why) if args.why else None, settings.public_url
    await mark_all_tops(index)
    async with index.db.read() as conn:
        cases, waiting = await read_cases(conn, args.limit, settings.sites, why)
        flagged = await count_waiting(conn, settings.sites, Why.FLAGGED)
    for case in cases:
        if args.json:
            say(json.dumps(_case_json(case, origin)))
        else:
            say(*_describe(case, origin), "")
    if not args.json:
        kind: str = "in a top three" if why is Why.TOP else why or Why.FLAGGED
        if not why and flagged < waiting:
            kind = "flagged, signalled, reported or new in a top three"
        say(f"Showing {len(cases):,} of {waiting:,} {kind}." if cases else f"Nothing is {kind}.")
    return 0


def _case_json(case: Case, origin: str) -> dict[str, object]:
    score = case.score
    top = {"rank": score.top_rank, "trust": Trust(score.top_floor or 0).label}
    return {
        "rank": case.rank,
        **_as_json(score, origin),
        "sameBoard": [_as_json(other, origin) for other in case.same_board],
        "why": score.why,
        "top": top if score.top_rank else None,
        "reports": [{"at": format_datetime(each.at), "text": each.text} for each in case.reports],
    }


def _as_json(score: ScoreUnderReview, origin: str) -> dict[str, object]:
    entry = score.entry
    return {
        "uri": entry.uri,
        "did": entry.did,
        "handle": score.handle,
        "site": score.site,
        "game": score.game,
        "value": entry.value,
        "bbbv": entry.bbbv,
        "detail": score.detail,
        "trust": Trust(entry.trust).label,
        "reason": entry.reason,
        "flags": (score.flags or "").split(),
        "signals": (score.signals or "").split(),
        "shown": entry.shown,
        "reviewed": score.approved_at is not None,
        "hasReplay": score.has_replay,
        "firstSeen": format_datetime(score.first_seen),
        "link": replay_link(origin, entry.uri),
        "playerLink": player_link(origin, entry.did),
    }


def _describe(case: Case, origin: str) -> Iterator[str]:
    score = case.score
    reports = len(case.reports)
    causes = {
        Why.FLAGGED: f"flagged {score.flags}",
        Why.SIGNALLED: f"signalled {score.signals}",
        Why.REPORTED: "reported" + (f" {reports} times" if reports > 1 else ""),
        Why.TOP: f"new in a top three: number {score.top_rank} of the "
        f"{Trust(score.top_floor or 0).label} scores",
    }
    first, *others = (causes[why] for why in score.why)
    yield f"{f'Rank {case.rank}' if case.rank else 'No rank'} in {score.site} {score.game}, {first}"
    yield from (f"  Also {cause}" for cause in others)
    yield f"  {_summarise(score)}"
    yield f"  {score.entry.uri}"
    yield f"  {replay_link(origin, score.entry.uri)}"
    yield f"  {player_link(origin, score.entry.did)}"
    if score.detail:
        yield f"  {score.detail}"
    yield from (f"  A visitor wrote: {report.text}" for report in case.reports if report.text)
    for other in case.same_board[:SAME_BOARD_SHOWN]:
        yield f"  Same board: {_summarise(other)}"
        yield f"              {other.entry.uri}"
    if (more := len(case.same_board) - SAME_BOARD_SHOWN) > 0:
        yield f"  Same board: {more:,} more, which --json lists"


def _summarise(score: ScoreUnderReview) -> str:
    entry = score.entry
    is_ours = CHECKERS.find(score.site, score.game) is not None
    value = f"{entry.value / 1000:.3f} s" if score.unit == "ms" else f"{entry.value} {score.unit}"
    facts = [score.handle or entry.did, value.strip()]
    if entry.bbbv is not None:
        facts.append(f"{entry.bbbv * 1000 / entry.value:.2f} 3BV/s")
    facts.append(Trust(entry.trust).plain_name + (f" ({entry.reason})" if entry.reason else ""))
    if not is_ours and entry.trust == Trust.WITNESSED:
        facts.append("on its site's word")
    if is_ours and not score.has_replay:
        facts.append("no replay")
    if score.approved_at is not None:
        facts.append("reviewed")
    if not entry.shown:
        facts.append("not shown")
    return ", ".join([*facts, f"first seen {format_datetime(score.first_seen)}"])
