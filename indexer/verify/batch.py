"""What a pool process runs. It imports nothing of the store, to stay small."""

import json
import logging
from collections.abc import Sequence

from indexer.scores.verdict import Reason, Trust, Verdict
from indexer.verify.ladder import judge_score

log = logging.getLogger(__name__)


def judge_batch(records: Sequence[tuple[str, bytes]], keys: frozenset[str]) -> list[Verdict]:
    """A verdict for each owner and stored record."""
    verdicts = []
    for did, record in records:
        try:
            verdicts.append(judge_score(json.loads(record), did, keys))
        except Exception:
            log.exception("could not verify a score of %s; please report this", did)
            verdicts.append(Verdict(Trust.CLAIMED, Reason.UNDECIDED))
    return verdicts
