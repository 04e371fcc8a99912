"""The API's description and manual, held against its routes and its real answers."""

import asyncio
import json
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from openapi_spec_validator import validate

from devnet.playing import play_run
from devnet.processes.orbview import ROOT
from devnet.seeding import orb_score, put
from devnet.waiting import eventually
from indexer import clock
from indexer.coordination import open_coordination
from indexer.scores.verdict import Flag, Trust, Verdict
from indexer.web.app import ENDPOINTS, build_app
from indexer.web.http.openapi import describe_api
from indexer.web.pages import METADATA_PATH, MODERATORS_PAGE, PAGES
from tests.manifests.sites import EXAMPLE, supply
from tests.web.asking import GAME, report_as_running, set_profile, status_of
from tests.web.moderating import Moderator, invite

MANUAL = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
PLAYER = "did:web:player.example.com"  # as in the document's examples


def operations(document):
    return {
        (method.upper(), path): operation
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
    }


def closed(schema):
    """The schema, refusing any property that it does not list."""
    if isinstance(schema, list):
        return [closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    extra = {"additionalProperties": False} if "properties" in schema else {}
    return {name: closed(part) for name, part in schema.items()} | extra


async def fill(api):
    verdict = Verdict(Trust.WITNESSED, flags=(Flag.FAST,), mesh="even", bbbv=88)
    uri = await put(api.index, PLAYER, orb_score(12_000), verdict, rkey="3m7xkq4fzpc2a")
    await put(api.index, PLAYER, orb_score(5, site="darts", game=None, unit=None))
    await put(api.index, "did:web:other.example.com", orb_score(20_000), Trust.CHECKED)
    await supply(api.index, EXAMPLE)
    await set_profile(api.index, PLAYER, "player.example.com", "Player", "https://cdn.test/a")

    async def dealer_is_ready():
        return await status_of(api, "/api/runs", "POST", json={"site": "orb", "game": GAME}) == 200

    await eventually(dealer_is_ready, within=240, every=0.5)
    return uri


async def test_the_document_is_valid_and_lists_exactly_the_routes_served(sqlite_api):
    document = await sqlite_api.get("/openapi.json")
    validate(document)
    async with open_coordination(sqlite_api.settings) as coordination:
        app = build_app(sqlite_api.settings, None, coordination, None, None, None)
    pages = {
        *PAGES,
        MODERATORS_PAGE,
        "/embed/",
        METADATA_PATH,
        "/assets/{name}",
        "/kit.js",
        "/kit.d.ts",
    }
    pages |= {path.rstrip("/") for path in pages}
    served = {(route.method, route.resource.canonical) for route in app.router.routes()}
    api = {(method, path) for method, path in served if method != "HEAD" and path not in pages}
    assert set(operations(document)) == api


def test_the_manual_lists_every_route_with_its_cost_and_every_parameter():
    listed = re.findall(r"^\| `(GET|POST) (\S+)` \|.*\| (\d+) \|$", MANUAL, re.MULTILINE)
    assert set(listed) == {(e.method, e.path, str(e.cost)) for e in ENDPOINTS}
    names = {param.name for e in ENDPOINTS for param in (*e.required, *e.optional)}
    assert [name for name in names if f"`{name}`" not in MANUAL] == []


def test_the_clients_types_are_those_of_the_document():
    client = ROOT / "game/client"
    document = json.dumps(describe_api(ENDPOINTS, "/"))
    generated = subprocess.check_output(
        ["node", client / "api-types.js"], input=document, text=True
    )
    assert (client / "src/network/api-types.ts").read_text() == generated, "run `make api-types`"


async def test_a_real_answer_of_every_route_has_the_fields_described_and_no_other(sqlite_api):
    api, uri = sqlite_api, await fill(sqlite_api)
    document = await api.get("/openapi.json")
    unseen = operations(document)
    described = dict(unseen)

    async def call(method, path, **options):
        key = (method, re.sub(r"(?<=/runs/)[^/]+", "{run}", path))
        async with api.http.request(method, path, **options) as response:
            assert response.ok, await response.text()
            content = described[key]["responses"][str(response.status)]["content"]
            schema = content[response.content_type]["schema"]
            schema = closed({**schema, "components": document["components"]})
            if response.content_type == "image/png":
                return unseen.pop(key)
            is_json = response.content_type == "application/json"
            body = await response.json() if is_json else await response.content.readline()
        jsonschema.validate(body if is_json else body.decode(), schema)
        unseen.pop(key, None)
        return body

    for path, query in (
        ("/api/board", {"game": GAME, "limit": 1, "actor": PLAYER, "value": 15_000}),
        ("/api/board", {"site": "darts", "game": "", "actor": "nobody.test"}),
        ("/api/score", {"uri": uri}),
        ("/api/manifest", {"site": "darts", "game": "three"}),
        ("/api/manifest", {"site": "darts.example.com"}),
        ("/manifest.schema.json", {}),
        ("/api/sites", {"limit": 1}),
        ("/api/games", {"limit": 1}),
        ("/api/player", {"actor": PLAYER, "limit": 1}),
        ("/api/records", {"game": GAME}),
        ("/api/daily/spread", {"date": "2026-12-25", "actor": PLAYER, "value": 15_000}),
        ("/api/daily/streak", {"actor": PLAYER}),
        ("/api/daily", {"date": "2026-12-25"}),
        ("/api/live", {"game": GAME}),
    ):
        await call("GET", path, params=query)
    await report_as_running(api, clock.now())
    for path in (
        "/card.png",
        "/api/witness",
        "/api/status",
        "/api/health",
        "/healthz",
        "/metrics",
        "/openapi.json",
    ):
        await call("GET", path)
    await call("POST", "/api/manifest/refresh", json={"site": "127.0.0.1:1"})  # no ingester runs
    await call("POST", "/api/refresh", json={"did": PLAYER})
    await call("POST", "/api/kit/mailbox", json={"id": "0" * 32, "note": "hello"})
    run = await play_run(lambda path, body: call("POST", path, json=body))
    await run.finish()
    await call("POST", f"{run.path}/time")
    await run.record(PLAYER)
    await call("POST", "/api/report", json={"uri": uri, "reason": "too fast"})
    await moderate(api, call, uri)
    assert list(unseen) == []


async def moderate(api, call, uri):
    headers = (await Moderator.sign_in(api)).headers

    async def post(route, **body):
        return await call("POST", f"/api/mod/{route}", headers=headers, json=body)

    async def get(route, **query):
        return await call("GET", f"/api/mod/{route}", headers=headers, params=query)

    await get("queue")
    seen = (await get("score", uri=uri))["seen"]
    hide = await post("score", action="hide", uri=uri, seen=seen, reason="why")
    await post("undo", id=hide["decision"]["id"], reason="why")
    await post("player", action="mask", did=PLAYER, parts=["name"], reason="why")
    await post("boards", action="hide", boards={"site": "darts"}, reason="why")
    await get("player", actor=PLAYER)
    for route in ("log", "boards", "session"):
        await get(route)
    await post("sign-out")
    await post("sign-in", invite=await invite(api))


async def run_schemathesis(api, folder, *options):
    await fill(api)
    checks = (
        "not_a_server_error,status_code_conformance,content_type_conformance,"
        "response_headers_conformance,response_schema_conformance,"
        "negative_data_rejection,unsupported_method"
    )
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "schemathesis.cli", "run", f"{api.url}/openapi.json"),
        *("--url", api.url, "--checks", checks, "--suppress-health-check", "all"),
        *("--exclude-path", "/api/live"),  # its answer never ends
        *("--exclude-path", "/api/health"),  # takes no input, and a server alone is rightly a 503
        *("--request-timeout", "60", "--no-color", *options),
        cwd=folder,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    try:
        output = (await process.communicate())[0].decode()
    finally:
        if process.returncode is None:
            process.kill()
    print(output)
    assert process.returncode == 0


@pytest.mark.parametrize("stack", ["postgres"], indirect=True)  # the fussier about its input
async def test_generated_requests_get_no_5xx_and_only_answers_described(api, tmp_path):
    await run_schemathesis(api, tmp_path, "--max-examples", "25", "--seed", "1")


@pytest.mark.long
@pytest.mark.timeout(1800)
async def test_many_generated_requests_get_no_5xx_and_only_answers_described(api, tmp_path):
    await run_schemathesis(api, tmp_path, "--max-examples", "500")
