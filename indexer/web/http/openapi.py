"""The OpenAPI document, made from the same declarations as the routes."""

import inspect
import re
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from typing import Any

from indexer.web.http.bodies import BODY_SECONDS, JSON, MAX_BODY_BYTES
from indexer.web.http.endpoint import TOKEN_HEADER, Endpoint
from indexer.web.http.params import Param
from indexer.web.http.schemas import NAMED, STRING, Schema, described, named, object_of

ERROR = named(
    "Error",
    object_of(
        {
            "error": described(STRING, "A name for programs, such as `InvalidRequest`."),
            "message": described(STRING, "The cause, for people."),
            "reason": described(STRING, "`not-a-score`, from `/api/score` for such a record."),
        },
        optional=["reason"],
    ),
)

MODERATION = {
    "name": "moderation",
    "description": "For the page at /mod/ alone. These routes may change in any release.",
}
SECURITY_SCHEMES = {
    "session": {
        "type": "apiKey",
        "in": "cookie",
        "name": "__Host-orbview-mod",
        "description": "Set at sign-in. Without HTTPS, its name is `orbview-mod-PORT`.",
    },
    "token": {
        "type": "apiKey",
        "in": "header",
        "name": TOKEN_HEADER,
        "description": "The session's `token`.",
    },
}


def describe_api(endpoints: Iterable[Endpoint], public_url: str) -> dict[str, Any]:
    paths: dict[str, dict[str, Any]] = {}
    for endpoint in endpoints:
        paths.setdefault(endpoint.path, {})[endpoint.method.lower()] = _operation(endpoint)
    schemas: dict[str, Any] = {}
    paths = _with_references(paths, schemas)
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "orbview",
            "summary": "Leaderboards for com.minomobi.lab.score, with times that can be checked.",
            "version": version("orbview"),
            "license": {"name": "MIT", "identifier": "MIT"},
        },
        "servers": [{"url": public_url}],
        "paths": paths,
        "tags": [MODERATION],
        "components": {
            "schemas": dict(sorted(schemas.items())),
            "securitySchemes": SECURITY_SCHEMES,
        },
    }


def _with_references(part: Any, schemas: dict[str, Any]) -> Any:
    """A copy in which each named schema is a `$ref` to an entry that is added to `schemas`."""
    if isinstance(part, list):
        return [_with_references(item, schemas) for item in part]
    if not isinstance(part, Mapping):
        return part
    copy = {key: _with_references(item, schemas) for key, item in part.items() if key != NAMED}
    if NAMED in part:
        name, schema = part[NAMED]
        definition = _with_references(schema, schemas)
        if schemas.setdefault(name, definition) != definition:
            raise ValueError(f"two different schemas are named {name}")
        copy["$ref"] = f"#/components/schemas/{name}"
    return copy


def _operation(endpoint: Endpoint) -> dict[str, Any]:
    operation: dict[str, Any] = {
        "operationId": endpoint.handler.__name__,
        "summary": endpoint.summary,
        "parameters": [
            *(
                {"name": name, "in": "path", "required": True, "schema": STRING}
                for name in re.findall(r"{(\w+)}", endpoint.path)
            ),
            *(_parameter(param, required=True) for param in endpoint.required),
            *(_parameter(param, required=False) for param in endpoint.optional),
        ],
        "responses": _responses(endpoint),
        "x-rate-cost": endpoint.cost,
    }
    if description := inspect.getdoc(endpoint.handler):
        operation["description"] = description
    if endpoint.body:
        operation["requestBody"] = {"required": True, "content": _content(JSON, endpoint.body)}
    if endpoint.for_moderators:
        operation |= {"tags": [MODERATION["name"]], "x-internal": True}
        if not endpoint.signs_in:
            needs = ["session"] if endpoint.method == "GET" else SECURITY_SCHEMES
            operation["security"] = [{scheme: [] for scheme in needs}]
    return operation


def _parameter(param: Param[Any], *, required: bool) -> dict[str, Any]:
    return {
        "name": param.name,
        "in": "query",
        "description": param.description,
        "required": required,
        "schema": param.schema,
    }


def _responses(endpoint: Endpoint) -> dict[str, Any]:
    content = _content(endpoint.media_type, endpoint.answer)
    answer: dict[str, Any] = {"description": endpoint.summary, "content": content}
    responses = {str(endpoint.status): answer}
    if endpoint.tagged:
        answer["headers"] = {"ETag": {"required": True, "schema": STRING}}
        responses["304"] = {"description": "`If-None-Match` names the current answer."}
    error = _content(JSON, ERROR)
    for status, description in sorted(_refusals(endpoint).items()):
        responses[str(status)] = {"description": description, "content": error}
    return responses


def _refusals(endpoint: Endpoint) -> Mapping[int, str]:
    implied = {}
    if endpoint.required or endpoint.optional or endpoint.body:
        implied[400] = "The request is malformed; the message says how."
    if endpoint.body:
        implied[408] = f"The body took over {BODY_SECONDS} seconds to arrive."
        implied[413] = f"The body is over {MAX_BODY_BYTES} bytes."
    if endpoint.cost:
        implied[429] = "Too many requests; `Retry-After` gives the seconds to wait."
    if endpoint.for_moderators:
        implied[401] = "Nobody is signed in."
        implied[403] = "It is from another origin or forged, or there are no moderators."
    if endpoint.guarded or endpoint.for_moderators:
        implied[503] = "The database does not answer."
    return {**implied, **endpoint.refusals}


def _content(media_type: str, schema: Schema) -> dict[str, Any]:
    return {media_type: {"schema": schema}}
