"""What each kind of card costs a server, and the memory that the first one takes."""

import asyncio
import html
import re
import tempfile
import time
from statistics import median

from bench.report import Row
from bench.rig import cpu_seconds, sum_over_family
from devnet.playing import play
from devnet.processes.orbview import Launcher, Process
from devnet.seeding import migrate_new, open_database, player, put
from devnet.waiting import wait_until
from indexer.links import BoardChoice, board_link, player_link, replay_link
from indexer.scores.verdict import Trust, Verdict
from indexer.store.index import Index
from indexer.store.sync.profiles import ShownProfile, store_profiles

PLAYERS = "abcde"  # each kind is drawn once for each
GAMES = {
    "medium sphere": "pure-320-62",
    "huge sphere, hard": "hard-1000-250-350",
    "large torus": "torus-pure-600-132",
    "medium double torus": "genus2-pure-320-62",
    "Quarry Expert": "pure-30x16-99",
}


async def _fill(url: str) -> dict[str, list[str]]:
    """Gives the addresses of each kind of page."""
    index = Index(open_database(url))
    await migrate_new(index.db)
    pages: dict[str, list[str]] = {f"replay, {name}": [] for name in GAMES}
    for letter in PLAYERS:
        did = player(letter)
        for name, game in GAMES.items():
            played = play(game, f"card-{letter}")
            verdict = Verdict(Trust.REPLAYED, mesh=played.board.mesh, bbbv=played.board.bbbv)
            uri = await put(index, did, played.record(), verdict)
            pages[f"replay, {name}"].append(replay_link("", uri))
        profile = ShownProfile(f"{letter}.example.com", f"Player {letter}", None, False)
        async with index.change() as change:
            await store_profiles(change, [did], change.now, {did: profile})
    await index.db.close()
    sites = {game: "quarry" if "x" in game else "orb" for game in GAMES.values()}
    return pages | {
        "race": [f"/?seed=a&first=0&ghost={n}0000.{'0' * 22}" for n in range(1, 6)],
        "player": [player_link("", player(letter)) for letter in PLAYERS],
        "leaderboard": [board_link("", BoardChoice(site, game)) for game, site in sites.items()],
    }


def _timed(server: Process, address: str) -> tuple[float, bytes]:
    began = time.perf_counter()
    body = server.http.get(address).raise_for_status().content
    return 1000 * (time.perf_counter() - began), body


def _measure_kind(server: Process, kind: str, addresses: list[str]) -> Row:
    figures = []
    for address in addresses:
        page_ms, page = _timed(server, address)
        (image,) = re.findall(r'og:image" content="[^"]*?(/card\.png\?[^"]+)', page.decode())
        before = cpu_seconds(server.pid)
        drawn_ms, png = _timed(server, html.unescape(image))
        cpu_ms = 1000 * (cpu_seconds(server.pid) - before)
        figures.append(
            (page_ms, drawn_ms, cpu_ms, _timed(server, html.unescape(image))[0], len(png))
        )
    page_ms, drawn_ms, cpu_ms, kept_ms, _ = map(median, zip(*figures, strict=True))
    largest = max(size for *_, size in figures)
    times = f"{drawn_ms:.0f} ms ({cpu_ms:.0f} of CPU); kept {kept_ms:.1f}; page {page_ms:.1f}"
    return Row(
        f"A card: {kind}", times, "", f"{largest / 1000:.0f} KB", "under 1 MB", largest < 1e6
    )


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder, Launcher(folder) as orbview:
        url = f"sqlite:///{folder}/cards.db"
        pages = asyncio.run(_fill(url))
        env = {"ORBVIEW_DATABASE_URL": url, "ORBVIEW_RATE_LIMIT": "0"}
        server = orbview.start("serve", "--offline", env=env)
        run = {"site": "orb", "game": "pure-160-28"}
        wait_until(lambda: server.http.post("/api/runs", json=run).is_success, within=600, every=1)

        def megabytes() -> float:
            return sum_over_family(server.pid, lambda one: one.memory_info().rss) / 1e6

        idle = megabytes()
        first_ms, _ = _timed(server, "/card.png")
        after_first = megabytes()
        rows = [_measure_kind(server, kind, addresses) for kind, addresses in pages.items()]
        after_all = megabytes()
    work = f"Memory of `serve` when idle, after a card, and after {1 + 5 * len(pages)}"
    sizes = f"{idle:.0f}, {after_first:.0f}, {after_all:.0f} MB"
    return [
        Row("The first card, which loads Pillow", f"{first_ms:.0f} ms", "", "", "", None),
        *rows,
        Row(work, sizes, "", f"+{after_all - idle:.0f} MB", "", None),
    ]
