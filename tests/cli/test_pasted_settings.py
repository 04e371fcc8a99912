"""Settings as env files, Compose and Kubernetes hand them over."""

from pathlib import Path

import pytest

from game.catalog import SITES
from game.daily import calendar
from indexer.settings import Settings, read_settings, values

PLAIN = {
    "ORBVIEW_HOST": "0.0.0.0",
    "ORBVIEW_PORT": "9000",
    "ORBVIEW_DATA_DIR": "/var/lib/orb view",
    "ORBVIEW_DATABASE_URL": "postgresql://u:p#ss@db/orb?sslmode=require",
    "ORBVIEW_REDIS_URL": "redis://cache:6379/1",
    "ORBVIEW_PUBLIC_URL": "https://orb.example.com",
    "ORBVIEW_NAME": "Club #1",
    "ORBVIEW_SITES": "orb,quarry",
    "ORBVIEW_ALLOW_PRIVATE_HOSTS": "true",
    "ORBVIEW_IDLE_SECONDS": "30",
    "ORBVIEW_TRUSTED_PROXIES": "10.0.0.0/8,::1",
}


@pytest.mark.parametrize(
    "pasted",
    ['"{}"', "'{}'", "\u201c{}\u201d", "{}\r", "\ufeff{}", "{}  # it's a note", '"{}" # a note\r'],
)
def test_what_an_env_file_leaves_round_a_value_is_dropped(pasted):
    reading = read_settings({name: pasted.format(text) for name, text in PLAIN.items()})
    assert (reading.problems, reading.warnings) == ({}, [])
    assert reading.settings == Settings.from_env(PLAIN)
    assert reading.settings.name == "Club #1"
    assert reading.settings.database_url == PLAIN["ORBVIEW_DATABASE_URL"]


@pytest.mark.parametrize(
    ("text", "sites"),
    [
        *(
            (text, {"orb", "quarry"})
            for text in ('"orb","quarry"', "orb quarry", "orb; quarry", "Orb,QUARRY")
        ),
        ("['orb', 'quarry']", {"orb", "quarry"}),
        ("Orb Racer", {"Orb Racer"}),
        ("orb darts", {"orb", "darts"}),
        ("orb, My Game", {"orb", "My Game"}),
        ('""', None),
        ("# orb", None),
    ],
)
def test_a_list_is_read_however_it_is_written(text, sites):
    assert Settings.from_env({"ORBVIEW_SITES": text}).sites == sites


def test_a_path_may_start_at_home_or_here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for text, path in (('"~/orb"', Path.home() / "orb"), ("data", Path.cwd() / "data")):
        assert Settings.from_env({"ORBVIEW_DATA_DIR": text}).data_dir == path


@pytest.mark.parametrize("text", ['"data"', "$HOME/data"])
def test_data_that_an_earlier_release_put_in_a_misread_folder_is_still_used(
    tmp_path, monkeypatch, text
):
    monkeypatch.chdir(tmp_path)
    Path(text).mkdir(parents=True)
    Path(text, "orbview.db").touch()
    reading = read_settings({"ORBVIEW_DATA_DIR": text})
    assert (reading.settings.data_dir, reading.problems) == (Path.cwd() / text, {})
    assert "Move that data" in reading.warnings[0]


@pytest.mark.parametrize(
    ("name", "text", "advice"),
    [
        ("ORBVIEW_SITE", "orb", "Did you mean ORBVIEW_SITES?"),
        ("orbview_data_dir", "/data", "Did you mean ORBVIEW_DATA_DIR?"),
        ("\ufeffORBVIEW_PORT", "80", "Did you mean ORBVIEW_PORT?"),
        ("ORBVIEW_PORT ", "80", "Did you mean ORBVIEW_PORT?"),
        ("ORBVIEW_DB_URL", "postgres://u:secret@db", "Did you mean ORBVIEW_DATABASE_URL?"),
        ("ORBVIEW_REDIS", "redis://cache", "Did you mean ORBVIEW_REDIS_URL?"),
        ("ORBVIEW_REDIS_URL", "redis://:secret@cache/orbview", "number"),
        ("ORBVIEW_XYZZY", "1", "is not a setting"),
        ("ORBVIEW_SITES", "orb,quary", "Did you mean quarry?"),
        ("ORBVIEW_DATABASE_URL", "postgres://u:${secret}@db", "not expanded"),
        ("ORBVIEW_DATABASE_URL", "postgres://db?schema=games", "search_path"),
        ("ORBVIEW_DATABASE_URL", "postgres://db?channel_binding=require", "verify-full"),
    ],
)
def test_a_likely_mistake_gets_a_warning(name, text, advice):
    reading = read_settings({name: text})
    (warning,) = reading.warnings
    assert advice in warning
    assert "secret" not in warning + repr(reading)
    assert not reading.problems


def test_what_kubernetes_and_compose_add_is_passed_over():
    reading = read_settings(
        {
            "ORBVIEW_PORT": "tcp://10.0.0.7:8080",
            "ORBVIEW_PORT_8080_TCP_ADDR": "10.0.0.7",
            "ORBVIEW_SERVICE_HOST": "10.0.0.7",
            "ORBVIEW_SERVICE_PORT_HTTP": "8080",
            "ORBVIEW_REDIS_PORT": "tcp://10.0.0.8:6379",
            "ORBVIEW_REDIS_SERVICE_PORT": "6379",
            "ORBVIEW_RETIRED": "",
        }
    )
    assert (reading.settings.port, reading.problems, reading.warnings) == (8080, {}, [])


def test_a_command_warns_and_carries_on(orbview):
    result = orbview.run("migrate", env={"ORBVIEW_SITE": "orb"})
    assert result.returncode == 0
    assert result.stderr.count("Did you mean ORBVIEW_SITES?") == 1


def test_the_sites_whose_names_are_corrected_are_our_own():
    assert {*SITES, calendar.SITE} == values.OWN_SITES
