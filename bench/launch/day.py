"""Live viewers, runs and scores together, on the Compose set with `fsync` and rate limits on."""

import asyncio
import math
import multiprocessing
import time
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from bench.launch import players, viewers
from bench.launch.site import Witness, add_players, address, start_site
from bench.report import Row
from bench.rig import cpu_seconds, open_rig
from devnet.processes.stores import Redis

VIEWERS = 1_000
SECONDS = 60
ARRIVAL_SECONDS = 10
LINGER_SECONDS = 5


def measure(crowd: int = VIEWERS, seconds: int = SECONDS) -> list[Row]:
    spawn = multiprocessing.get_context("spawn")
    with open_rig(fsync=True) as rig, Redis() as redis, ProcessPoolExecutor(1, spawn) as other:
        started = other.submit(address, 0)  # so that it imports while the site starts
        ranked = add_players(rig, Witness(rig), crowd)
        scores = math.ceil(seconds * players.SCORES_A_SECOND)
        newcomers = [rig.network.add_account(f"new{n}") for n in range(scores)]
        site = start_site(rig, redis.url)
        site.wait_until_ranked(ranked)
        started.result()

        # Every other viewer is signed in, and a fifth of those have no score.
        dids = [f"did:plc:{n:024}" if n % 5 == 0 else a.did for n, a in enumerate(ranked)]
        actors = [did if n % 2 else None for n, did in enumerate(dids)]
        arrive_by = time.monotonic() + ARRIVAL_SECONDS
        length = seconds + players.PLAY_SECONDS + LINGER_SECONDS
        watching = other.submit(
            viewers.watch, site.server.url, actors, arrive_by, arrive_by + length
        )
        time.sleep(ARRIVAL_SECONDS)
        pids = [*(role.pid for role in site.roles), rig.postgres.pid, redis.pid]
        before = list(map(cpu_seconds, pids))
        played = asyncio.run(players.play_runs(site.server.url, newcomers, seconds))
        seen = watching.result()
        used = [cpu_seconds(pid) - earlier for pid, earlier in zip(pids, before, strict=True)]

    names = ("serve", "ingest", "verify", "Postgres", "Redis", "viewers")
    shares = zip(names, [*used, seen.cpu_seconds], strict=True)
    runs, witnessed = played.outcomes.total(), played.outcomes.pop("witnessed", 0)
    refused = {status: n for status, n in seen.statuses.items() if status not in (200, 304)}
    return [
        _wait(
            f"{crowd:,} live viewers, half signed in, with 5 runs and 2 scores a second: "
            "from a live event until the viewer has that board, 95th percentile",
            seen.after_event,
            target=1,
        ),
        _wait(
            "From a score's posting until the viewer has it, verified",
            list(_until_shown(seen, crowd, played.posted)),
            target=1,
        ),
        _wait("One request for the board", seen.requests),
        _wait("One call of a run", played.calls),
        _count("Honest runs that lost their witness", runs - witnessed, runs, played.outcomes),
        _count("Viewers' requests refused", sum(refused.values()), seen.statuses.total(), refused),
        Row(
            "CPU seconds for each second of play",
            ", ".join(f"{name} {cpu / seconds:.2f}" for name, cpu in shares),
            "",
            "",
            "",
            None,
        ),
    ]


def _until_shown(seen: viewers.Seen, ranked: int, posted: Sequence[float]) -> Iterator[float]:
    """Each score is a new player's, so the nth is there when `players` has risen by n."""
    for counts in seen.counts:
        for players_after, moment in enumerate(posted, ranked + 1):
            first = bisect_left(counts, (players_after, 0))
            yield counts[first][1] - moment if first < len(counts) else math.inf


def _wait(work: str, seconds: Sequence[float], target: float | None = None) -> Row:
    # Not interpolated, since a wait that never ended is infinite.
    late = sorted(seconds)[len(seconds) * 95 // 100] if seconds else math.inf
    if target is None:
        return Row(work, f"{1000 * late:,.0f} ms", "", "", "", None)
    return Row(work, f"{1000 * late:,.0f} ms", "", "", f"under {target} s", late < target)


def _count(work: str, failed: int, of: int, causes: Mapping[Any, int]) -> Row:
    return Row(
        work, f"{failed:,} of {of:,}", "", str(dict(causes)) if failed else "", "none", not failed
    )
