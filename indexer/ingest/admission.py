"""Decides whether a record is kept."""

from typing import Any, NamedTuple

from indexer.checkers.registry import Checkers
from indexer.ingest.context import Context
from indexer.logs import throttled_logger
from indexer.scores.fingerprint import fingerprint
from indexer.scores.record import NotAScore
from indexer.scores.syntax import score_uri
from indexer.store.sync.scores import Published, encode_record

log = throttled_logger(__name__)


class Admitted(NamedTuple):
    published: Published | None
    fault: str | None = None  # why the record is not a score


def read_published(checkers: Checkers, cid: str, record: Any) -> Published:
    """Raises `NotAScore`."""
    score = checkers.parse(record)
    checker = checkers.find(score.site, score.game)
    rules, replay = checkers.rules_of(score.site), record.get("replay")
    return Published(
        cid,
        score,
        encode_record(record),
        checker.fingerprint(score) if checker else fingerprint(score),
        checker.name if checker else None,
        has_replay=isinstance(replay, dict) and replay.get("version") == 1,
        signed="signatures" in record,
        daily=rules is not None and rules.daily,
    )


def admit(context: Context, did: str, rkey: str, cid: str, record: object) -> Admitted:
    try:
        published = read_published(context.checkers, cid, record)
    except NotAScore as error:
        log.info("%s is not a score: %s", score_uri(did, rkey), error)
        return Admitted(None, str(error))
    except Exception:
        log.exception("could not read %s; please report this", score_uri(did, rkey))
        return Admitted(None, "the indexer failed to read it")
    if not context.settings.indexes(published.score.site):
        published = published._replace(wanted=False)
    return Admitted(published)
