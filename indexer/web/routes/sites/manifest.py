"""GET /api/manifest, POST /api/manifest/refresh and the manifest's schema."""

from collections.abc import Mapping
from dataclasses import astuple
from typing import Any

import orjson
from aiohttp import web

from indexer.manifests.parser import SCHEMA, SCHEMA_TEXT
from indexer.network.identity import manifest_url
from indexer.scores.manifest import GameRules
from indexer.scores.syntax import format_datetime
from indexer.store.manifests.fetches import request_manifest
from indexer.store.views.manifests import ManifestState, read_manifest_state
from indexer.web.app_keys import GATE, INDEX, SETTINGS
from indexer.web.http import params
from indexer.web.http.bodies import field, json_response, read_object, tagged_response
from indexer.web.http.endpoint import Endpoint
from indexer.web.http.errors import InvalidRequest, RateLimited
from indexer.web.http.schemas import (
    ANY_OBJECT,
    BOOLEAN,
    STRING,
    Schema,
    array_of,
    described,
    named,
    nullable,
    object_of,
    one_of,
)
from indexer.web.routes import shapes

SITE = params.text("site", "The site.", 32, examples=["darts"])
GAME = params.text("game", "Adds `game`.", 64, examples=["three"])
_RULES_FIELDS = ("game", "title", "url", "min", "max", "unit", "higherIsBetter", "decimals")


async def get_manifest(request: web.Request) -> web.Response:
    """A site's manifest in force, where it came from, and why a file or a fetch was refused."""
    settings = request.app[SETTINGS]
    site, game = SITE.need(request.query), GAME.get(request.query)
    is_listed = settings.indexes(site)
    state = await request.app[GATE].read(read_manifest_state, site) if is_listed else None
    url = manifest_url(site, settings) if state else None
    state = state or ManifestState()
    manifest = state.manifest
    rules = manifest.rules_for(game) if manifest and game is not None else None
    fetch = {
        "url": url,
        "checkedAt": _time(state.checked_at),
        "error": state.fetch_error,
        "waiting": state.waiting,
    }
    answer = {
        "site": site,
        "manifest": orjson.Fragment(manifest.body) if manifest else None,
        "source": ("file" if state.from_file else "domain") if manifest else None,
        "changedAt": _time(state.changed_at),
        "game": _rules_json(rules) if rules else None,
        "files": [{"name": file.name, "error": file.error} for file in state.files],
        "fetch": fetch if url else None,
    }
    return tagged_response(request, orjson.dumps(answer))


async def refresh_manifest(request: web.Request) -> web.Response:
    """Has a domain's manifest fetched soon, whether or not the site has a score yet."""
    settings = request.app[SETTINGS]
    site = field(await read_object(request), "site", str)
    if settings.offline:
        raise InvalidRequest("This instance is offline, and fetches nothing.")
    if settings.indexes(site) and manifest_url(site, settings) is None:
        raise InvalidRequest(
            "`site` must be a public domain in lower case, of at most 32 bytes. "
            "Any other site gets its manifest from this instance's operator."
        )
    if not settings.indexes(site) or not await request.app[GATE].read(read_manifest_state, site):
        raise InvalidRequest("This instance does not list that site.")
    if not await request_manifest(request.app[INDEX], site):
        raise RateLimited("Too many manifests are waiting to be read; try again later.", 60)
    return json_response({"site": site}, 202)


async def get_manifest_schema(request: web.Request) -> web.Response:
    return tagged_response(request, SCHEMA_TEXT)


def _time(time: int | None) -> str | None:
    return None if time is None else format_datetime(time)


def _rules_json(rules: GameRules) -> dict[str, object]:
    pairs = zip(_RULES_FIELDS, astuple(rules), strict=True)
    return {name: value for name, value in pairs if value is not None}


def _outline(schema: Mapping[str, Any]) -> Schema:
    """A part of the manifest's schema, with only its types and descriptions."""
    outline: Schema
    if "$ref" in schema:
        outline = _outline(SCHEMA["$defs"][schema["$ref"].rpartition("/")[2]])
    elif schema["type"] == "object":
        fields = {name: _outline(part) for name, part in schema["properties"].items()}
        fields.pop("$schema", None)
        outline = object_of(fields, optional=fields.keys() - schema.get("required", ()))
    elif schema["type"] == "array":
        outline = array_of(_outline(schema["items"]))
    else:
        outline = {"type": schema["type"]}
    return described(outline, schema["description"]) if "description" in schema else outline


_ENTRY = _outline(SCHEMA["$defs"]["game"])["properties"]
RULES = object_of({name: _ENTRY[name] for name in _RULES_FIELDS}, optional=_RULES_FIELDS[1:])
FILE = object_of(
    {"name": STRING, "error": described(nullable(STRING), "Why it is refused, as it stands.")}
)
FETCH = object_of(
    {
        "url": STRING,
        "checkedAt": described(nullable(STRING), "When the last fetch ended."),
        "error": described(nullable(STRING), "Why that brought no manifest."),
        "waiting": described(BOOLEAN, "A fetch has been asked for, or is under way."),
    }
)
STATE = {
    "site": STRING,
    "manifest": nullable(named("Manifest", _outline(SCHEMA))),
    "source": nullable(one_of("file", "domain")),
    "changedAt": described(nullable(STRING), "When the manifest in force last changed."),
    "game": described(nullable(named("GameRules", RULES)), "The entry that `game` falls under."),
    "files": described(array_of(named("ManifestFile", FILE)), "The operator's, for this site."),
    "fetch": described(nullable(named("ManifestFetch", FETCH)), "Null if it is never fetched."),
}
NAMED_SITE = object_of({"site": STRING})

ENDPOINTS = [
    Endpoint(
        method="GET",
        path="/api/manifest",
        handler=get_manifest,
        summary="A site's own rules",
        required=[SITE],
        optional=[GAME],
        answer=named("SiteManifest", object_of(STATE)),
        refusals=shapes.DATABASE_AWAY,
        tagged=True,
        guarded=False,
    ),
    Endpoint(
        method="POST",
        path="/api/manifest/refresh",
        handler=refresh_manifest,
        summary="Ask for a site's manifest to be fetched",
        body=NAMED_SITE,
        status=202,
        answer=NAMED_SITE,
        cost=10,
    ),
    Endpoint(
        method="GET",
        path="/manifest.schema.json",
        handler=get_manifest_schema,
        summary="The JSON Schema of a manifest",
        answer=ANY_OBJECT,
        tagged=True,
        guarded=False,
    ),
]
