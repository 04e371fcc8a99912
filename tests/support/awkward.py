"""Records, as raw JSON, that have stopped other indexers. None of them is a score."""

_REST = b',"value":5000,"createdAt":"2026-01-01T00:00:00Z"}'

UNREADABLE = {
    "5,000 arrays deep": b'{"site":"lab","deep":' + b"[" * 5000 + b"]" * 5000 + _REST,
    "300 objects deep": b'{"site":"lab","deep":' + b'{"a":' * 300 + b"1" + b"}" * 300 + _REST,
    "5,000 digits": b'{"site":"lab","big":' + b"9" * 5000 + _REST,
    "bad UTF-8": b'{"site":"lab\xff\xc3"' + _REST,
    "brackets in broken text": b'{"site":"]}\\"]}\xff{[\\\\"' + _REST,
    "not a number": b'{"site":"lab","x":NaN' + _REST,
    "an array": b"[1,2]",
    "a broken string": b'"\\udc00\xff"',
    "a huge integer": b"9" * 5000,
    "null": b"null",
}
WITH_NUL = b'{"site":"lab\\u0000"' + _REST
WITH_SURROGATE = b'{"site":"lab\\ud800"' + _REST
