"""A visitor checks a score in their own browser, and catches a server that lies about it."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from devnet.fake import FakeNetwork
from devnet.playing import play
from devnet.processes.orbview import Launcher
from game.catalog import GAMES
from tests.browser.community import Community, days_ago

SEAM, SCORE = "pure-12x12-22", "**/api/score?*"
TORUS = next(game.id for game in GAMES.values() if game.surface == "torus")
AGREES, DIFFERS = "Your browser agrees with the server.", "differs from what the server says"
VECTORS = Path(__file__).parents[2] / "vectors" / "verdicts.jsonl"

JUDGE_ALL = """async (orders) => {
  const url = document.querySelector("meta[name=judge-worker]").content;
  const worker = new Worker(url, { type: "module" });
  const verdicts = [];
  for (const { record, did, keys } of JSON.parse(orders)) {
    worker.postMessage({ record: JSON.parse(record), did, keys });
    verdicts.push(await new Promise((resolve) => (worker.onmessage = (e) => resolve(e.data))));
  }
  return verdicts;
}"""


@pytest.fixture(scope="module")
def community(tmp_path_factory):
    with FakeNetwork() as network, Launcher(tmp_path_factory.mktemp("check")) as launcher:
        yield Community(launcher, network)


def check(page, community, uri, lie=None):
    """Opens a score, with `lie` written over the server's answer, and returns the result."""
    page.unroute(SCORE)
    if lie:
        answer = community.server.get("/api/score", uri=uri) | lie
        page.route(SCORE, lambda route: route.fulfill(json=answer))
    page.goto(f"{community.url}/replay/?uri={uri.replace('%', '%25')}")
    page.get_by_role("button", name="Check it yourself").click()
    return page.locator(".check-result")


def states(page):
    return page.locator(".check-steps li").evaluate_all("all => all.map((li) => li.dataset.state)")


def test_one_press_confirms_an_honest_score_and_catches_each_lie(new_page, community):
    ann, web = community.join("ann"), community.network.add_account("web", method="web")
    honest = community.score(ann, SEAM, 90, "witnessed")
    forged = play(SEAM, "forged").witnessed(ann.did, community.key, 80_000)
    copied = web.put(forged).uri
    community.settle()
    page, asked = new_page(touch=True), []
    page.on("request", lambda request: asked.append(request.url))

    page.goto(f"{community.url}/replay/?uri={honest}")
    button = page.get_by_role("button", name="Check it yourself")
    expect(button).to_be_visible()
    assert not [url for url in asked if re.search("/assets/(report|judge)-|/xrpc/", url)]
    asked.clear()
    button.dblclick()
    result = page.locator(".check-result")
    expect(result).to_have_text(f"{AGREES}It finds the record witnessed")
    assert states(page) == ["passed"] * 5
    expect(result).to_be_in_viewport(ratio=1)
    [key] = community.server.get("/api/witness")["keys"]
    expect(page.locator(".check-steps li").last).to_contain_text(
        re.compile(f"{key} signed.*list of this server, 127.0.0.1:\\d+, as its own")
    )
    assert [url for url in asked if "/api/" in url] == [f"{community.url}/api/witness?"]
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    for uri, lie, words in [
        (honest, {"value": 9_000}, "ScoreServer: 9.000Your browser: 1:30.000"),
        (honest, {"did": web.did, "record": forged}, re.compile("Player.*Replay")),
        (copied, {"trust": "witnessed", "flags": []}, "Server: witnessedYour browser: replayed"),
    ]:
        expect(check(page, community, uri, lie)).to_contain_text(DIFFERS)
        expect(result).to_contain_text(words)
    assert states(page) == ["passed"] * 4 + ["failed"]

    ann.host.fail(502, only="getRecord")
    page.get_by_role("button", name="Check again").click()
    expect(result).to_contain_text(re.compile("could not be finished.*error 502"))
    assert states(page) == ["passed", "unknown"] + ["skipped"] * 3
    ann.host.heal()
    web.delete(copied.rpartition("/")[2], emit=False)
    page.get_by_role("button", name="Check again").click()
    expect(result).to_contain_text(re.compile(f"{DIFFERS}.*deleted"))


@pytest.mark.long
def test_scores_with_less_to_check_and_browsers_with_less_to_check_by(new_page, community):
    bob = community.join("bob")
    typed, signed = (community.score(bob, SEAM, 70, trust) for trust in ("checked", "witnessed"))
    torus = community.score(bob, TORUS, 200, "witnessed")
    darts = bob.put({"site": "darts", "value": 2**62 + 1, "createdAt": days_ago(0)}).uri
    community.settle()
    page = new_page()

    result = check(page, community, typed)
    expect(result).to_have_text(f"{AGREES}It finds the record unproven")
    assert states(page) == ["passed"] * 3 + ["absent"] * 2
    expect(check(page, community, torus)).to_have_text(f"{AGREES}It finds the record witnessed")
    expect(page.locator(".check-result")).to_be_in_viewport(ratio=1)
    expect(check(page, community, darts)).to_contain_text(AGREES)
    assert states(page) == ["passed"] * 2 + ["absent"] * 3

    pending = {"trust": "claimed", "reason": "pending"}
    expect(check(page, community, signed, pending)).to_contain_text("has not judged it yet")
    page.unroute(SCORE)
    expect(result).to_contain_text(AGREES)

    page.route("**/api/witness*", lambda route: route.abort())
    expect(check(page, community, signed)).to_contain_text("only if you trust the key")
    page.route("**/assets/judge-*", lambda route: route.abort())
    expect(check(page, community, signed)).to_contain_text("could not be loaded")
    page.unroute_all()
    page.get_by_role("button", name="Check again").click()
    expect(result).to_contain_text(AGREES)

    page.route("**/xrpc/com.atproto.repo.getRecord?*", lambda route: None)
    expect(check(page, community, signed)).to_contain_text("did not answer in time")
    page.unroute_all()
    page.add_init_script("delete Crypto.prototype.subtle")  # as on a plain HTTP page
    expect(check(page, community, signed)).to_contain_text("cannot be told here")
    assert states(page) == ["passed"] * 4 + ["unknown"]


def has_plain_numbers(text):
    """The page reads floats and huge integers with a parser that a test cannot reach."""
    numbers = []
    json.loads(text, parse_float=numbers.append, parse_int=numbers.append)
    return all(re.fullmatch(r"-?\d{1,15}", number) for number in numbers)


def test_chromium_gives_the_verdicts_of_the_vectors(new_page, bare_site):
    """Node runs them all. These are the ones that turn on WebCrypto, and one of each other kind."""
    chosen = {}
    for line in VECTORS.read_text(encoding="utf-8").splitlines():
        vector = json.loads(line)
        if has_plain_numbers(vector["record"]) and "stepLimit" not in vector:
            verdict, is_signed = vector["verdict"], "signatures" in vector["record"]
            chosen[vector["name"] if is_signed else (verdict["trust"], verdict["reason"])] = vector
    assert len(chosen) > 40
    page = new_page()
    page.goto(f"{bare_site.url}/replay/")
    found = page.evaluate(JUDGE_ALL, json.dumps([*chosen.values()]))
    assert dict(zip(chosen, found, strict=True)) == {
        name: vector["verdict"] for name, vector in chosen.items()
    }
