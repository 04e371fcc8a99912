import hashlib

import orjson

from indexer.scores.detail import parse_detail
from indexer.scores.record import Score


def fingerprint(score: Score) -> str:
    """Names the board that was played: game, seed and first cell, or with no seed the value.

    Moderation stores it, so it must never change.
    """
    detail = parse_detail(score.detail)
    played = [detail.seed, str(detail.first)] if detail.seed else [score.value]
    return hashlib.sha256(orjson.dumps([score.site, score.game or "", *played])).hexdigest()[:32]
