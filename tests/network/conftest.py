import pytest

from indexer.network.client import Client
from indexer.settings import Settings


@pytest.fixture
def settings(fake_network):
    return Settings.from_env(fake_network.env)


@pytest.fixture
async def client(settings):
    async with Client(settings) as client:
        yield client


@pytest.fixture
def alice(fake_network):
    return fake_network.add_account("alice")
