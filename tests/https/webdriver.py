"""Just enough W3C WebDriver for one visit. Playwright drives only its own Firefox and WebKit."""

import os
import shutil
import subprocess
from contextlib import contextmanager, suppress

import httpx
import psutil

from devnet.ports import free_port
from devnet.waiting import wait_until
from tests.support.sealed import cover

FIND = """
const [selector, text] = arguments;
return [...document.querySelectorAll(selector)].find(
  (node) => node.getClientRects().length && !node.disabled && node.textContent.includes(text));
"""
ENTER = "\ue007"


class Browser:
    """A failed command fails an assertion, which a poll retries."""

    def __init__(self, http, capabilities):
        self._http, self._session = http, "/session"
        session = self._call("", capabilities={"alwaysMatch": capabilities})
        self._session += f"/{session['sessionId']}"
        self._call("/window/rect", width=1200, height=900)

    def open(self, url):
        self._call("/url", url=url)

    def windows(self):
        return set(self._http.get(f"{self._session}/window/handles").json()["value"])

    def turn_to(self, window):
        self._call("/window", handle=window)

    def run(self, script, *arguments):
        return self._call("/execute/sync", script=script, args=arguments)

    def find(self, selector, text=""):
        """The address of the first such element that is shown and enabled, or None."""
        found = self.run(FIND, selector, text)
        return found and f"/element/{next(iter(found.values()))}"

    def wait_for(self, selector, text=""):
        def shown():
            element = self.find(selector, text)
            assert element, (selector, text, self.run("return document.body.innerText"))
            return element

        return wait_until(shown)

    def click(self, selector, text=""):
        def clicked():
            self._call(f"{self.wait_for(selector, text)}/click")
            return True

        wait_until(clicked)

    def type(self, selector, keys):
        self._call(f"{self.wait_for(selector)}/value", text=keys)

    def press(self, start, *path, button=0):
        """Put the mouse down at a point, move it along a path, and let go."""
        first, *rest = (
            {"type": "pointerMove", "x": round(x), "y": round(y), "duration": 0}
            for x, y in (start, *path)
        )
        still = [{"type": "pause", "duration": 200}] if path else []  # or it would be a fling
        down, up = ({"type": kind, "button": button} for kind in ("pointerDown", "pointerUp"))
        steps = [first, down, *rest, *still, up]
        self._call("/actions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    def _call(self, path, **body):
        answer = self._http.post(self._session + path, json=body)
        assert answer.is_success, answer.text
        return answer.json()["value"]


def _trust_in_nss(folder, authority):
    folder.mkdir(parents=True)
    certutil = ["certutil", "-d", f"sql:{folder}"]
    subprocess.run([*certutil, "-N", "--empty-password"], check=True)
    subprocess.run([*certutil, "-A", "-n", "local", "-t", "C,,", "-i", authority], check=True)


def _chromium(home, authority):
    _trust_in_nss(home / ".pki/nssdb", authority)
    # A sealed test runs as root, if only of its own namespace, and Chromium's sandbox refuses root.
    arguments = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    options = {"binary": shutil.which("chromium"), "args": arguments}
    return ["chromedriver"], {"goog:chromeOptions": options}


def _firefox(home, authority):
    _trust_in_nss(home / "profile", authority)
    options = {"args": ["-headless", "-profile", str(home / "profile")]}
    return ["geckodriver"], {"moz:firefoxOptions": options}


def _webkit(_home, authority):
    cover("/etc/ssl/certs/ca-certificates.crt", authority)
    screen = ["xvfb-run", "-a", "-s", "-screen 0 1280x1024x24"]
    # With no GPU, OpenGL takes seconds for a frame.
    no_opengl = ["env", "WEBKIT_DISABLE_COMPOSITING_MODE=1", "WEBKIT_DISABLE_DMABUF_RENDERER=1"]
    return [*screen, *no_opengl, "WebKitWebDriver"], {}


BROWSERS = {"chromium": _chromium, "firefox": _firefox, "webkit": _webkit}


@contextmanager
def launch(name, home, authority):
    """A browser that checks certificates, and trusts this authority."""
    command, capabilities = BROWSERS[name](home, authority)
    port = free_port()
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"}
    driver = psutil.Popen([*command, f"--port={port}"], env=env)
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=180) as http:
            wait_until(lambda: answers(http, "/status"))
            yield Browser(http, capabilities | {"acceptInsecureCerts": False})
    finally:
        for process in [*driver.children(recursive=True), driver]:
            with suppress(psutil.NoSuchProcess):
                process.terminate()


def answers(http, url):
    try:
        return http.get(url).is_success
    except httpx.TransportError:
        return False
