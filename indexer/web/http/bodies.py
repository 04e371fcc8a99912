"""JSON in requests and in answers."""

import asyncio
from collections.abc import Mapping
from typing import TypeVar

import orjson
from aiohttp import web
from aiohttp.http import HttpProcessingError

from indexer.coordination.cache import digest
from indexer.web.http.errors import ApiError, InvalidRequest

MAX_BODY_BYTES = 128 * 1024  # the longest replay takes 86 KiB in base64
BODY_SECONDS = 10
JSON = "application/json"
# No public route uses cookies or other credentials, so every origin may read them all.
CORS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Expose-Headers": "ETag, Retry-After",
    "X-Content-Type-Options": "nosniff",
}

Field = TypeVar("Field", str, int)


async def read_body(request: web.Request) -> bytes:
    """Once it has been read, it can be read again even if the client has hung up."""
    too_large = ApiError(413, "PayloadTooLarge", f"A body may be {MAX_BODY_BYTES} bytes at most.")
    if (request.content_length or 0) > MAX_BODY_BYTES:
        raise too_large
    try:
        async with asyncio.timeout(BODY_SECONDS):
            return await request.read()
    except web.HTTPRequestEntityTooLarge:
        raise too_large from None
    except TimeoutError:
        raise ApiError(408, "RequestTimeout", f"The body took over {BODY_SECONDS} s.") from None
    except (web.RequestPayloadError, HttpProcessingError, ConnectionError):
        raise InvalidRequest("The body is cut short or badly encoded.") from None


async def read_object(request: web.Request) -> dict[str, object]:
    """The request's body, which must be a JSON object, whatever its Content-Type says."""
    try:
        body = orjson.loads(await read_body(request))
    except orjson.JSONDecodeError as error:
        raise InvalidRequest(f"The body is not JSON: {error}.") from None
    if not isinstance(body, dict):
        raise InvalidRequest("The body must be a JSON object.")
    return body


def field(body: Mapping[str, object], name: str, kind: type[Field]) -> Field:
    """A required string or integer of a body."""
    if name not in body:
        raise InvalidRequest(f"`{name}` is required.")
    value = body[name]
    if not isinstance(value, kind) or isinstance(value, bool):
        raise InvalidRequest(f"`{name}` must be {'a string' if kind is str else 'an integer'}.")
    return value


def switch(body: Mapping[str, object], name: str) -> bool:
    """A boolean of a body, which is false if it is left out."""
    value = body.get(name, False)
    if not isinstance(value, bool):
        raise InvalidRequest(f"`{name}` must be true or false.")
    return value


def json_response(value: object, status: int = 200) -> web.Response:
    """An answer that nobody may cache."""
    headers = {"Content-Type": JSON, "Cache-Control": "no-store"}
    return web.Response(body=orjson.dumps(value), status=status, headers=headers)


def holds(request: web.Request, tag: str) -> bool:
    """Whether the client already has the answer with this ETag."""
    held = request.headers.get("If-None-Match", "")
    # A search and not a comparison: the header is a list, and proxies weaken tags to W/"…".
    return f'"{tag}"' in held or held == "*"


def tagged_response(
    request: web.Request, body: bytes, tag: str | None = None, media_type: str = JSON
) -> web.Response:
    """A body with an ETag, or 304 if the client holds it. Caches must ask again at each use."""
    tag = tag or digest(body)
    headers = {"ETag": f'"{tag}"', "Cache-Control": "no-cache"}
    if holds(request, tag):
        return web.Response(status=304, headers=headers)
    headers["Content-Type"] = media_type
    return web.Response(body=body, headers=headers)
