import pytest

from indexer.ingest import manifests
from indexer.manifests import folder
from indexer.store.manifests import fetches
from indexer.verify import worker


@pytest.fixture(autouse=True)
def quick_polls(monkeypatch):
    monkeypatch.setattr(worker, "POLL_SECONDS", 0.15)
    monkeypatch.setattr(folder, "POLL_SECONDS", 0.15)
    monkeypatch.setattr(folder, "GONE_SECONDS", 0.1)
    monkeypatch.setattr(manifests, "REST_SECONDS", 0)
    monkeypatch.setattr(fetches, "SPACING", 0)
