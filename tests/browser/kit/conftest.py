"""An instance on the reference PDS, and games on another origin that use its kit."""

import itertools
import json

import pytest

from devnet.browser.chromium import new_context
from devnet.example import ExampleGame
from devnet.processes.orbview import Launcher
from devnet.reference import ReferenceNetwork
from tests.browser.kit.games import add_games
from tests.browser.posting import signed_in_page

NAMES = (f"thrower{number}" for number in itertools.count())
FENCED = {"site": "fenced", "origins": ["https://fenced.example.com"]}
OPAQUE = {"site": "opaque", "origins": ["null"]}
MEASURED = {"site": "measured", "games": [{"pattern": "*", "unit": "points"}]}


@pytest.fixture(scope="module")
def network(reference_pds):
    with ReferenceNetwork(reference_pds) as network:
        yield network


@pytest.fixture(scope="module")
def example():
    with ExampleGame("") as example:
        yield example


@pytest.fixture(scope="module")
def server(network, example, tmp_path_factory):
    manifests = tmp_path_factory.mktemp("manifests")
    example.write_manifest(manifests)
    framed = {"site": "framed", "origins": [example.url]}
    for manifest in (FENCED, MEASURED, OPAQUE, framed):
        (manifests / f"{manifest['site']}.json").write_text(json.dumps(manifest))
    sites = f"darts,fenced,framed,measured,opaque,plain,localhost:{example.server.port}"
    settings = {"ORBVIEW_MANIFEST_DIR": str(manifests), "ORBVIEW_SITES": sites}
    with Launcher(tmp_path_factory.mktemp("kit")) as launcher:
        server = launcher.start("run", env=network.env | settings)
        example.instance = server.url
        add_games(example)
        yield server


@pytest.fixture
def account(network):
    return network.create_player(next(NAMES))


@pytest.fixture(scope="module")
def regular(browser, network, server):
    """A browser in which a player has signed in already, and that player."""
    context, account = new_context(browser), network.create_player(next(NAMES))
    signed_in_page(context.new_page, server, account).close()
    yield context, account
    context.close()


@pytest.fixture
def player(regular):
    """The regular's account, with no scores."""
    _, account = regular
    for record in account.records():
        account.delete(record["uri"].rpartition("/")[2])
    return account


@pytest.fixture
def tab(regular):
    """A tab of the regular's browser. A script error in any window fails the test."""
    context, _ = regular
    errors = []

    def note(event):
        errors.append(event.error.stack)

    context.on("weberror", note)
    yield context.new_page()
    context.unroute_all()
    for page in context.pages:
        page.close()
    context.remove_listener("weberror", note)
    assert not errors
