import hashlib

import orjson

from indexer.scores.detail import as_integer, detail_words
from indexer.scores.record import Score


def fingerprint(score: Score) -> str:
    """Names the round that was played: its game, `seed=` and `first=`, or with no seed its value.

    Moderation stores it, so it must never change.
    """
    words = detail_words(score.detail)
    seed, first = words.get("seed"), as_integer(words.get("first", ""))
    return fingerprint_of(score, seed, str(first)) if seed else fingerprint_of(score, score.value)


def fingerprint_of(score: Score, *played: str | int) -> str:
    """Names a round by the score's site and game, and whatever else tells it from others."""
    return hashlib.sha256(orjson.dumps([score.site, score.game or "", *played])).hexdigest()[:32]
