"""The compose file, with no Docker engine: Compose reads it, and its commands run as processes."""

import dataclasses
import os
import re
import subprocess
import sys
from pathlib import Path

from devnet.ports import free_port
from devnet.processes.orbview import Launcher
from devnet.waiting import wait_until
from indexer.settings import Settings
from tests.support.compose import (
    as_dotenv,
    example_with_a_domain,
    health_command,
    read_compose,
    services,
)
from tests.support.convergence import score, wait_for_rows

ROLES = ("serve", "ingest", "verify")


def test_unedited_it_publishes_only_the_site_and_only_on_loopback():
    found = services()
    assert found.keys() == {"postgres", "redis", "migrate", *ROLES}
    published = [
        (name, port["host_ip"], port["published"])
        for name, service in found.items()
        for port in service.get("ports", [])
    ]
    assert published == [("serve", "127.0.0.1", "8080")]
    settings = Settings.from_env(found["serve"]["environment"])
    assert (settings.public_url, settings.trusted_proxies) == ("http://127.0.0.1:8080", ())


def test_every_lasting_service_restarts_is_checked_and_caps_its_log():
    found = services(example_with_a_domain())
    assert found.pop("migrate")["restart"] == "no"
    for name, service in found.items():
        assert service["restart"] == "unless-stopped", name
        assert service["healthcheck"]["test"], name
        assert service["logging"]["options"]["max-size"], name
    for name in ROLES:
        assert found[name]["depends_on"]["migrate"]["condition"] == "service_completed_successfully"


def test_only_the_roles_that_need_the_secret_key_are_given_it():
    found = services()
    assert not found["ingest"].get("volumes")
    assert not found["verify"].get("volumes")
    for name in ("migrate", "serve"):
        (volume,) = (one for one in found[name]["volumes"] if one["type"] == "volume")
        assert volume["source"] == "data"
        assert volume["target"] == found[name]["environment"]["ORBVIEW_DATA_DIR"]


def test_the_server_is_given_the_operators_manifests_to_read():
    default, chosen = services()["serve"], services("ORBVIEW_MANIFEST_DIR=/srv/rules")["serve"]
    (shipped,), (mount,) = (
        [v for v in s["volumes"] if v["type"] == "bind"] for s in (default, chosen)
    )
    assert Path(shipped["source"]).parts[-2:] == ("deploy", "manifests")
    assert (mount["source"], mount["read_only"]) == ("/srv/rules", True)
    assert mount["target"] == chosen["environment"]["ORBVIEW_MANIFEST_DIR"]


def test_every_setting_reaches_the_roles():
    names = {field.name for field in dataclasses.fields(Settings)} - {"offline"}
    found = services("ORBVIEW_SITES=orb,quarry")
    for role in ROLES:
        assert found[role]["environment"].keys() == {f"ORBVIEW_{name.upper()}" for name in names}
        assert Settings.from_env(found[role]["environment"]).sites == {"orb", "quarry"}


def test_a_domain_brings_caddy_and_the_settings_that_it_needs():
    found = services(example_with_a_domain())
    assert found["caddy"]["environment"] == {"DOMAIN": "orb.example.com", "UPSTREAM": "serve:8080"}
    settings = Settings.from_env(found["serve"]["environment"])
    assert settings.public_url == "https://orb.example.com"
    assert settings.trusted_proxies
    assert all(network.is_private for network in settings.trusted_proxies)


def test_only_https_brings_an_ipv6_network_and_it_can_be_turned_off():
    # Docker cannot make an IPv6 network on every host, and the first `up` must work on all.
    assert [n.get("enable_ipv6", False) for n in read_compose("")["networks"].values()] == [False]
    https = read_compose("DOMAIN=orb.example.com\nCOMPOSE_PROFILES=https")
    published_on = min(https["services"]["caddy"]["networks"])
    assert https["networks"][published_on]["enable_ipv6"] is True
    assert (
        https["services"]["serve"]["networks"].keys()
        <= https["services"]["caddy"]["networks"].keys()
    )
    without = read_compose("DOMAIN=orb.example.com\nCOMPOSE_PROFILES=https\nIPV6=false")
    assert not without["networks"][published_on].get("enable_ipv6")


def test_the_compose_commands_run_the_main_job(
    tmp_path, postgres, postgres_url, redis_server, redis_url, fake_network
):
    dotenv = {**fake_network.env, "ORBVIEW_PORT": free_port(), "ORBVIEW_RATE_LIMIT": 0}
    found = services(as_dotenv(dotenv))
    programs = [Path(sys.executable).parent, postgres.programs, os.environ["PATH"]]
    path = {"PATH": os.pathsep.join(map(str, programs))}

    def moved(name, text):
        """With the hosts, ports and paths of this machine."""
        here = {
            "postgres:5432/orbview": postgres_url.partition("@")[2],
            "redis:6379": f"127.0.0.1:{redis_server.port}",
            "/tmp/heartbeat": f"{tmp_path}/{name}-heartbeat",
        }
        whole = {
            "0.0.0.0": "127.0.0.1",
            "/manifests": f"{tmp_path}/manifests",
            "/data": f"{tmp_path}/{'data' if found[name].get('volumes') else name}",
        }
        whole |= {"5432": str(postgres.port), "6379": str(redis_server.port)}
        return whole.get(text) or re.sub("|".join(here), lambda match: here[match[0]], text)

    def launch(how, name):
        service = found[name]
        env = {key: moved(name, value) for key, value in service["environment"].items()}
        program, *arguments = (moved(name, word) for word in service["command"])
        assert program == "orbview"
        return how(*arguments, env=env)

    def healthy(name):
        command = [moved(name, word) for word in health_command(found[name])]
        return subprocess.run(command, env=path, capture_output=True).returncode == 0

    alice, bob = map(fake_network.add_account, ("alice", "bob"))
    alice.put(score(70_000), emit=False)
    with Launcher(tmp_path, [programs[0] / "orbview"]) as orbview:
        assert [name for name in found if name != "migrate" and healthy(name)] == [
            "postgres",
            "redis",
        ]
        migration = launch(orbview.run, "migrate")
        assert migration.returncode == 0, migration.stderr
        server, *_ = started = [launch(orbview.start, role) for role in ROLES]
        wait_until(lambda: all(map(healthy, ROLES)), every=0.5)
        server.wait_until_following()
        bob.put(score(60_000))
        wait_for_rows(server, [(bob.did, 60_000), (alice.did, 70_000)])
        assert len(server.get("/api/witness")["keys"]) == 1
        assert [process.terminate()[0] for process in started] == [0, 0, 0]
