"""orbview and the reference PDS behind Caddy, on port 443, with Compose's settings for a domain."""

import os
import ssl
import subprocess
from types import SimpleNamespace

import httpx
import pytest

from devnet.example import ExampleGame
from devnet.processes.orbview import ROOT, Launcher
from devnet.reference import ReferenceNetwork, ReferencePds
from devnet.waiting import wait_until
from tests.browser.moderating import link_for
from tests.browser.runs import ATTEMPTS, wait_until_dealing
from tests.https.orb_player import clear
from tests.https.webdriver import BROWSERS, ENTER, answers, launch
from tests.support.compose import as_dotenv, example_with_a_domain, services
from tests.support.sealed import name_hosts

# A PDS refuses a client under example.com, .net or .org, and one on its own site.
DOMAIN, PDS, PLC = "orb.example.edu", "pds.example.org", "plc.example.org"
URL = f"https://{DOMAIN}"
GAME = "pure-160-28"

BRIDGE = "172.18.0.1"  # from where Docker relays the visitors whose addresses it cannot keep
VISITOR, HOUSEMATE, STRANGER = "2001:db8:1::1", "2001:db8:1::2", "2001:db8:2::1"
HOSTS = {"127.0.0.1": f"{DOMAIN} {PDS} {PLC}", "::1": DOMAIN, "172.18.0.2": "serve"}

CADDYFILE = """{{
    local_certs
    skip_install_trust
}}
import {root}/deploy/Caddyfile
{pds} {{
    reverse_proxy 127.0.0.1:{pds_port}
}}
{plc} {{
    reverse_proxy {plc_url}
}}
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    name_hosts(folder, HOSTS | dict.fromkeys([BRIDGE, VISITOR, HOUSEMATE, STRANGER], ""))
    authority = folder / "caddy/pki/authorities/local/root.crt"
    pds = ReferencePds(hostname=PDS, authority=authority)
    names = {"pds": PDS, "pds_port": pds.port, "plc": PLC, "plc_url": pds.plc_url}
    (folder / "Caddyfile").write_text(CADDYFILE.format(root=ROOT, **names))
    found = services(example_with_a_domain(DOMAIN))
    home = {"PATH": os.environ["PATH"], "HOME": str(folder), "XDG_DATA_HOME": str(folder)}
    caddy = subprocess.Popen(["caddy", "run"], cwd=folder, env=found["caddy"]["environment"] | home)
    wait_until(lambda: len(list(folder.glob("caddy/certificates/**/*.json"))) == 3)

    with pds, ReferenceNetwork(pds) as network, Launcher(folder / "orbview") as orbview:
        https = {"ORBVIEW_PLC_URL": f"https://{PLC}", "ORBVIEW_HANDLE_RESOLVER_URL": pds.url}
        found = services(example_with_a_domain(DOMAIN) + as_dotenv(network.env | https))
        env = found["serve"]["environment"] | {"SSL_CERT_FILE": str(authority)}
        for name in ("DATA_DIR", "DATABASE_URL", "REDIS_URL"):  # SQLite will do
            del env[f"ORBVIEW_{name}"]
        # The pages are those of a real site. Only the ingester must know that the PDS is local.
        server = orbview.start("serve", env=env | {"ORBVIEW_ALLOW_PRIVATE_HOSTS": ""})
        for role in ("ingest", "verify"):
            orbview.start(role, env=env)
        server.wait_until_following()
        site = SimpleNamespace(
            server=wait_until_dealing(server), network=network, authority=authority
        )
        wait_until(lambda: answers(visitor(site), "/healthz"))
        yield site
    caddy.kill()
    caddy.wait()
    for process in orbview.started:
        assert "Traceback" not in process.log


def visitor(site, address="127.0.0.1"):
    tls = ssl.create_default_context(cafile=site.authority)
    transport = httpx.HTTPTransport(verify=tls, local_address=address)
    return httpx.Client(base_url=URL, transport=transport, timeout=30)


def clear_witnessed(browser):
    """One deal in a thousand is too easy to rank, and a busy machine can miss a deadline."""
    for _ in range(ATTEMPTS):
        browser.open(f"{URL}/?size=s")
        browser.click("button", "Got it")
        browser.wait_for(".standing", "itnessed")
        game = clear(browser)
        browser.wait_for(".witness-note")
        wait_until(lambda: not browser.find(".witness-note", "Asking"))
        if browser.find(".witness-note", "Dealt and timed by the server"):
            return game
        browser.open(f"{URL}/status/")
        browser.run("localStorage.clear()")
    pytest.fail("no clear was witnessed")


@pytest.mark.parametrize("name", BROWSERS)
def test_play_post_and_replay(site, name, tmp_path):
    account = site.network.create_player(name)
    with launch(name, tmp_path, site.authority) as browser:
        game = clear_witnessed(browser)

        browser.type(".posting input", account.handle + ENTER)
        browser.type("input[name=password]", account.password)
        address = httpx.URL(browser.run("return location.href"))
        assert (address.scheme, address.host) == ("https", PDS)
        assert address.params["client_id"] == f"{URL}/oauth-client-metadata.json"
        browser.click("button[type=submit]", "Sign in")
        browser.click("button", "Authorize")

        browser.wait_for(".row.you .trust", "witnessed")
        (record,) = account.records()
        assert f"seed={game.board.seed} " in record["value"]["detail"]
        rows = site.server.get("/api/board", game=GAME)["rows"]
        assert (record["uri"], "witnessed") in [(row["uri"], row["trust"]) for row in rows]

        browser.click("a", "Watch the replay")
        browser.wait_for(".verdict", "dealt the board fresh")
        browser.type("select[aria-label=Speed]", "16")  # it plays by itself
        browser.wait_for(".replay-caption", "Cleared")

        browser.open(link_for(site.server, name))
        browser.click("a.case", account.handle)
        browser.click(".dock button", "Approve")
        browser.type("dialog textarea", "watched it")
        browser.click("dialog button", "Approve")
        browser.wait_for(".news", "You approved a score")
        assert site.server.get("/api/score", uri=record["uri"])["reviewed"]


@pytest.mark.parametrize("name", ["firefox", "webkit"])
def test_the_example_game_posts(site, name, tmp_path):
    account = site.network.create_player(f"{name}-darts")
    with ExampleGame(URL) as example, launch(name, tmp_path, site.authority) as browser:
        browser.open(example.url)
        (game,) = browser.windows()
        for _ in range(3):
            browser.click("#target")
        browser.click("#post")
        browser.turn_to(wait_until(lambda: browser.windows() - {game}).pop())
        browser.wait_for(".asker", example.url)
        browser.type("main input", account.handle + ENTER)
        browser.type("input[name=password]", account.password)
        browser.click("button[type=submit]", "Sign in")
        browser.click("button", "Authorize")
        browser.click(".who b")  # with no window manager, nothing else gives a window the focus
        browser.click("button[aria-disabled=false]", "Post score")

        browser.turn_to(game)
        browser.wait_for("#news", "Posted.")
        own_row = "return board.shadowRoot.querySelector('[part~=you]')?.textContent ?? ''"
        wait_until(lambda: account.handle in browser.run(own_row))
        assert len(account.records()) == 1


def test_caddy_redirects_streams_and_hides_the_metrics(site):
    with visitor(site) as client:
        assert client.get(f"http://{DOMAIN}/quarry/").headers["Location"] == f"{URL}/quarry/"
        assert client.get("/metrics").status_code == 404
        with client.stream("GET", "/api/live", params={"site": "orb", "game": GAME}) as live:
            assert live.status_code == 200
            assert next(live.iter_raw())  # not held back in a buffer


def test_each_visitor_has_a_rate_limit_that_a_forged_address_cannot_escape(site):
    def remaining(address):
        """How many requests it takes to be refused, each under another forged address."""
        with visitor(site, address) as client:
            for count in range(10_000):
                forged = {"X-Forwarded-For": f"203.0.113.{count % 250}"}
                answer = client.get("/api/board", params={"game": GAME}, headers=forged)
                if answer.status_code == 429:
                    return count
                assert answer.status_code == 200
        raise AssertionError(f"{address} is never refused")

    assert remaining(VISITOR) >= 600
    assert remaining(HOUSEMATE) < 600
    assert remaining(STRANGER) >= 600


def test_visitors_who_arrive_from_the_bridge_are_warned_of(site):
    assert "TRUSTED_PROXIES" not in site.server.log
    with visitor(site, BRIDGE) as client:
        assert client.get("/api/board", params={"game": GAME}).status_code == 200
    assert f"a proxy names {BRIDGE} as its client" in site.server.log
