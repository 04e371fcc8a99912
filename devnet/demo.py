"""`make demo`: orbview on a private network, with demo players who have cleared real boards."""

import argparse
import asyncio
import os
import random
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from datetime import date, datetime, timedelta
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurvePrivateKey

from devnet.errors import DevnetError
from devnet.example import ExampleGame, darts_score
from devnet.playing import play, play_daily
from devnet.ports import is_free
from devnet.protocol import Json
from devnet.reference import ReferenceNetwork, ReferencePds
from game.catalog import GAMES, Game
from indexer import clock
from indexer.links import invite_link
from indexer.scores.syntax import format_datetime
from indexer.settings import Settings
from indexer.store.db.database import Database
from indexer.store.db.migrate import migrate
from indexer.store.index import Index
from indexer.store.moderation.moderators import invite
from indexer.witness.key_file import KeyFile

PLAYERS = 12
VISITOR, PASSWORD = "demo-visitor", "demo"
MODERATOR = "demo-moderator"
SECONDS_BETWEEN_SCORES = 20
DARTS = (140, 100, 100, 85, 60, 60, 60, 26)  # with ties, so that places are shared

WELCOME = """
  The demo is at http://127.0.0.1:{port}
  Its PDS is at {pds}, and its PLC directory at {plc}
  The example game, which uses the kit from another origin, is at {example}
  Your own game's manifest goes in {manifests}

  To post a time, sign in as {handle} with the password: {password}
  A program plays for the demo players, and posts a new score every {seconds} seconds.

  To moderate, open this link, which works once: {invite}
  For another: ORBVIEW_DATA_DIR={data_dir} ORBVIEW_PORT={port} {orbview} mod invite NAME

  Everything stays on this machine, and is gone after Ctrl-C.
"""


class DemoPlayer:
    def __init__(
        self, network: ReferenceNetwork, number: int, witness_key: EllipticCurvePrivateKey
    ) -> None:
        self.account = network.create_player(f"demo-player-{number}")
        self.account.set_display_name(f"Demo player {number}")
        self._witness_key = witness_key
        self._random = random.Random(number)
        self._pace = self._random.uniform(0.5, 2.0)  # 3BV a second, today

    def score(self, game: Game, days_ago: float = 0.0) -> Json:
        """Witnessed, replayed or only checked. Players get faster as the days pass."""
        chance = self._random
        played = play(game.id, f"demo-{chance.getrandbits(40):x}", chance.randrange(game.cells))
        ms = played.at_speed(self._pace * chance.uniform(0.8, 1.2) / (1 + days_ago / 40))
        created = format_datetime(clock.now() - round(days_ago * clock.DAY))
        kind = chance.random()
        if kind < 0.9:
            played = played.lifelike()  # or every long game would wait in the review queue
        if kind < 0.7:
            return played.witnessed(self.account.did, self._witness_key, ms, createdAt=created)
        return played.record(ms, replay=kind < 0.9, createdAt=created)

    def daily(self, day: date) -> Json:
        chance = self._random
        lucky, hits = chance.choice([(0, 0), (0, 0), (1, 0), (0, 1), (1, 1)])
        daily = play_daily(day.isoformat(), lucky=lucky, hits=hits)
        return daily.record(daily.played.at_speed(self._pace * chance.uniform(0.3, 0.6)))

    def publish_history(self) -> None:
        self.account.put_many(self.daily(_today() - timedelta(days)) for days in (1, 0))
        self.account.put_many(
            self.score(game, self._random.uniform(0, oldest))
            for game in GAMES.values()
            for oldest in _days_played(game)
        )


def _today() -> date:
    """In this machine's time zone, as the browser that visits the demo has it."""
    return datetime.now().astimezone().date()


def _days_played(game: Game) -> tuple[int, ...]:
    """How many days ago, at most, each of a player's scores was made. Each slows the start."""
    return (2, 10, 30) if game.surface in ("sphere", "grid") and not game.hard else (10,)


def main() -> int | str:
    parser = argparse.ArgumentParser(prog="make demo ARGS=", description=__doc__)
    parser.add_argument("--port", type=int, default=os.environ.get("ORBVIEW_PORT", "8080"))
    parser.add_argument("--players", type=int, default=PLAYERS)
    args = parser.parse_args()
    if args.players < 1:
        parser.error("--players must be 1 or more")
    if not 1 <= args.port <= 65_535:
        parser.error("--port must be from 1 to 65535")
    if not is_free(args.port):
        return f"The demo cannot listen on port {args.port}; choose another with --port."
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return run_demo(args.port, args.players)
    except KeyboardInterrupt:
        return 0
    except DevnetError as error:
        return f"The demo stopped: {error}"


def run_demo(port: int, player_count: int) -> int:
    print("Starting the reference PDS and playing the demo games...", flush=True)
    with (
        tempfile.TemporaryDirectory(prefix="orbview-demo-") as data_dir,
        ReferencePds() as pds,
        ReferenceNetwork(pds) as network,
        ExampleGame(f"http://127.0.0.1:{port}") as example,
    ):
        key = KeyFile(Path(data_dir)).ensure().secret
        players = [DemoPlayer(network, number + 1, key) for number in range(player_count)]
        visitor = network.create_player(VISITOR, PASSWORD)
        visitor.set_display_name("Demo visitor")
        for player in players:
            player.publish_history()
        for player, value in zip(players, DARTS, strict=False):
            player.account.put(darts_score(value, format_datetime(clock.now())))
        for player in players[::3]:
            visitor.follow(player.account)
        network.catch_up()
        network.jetstream.forget()  # the history is for the backfill to find
        settings = {**network.env, "ORBVIEW_DATA_DIR": data_dir, "ORBVIEW_PORT": str(port)}
        example.write_manifest(manifests := Path(data_dir, "manifests"))
        settings["ORBVIEW_MANIFEST_DIR"] = str(manifests)
        welcome = {
            "example": example.url,
            "manifests": manifests,
            "port": port,
            "pds": pds.url,
            "plc": pds.plc_url,
            "handle": visitor.handle,
            "invite": asyncio.run(invite_moderator(Settings.from_env(settings))),
            "data_dir": data_dir,
            "orbview": Path(sys.executable).with_name("orbview"),
        }
        print(
            WELCOME.format(**welcome, password=PASSWORD, seconds=SECONDS_BETWEEN_SCORES), flush=True
        )
        return serve(settings, players)


async def invite_moderator(settings: Settings) -> str:
    """Makes the demo's database, and in it the invite that this link spends."""
    db = Database(settings.database_url)
    try:
        await migrate(db, settings)
        async with Index(db).change() as change:
            grant = await invite(change, MODERATOR)
    finally:
        await db.close()
    return invite_link(settings.public_url, grant.secret)


def serve(settings: dict[str, str], players: list[DemoPlayer]) -> int:
    # The user's own settings might name a real database.
    outside = {name: text for name, text in os.environ.items() if not name.startswith("ORBVIEW_")}
    games = [game for game in GAMES.values() if not game.hard]
    played_daily = dict.fromkeys(players, _today())
    with subprocess.Popen([sys.executable, "-m", "indexer", "run"], env=outside | settings) as run:
        try:
            while True:
                with suppress(subprocess.TimeoutExpired):
                    return run.wait(SECONDS_BETWEEN_SCORES)
                player = random.choice(players)
                player.account.sign_in_again()
                player.account.put(player.score(random.choice(games)))
                if played_daily[player] != (today := _today()):
                    played_daily[player] = today
                    player.account.put(player.daily(today))
        finally:
            run.terminate()
            run.wait()


if __name__ == "__main__":
    sys.exit(main())
