"""From a stranger's bytes to a manifest, or to a message that says what to change."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import cache, partial
from importlib.resources import files
from itertools import islice
from typing import Any

import orjson
from yarl import URL

from indexer.errors import UserError
from indexer.scores.json_text import json_values
from indexer.scores.manifest import Manifest
from indexer.scores.witness import is_witness_key
from indexer.settings.values import OWN_SITES
from indexer.text import printable

MAX_MANIFEST_BYTES = 64 * 1024
SCHEMA_TEXT = files("indexer.manifests").joinpath("manifest.schema.json").read_bytes()
SCHEMA: Mapping[str, Any] = orjson.loads(SCHEMA_TEXT)

_MOST_PROBLEMS = 5
_MAX_BYTES = {"site": 32, "game": 64, "pattern": 64, "unit": 32}
_TYPES = {
    "object": "an object, in { }",
    "array": "a list, in [ ]",
    "string": "text, in quotes",
    "integer": "a whole number",
    "boolean": "true or false",
}
_LIMITS = {
    "minLength": "must not be empty",
    "maxLength": "is over {} characters",
    "maxItems": "has over {} entries",
    "minimum": "must be at least {}",
    "maximum": "must be at most {}",
}


class BadManifest(UserError):
    def __init__(self, message: str, site: object = None) -> None:
        super().__init__(printable(message, limit=1500))
        # The site that it seems to be meant for, so that its developer can be told.
        is_name = isinstance(site, str) and site.isprintable() and len(site) <= _MAX_BYTES["site"]
        self.site = str(site) if is_name else None


def parse_manifest(data: bytes, source: str) -> Manifest:
    """Raises `BadManifest`, whose message starts with `source`."""
    document = _read_document(data, source)
    try:
        problems = list(islice(_against_schema(document), _MOST_PROBLEMS))
    except RecursionError:
        problems = ["the JSON is nested too deeply"]
    if problems := problems or list(islice(_beyond_schema(document), _MOST_PROBLEMS)):
        site = document.get("site") if isinstance(document, dict) else None
        raise BadManifest(f"{source}: {'; '.join(dict.fromkeys(problems))}", site)
    document.pop("$schema", None)
    return Manifest(orjson.dumps(document))


def _read_document(data: bytes, source: str) -> Any:
    if len(data) > MAX_MANIFEST_BYTES:
        raise BadManifest(f"{source} is over {MAX_MANIFEST_BYTES:,} bytes")
    if data.lstrip().startswith(b"<"):
        raise BadManifest(f"{source} is a web page, and not JSON")
    try:
        values = list(islice(json_values(data, source, partial(_without_repeats, source)), 2))
    except UserError as error:
        raise BadManifest(str(error)) from None
    if not values:
        raise BadManifest(f"{source} is empty")
    if len(values) > 1:
        raise BadManifest(f"{source}, line {values[1][0]}: more follows the end of the manifest")
    return values[0][1]


def _without_repeats(source: str, pairs: Sequence[tuple[str, object]]) -> dict[str, object]:
    for name, count in Counter(name for name, _ in pairs).most_common(1):
        if count > 1:
            raise UserError(f"{source}: `{name[:40]}` is given twice in one object")
    return dict(pairs)


@cache
def _validator() -> Any:
    from jsonschema import Draft202012Validator  # late: most processes never read a manifest

    return Draft202012Validator(SCHEMA)


def _against_schema(document: object) -> Iterator[str]:
    for error in _validator().iter_errors(document):
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in error.path)
        where = "".join(steps).removeprefix(".") or "the manifest"
        rule, wanted = error.validator, error.validator_value
        # A secret may have been pasted in place of a key, and these messages are public.
        found = "" if where.startswith("keys") else _not(error.instance)
        if rule == "additionalProperties":
            for name in sorted(error.instance.keys() - error.schema["properties"].keys()):
                hint = _suggest(name, list(error.schema["properties"]))
                yield f"{where} has an unknown field `{name[:40]}`{hint}"
        elif rule == "required":
            yield f"{where} needs `{wanted[0]}`"
        elif rule == "type":
            is_fraction = wanted == "integer" and isinstance(error.instance, float)
            hint = " (for fractions, see `decimals`)" if is_fraction else ""
            yield f"{where} must be {_TYPES[wanted]}{found}{hint}"
        elif rule in _LIMITS:
            yield f"{where} {_LIMITS[rule].format(wanted)}"
        else:
            yield f"{where} must be {error.schema['title']}{found}"


def _not(value: object) -> str:
    if isinstance(value, dict | list):
        return ""
    return f", not {printable(json.dumps(value, ensure_ascii=False), limit=60)}"


def _suggest(name: str, known: Sequence[str]) -> str:
    if name in SCHEMA["$defs"]["game"]["properties"]:
        return " (it belongs in an entry of `games`)"
    if name in SCHEMA["properties"]:
        return " (it belongs at the top, beside `site`)"
    near = get_close_matches(name[:40].lower(), known, n=1)
    return f" (did you mean `{near[0]}`?)" if near else f" (there are {', '.join(known)})"


def _beyond_schema(document: Mapping[str, Any]) -> Iterator[str]:
    """The few rules that JSON Schema cannot state, or not legibly."""
    yield from _check_text("", document)
    if document["site"].lower() in OWN_SITES:
        yield f"{document['site']} is one of orbview's own sites, which take no manifest"
    for number, key in enumerate(document.get("keys", ())):
        if not is_witness_key(key):
            yield f"keys[{number}] is not a point on P-256; was it copied whole?"
    seen: dict[str, str] = {}
    for number, entry in enumerate(document.get("games", ())):
        where, name = f"games[{number}]", entry.get("pattern") or entry["game"]
        yield from _check_text(f"{where}.", entry)
        if "min" in entry and "max" in entry and entry["min"] > entry["max"]:
            yield f"{where} has a `min` of {entry['min']}, above its `max` of {entry['max']}"
        if seen.setdefault(name, where) != where:
            yield f'{where} repeats "{name}", which is in {seen[name]}'


def _check_text(prefix: str, fields: Mapping[str, object]) -> Iterator[str]:
    for name, text in fields.items():
        if not isinstance(text, str):
            continue
        encoded = text.encode(errors="replace")
        if encoded.decode() != text:
            yield f"{prefix}{name} holds a lone surrogate"
        elif len(encoded) > _MAX_BYTES.get(name, MAX_MANIFEST_BYTES):
            yield f"{prefix}{name} is over {_MAX_BYTES[name]} bytes"
        elif name in _MAX_BYTES and text != text.strip():
            yield f"{prefix}{name} begins or ends with a space"
        elif name == "url" and not _has_host(text):
            yield f"{prefix}url has no usable host and port"


def _has_host(address: str) -> bool:
    try:
        return bool(URL(address).host)
    except ValueError:
        return False
