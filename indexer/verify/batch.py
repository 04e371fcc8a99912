"""What a pool process runs. It imports nothing of the store, to stay small."""

import json
import logging
from collections.abc import Mapping, Sequence

from indexer.checkers.registry import Checkers
from indexer.scores.manifest import Manifest
from indexer.scores.verdict import Verdict

log = logging.getLogger(__name__)


def judge_batch(
    checkers: Checkers,
    records: Sequence[tuple[str, bytes]],
    keys: frozenset[str],
    manifests: Mapping[str, Manifest] = {},
) -> list[Verdict | None]:
    """A verdict for each owner and stored record, or None where judging failed."""
    verdicts: list[Verdict | None] = []
    for did, record in records:
        try:
            verdicts.append(checkers.judge(json.loads(record), did, keys, manifests=manifests))
        except Exception:
            log.exception("could not verify a score of %s, and will retry; please report this", did)
            verdicts.append(None)
    return verdicts
