"""A public site's whole set-up, through deploy/Caddyfile. The steps are in sealed_https.py."""

import pytest

from tests.support.compose import find_compose
from tests.support.sealed import require, run_sealed

pytestmark = pytest.mark.timeout(900)

VISITS = ("test_play_post_and_replay", "test_the_example_game_posts")


def run(programs, *tests):
    require("caddy", "certutil", *programs)
    find_compose()
    run_sealed(*(f"tests/https/sealed_https.py::{name}" for name in tests))


def test_caddy_and_chromium():
    run(
        ["chromium", "chromedriver"],
        "test_play_post_and_replay[chromium]",
        "test_caddy_redirects_streams_and_hides_the_metrics",
        "test_each_visitor_has_a_rate_limit_that_a_forged_address_cannot_escape",
        "test_visitors_who_arrive_from_the_bridge_are_warned_of",
    )


@pytest.mark.long
def test_firefox():
    run(["firefox", "geckodriver"], *(f"{visit}[firefox]" for visit in VISITS))


@pytest.mark.long
def test_webkit():
    run(["WebKitWebDriver", "xvfb-run"], *(f"{visit}[webkit]" for visit in VISITS))
