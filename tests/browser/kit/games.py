"""A bare game, in the places where games live, and the steps of playing it."""

import json
from urllib.parse import quote

from aiohttp import web
from playwright.sync_api import Error, expect

from tests.browser.posting import press

BARE = """<!doctype html><button>Call</button><ol></ol><script type="module">
  import * as kit from "%s/kit.js";
  const note = (answer) => {
    const item = document.createElement("li");
    item.textContent = JSON.stringify(answer);
    document.querySelector("ol").append(item);
  };
  const fail = ({ code, message, record }) => note({ code, message, record });
  document.querySelector("button").onclick = () => kit[call[0]](call[1]).then(note, fail);
  kit.resume().then((answer) => answer && note(answer), fail);
</script>"""
SANDBOX = "allow-scripts allow-popups"
ESCAPING = f"{SANDBOX} allow-popups-to-escape-sandbox"
# What common security middleware sends.
STRICT = {"Cross-Origin-Opener-Policy": "same-origin", "Referrer-Policy": "no-referrer"}
BLOCK_POPUPS = "window.open = () => null"


def add_games(example):
    def page(html, **options):
        async def answer(request):
            return web.Response(text=html.format_map(request.query), **options)

        return answer

    bare = (BARE % example.instance).replace("{", "{{").replace("}", "}}")
    frame = '<iframe src="/bare" sandbox="{sandbox}" width="390" height="600"></iframe>'
    example.server.routes |= {
        "/bare": page(bare, content_type="text/html"),
        "/strict": page(bare, content_type="text/html", headers=STRICT),
        "/framed": page(frame, content_type="text/html"),
    }


def darts(value, **changes):
    return {"site": "darts", "game": "three", "value": value, **changes}


def link_to(server, **ask):
    """The confirm page's address, as someone might write it without the kit."""
    return f"{server.url}/submit/#ask={quote(json.dumps(ask))}"


class BareGame:
    def __init__(self, page, example, path="/bare", sandbox=None):
        page.goto(f"{example.url}/framed?sandbox={sandbox}" if sandbox else example.url + path)
        self.page, self.frame, self._answered = page, page.frames[-1], 0

    def call(self, argument, function="submit"):
        self.frame.evaluate("(call) => void (window.call = call)", [function, argument])
        press(self.frame, "Call")

    def open(self, argument, function="submit"):
        """Makes the call, and returns the window that it opens."""
        with self.page.context.expect_page() as opened:
            self.call(argument, function)
        return opened.value

    def answer(self):
        """The next result or error that the game gets."""
        item = self.page.frames[-1].locator("li").nth(self._answered)
        self._answered += 1
        return json.loads(item.text_content())

    def assert_still_waiting(self):
        expect(self.frame.locator("li")).to_have_count(self._answered)


def sign_in_at(window, account):
    window.get_by_label("Handle").fill(account.handle)
    window.keyboard.press("Enter")
    window.locator("input[name=password]").fill(account.password)
    press(window, "Sign in")
    press(window, "Authorize")
    expect(window.locator(".who")).to_contain_text(f"@{account.handle}")


def dismiss(window, name):
    """Presses a button that closes its window, which may go before the press is reported."""
    button = window.get_by_role("button", name=name, exact=True)
    expect(button).to_be_enabled()
    with window.expect_event("close"):
        try:
            button.click()
        except Error:
            if not window.is_closed():
                raise


def take_the_link(window):
    """Ctrl-clicks the way out of a sandboxed window, and returns the new tab."""
    with window.context.expect_page() as opened:
        window.get_by_role("link", name="open a new tab").click(modifiers=["ControlOrMeta"])
    expect(window.get_by_role("heading")).to_have_text("Carry on in the new tab")
    dismiss(window, "Close this window")
    return opened.value


def values(account):
    return sorted(record["value"]["value"] for record in account.records())
