import pytest


@pytest.fixture
async def api(service):
    """Only the serving role, on each database, so that a test gives the verdicts itself."""
    return await service.start(["serve"])


@pytest.fixture
async def sqlite_api(sqlite_service):
    return await sqlite_service.start(["serve"])
