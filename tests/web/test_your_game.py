"""Runs the examples of docs/your-game.md, as they stand, against the reference PDS."""

import asyncio
import json
import re
from collections import defaultdict
from pathlib import Path

import httpx

from devnet.example import FOLDER, INSTANCE_IN_FILE
from devnet.waiting import eventually
from tests.support.service import RunningService

GUIDE = (Path(__file__).parents[2] / "docs" / "your-game.md").read_text(encoding="utf-8")
BLOCKS = defaultdict(list)
for language, code in re.findall(r"```(\w*)\n(.*?)```", GUIDE, re.DOTALL):
    BLOCKS[language].append(code)


def test_the_guide_shows_the_example_and_its_manifest_as_they_are():
    game, manifest = (FOLDER / name for name in ("index.html", "darts.json"))
    assert BLOCKS["html"] == [game.read_text(encoding="utf-8")]
    assert BLOCKS["json"] == [manifest.read_text(encoding="utf-8")]
    assert re.findall(r"https?://[^/]+", BLOCKS["html"][0]) == [INSTANCE_IN_FILE]


async def run_node(code, **names):
    script = f"const {{{', '.join(names)}}} = {json.dumps(names)};\n{code}"
    node = await asyncio.create_subprocess_exec(
        "node", "--input-type=module", "--eval", script, stdout=asyncio.subprocess.PIPE
    )
    printed, _ = await node.communicate()
    assert node.returncode == 0
    return printed.decode()


async def test_one_write_and_one_fetch_print_the_board_shown(
    reference_network, sqlite_stack, shared_pool
):
    write, fetch, shown = BLOCKS["js"] + BLOCKS[""]
    pds, thrower = reference_network.pds_url, reference_network.create_player("thrower")
    login = {"identifier": thrower.did, "password": thrower.password}
    async with httpx.AsyncClient(trust_env=False, timeout=60) as http:
        session = await http.post(f"{pds}/xrpc/com.atproto.server.createSession", json=login)
    api = RunningService(sqlite_stack | reference_network.env, shared_pool)
    await api.start()
    try:
        await run_node(write, pds=pds, did=thrower.did, token=session.json()["accessJwt"])

        async def prints_the_board():
            printed = await run_node(fetch, orbview=api.url)
            assert printed == shown.replace("player.example.com", thrower.handle)
            return True

        await eventually(prints_the_board, every=0.5)
    finally:
        await api.stop()
