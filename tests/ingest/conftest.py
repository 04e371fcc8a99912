import pytest

from indexer.clock import SECOND
from indexer.ingest import alarms, confirmer, passes
from indexer.ingest.jetstream import stream_writer
from indexer.store.sync import fetch_requests


@pytest.fixture
def short_rests(monkeypatch):
    """For tests of where the ingester ends up. Those of what it costs keep the real rests."""
    monkeypatch.setattr(alarms, "POLL_SECONDS", 0.5)
    monkeypatch.setattr(confirmer, "SECOND_LOOK_SECONDS", 0.3)
    monkeypatch.setattr(stream_writer, "CURSOR_SECONDS", 0.2)
    monkeypatch.setattr(passes, "GAP_REST", SECOND // 2)
    monkeypatch.setattr(fetch_requests, "REST_AFTER_EVENT", SECOND // 5)
    monkeypatch.setattr(fetch_requests, "REST_AFTER_REFRESH", SECOND // 2)
