"""Decides whether a record is kept."""

from dataclasses import replace
from typing import NamedTuple

from indexer.checkers.registry import Checkers
from indexer.ingest.context import Context
from indexer.logs import throttled_logger
from indexer.scores.record import NotAScore
from indexer.scores.syntax import score_uri
from indexer.store.sync.scores import Published

log = throttled_logger(__name__)


class Admitted(NamedTuple):
    published: Published | None
    fault: str | None = None  # why the record is not a score


def read_published(checkers: Checkers, cid: str, record: object) -> Published:
    """Raises `NotAScore`."""
    score = checkers.parse(record)
    checker = checkers.find(score.site, score.game)
    name = checker.name if checker else None
    published = Published.of(cid, record, score, checkers.fingerprint(score), name)
    rules = checkers.rules_of(score.site)
    return replace(published, daily=True) if rules and rules.daily else published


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
        published = replace(published, wanted=False)
    return Admitted(published)
