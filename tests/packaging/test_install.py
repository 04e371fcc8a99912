"""Installs orbview away from the checkout and runs the main job there, unable to write to it."""

import hashlib
import os
import pwd
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from devnet.processes.orbview import ROOT, Launcher
from tests.support.convergence import score, wait_for_rows

pytestmark = pytest.mark.timeout(1200)


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture
def folder():
    """Not `tmp_path`, which no other user may enter."""
    with tempfile.TemporaryDirectory(prefix="orbview-install-") as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.fixture
def as_user():
    """Options for `subprocess` that leave root behind."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


@pytest.fixture
def python(as_user):
    """An interpreter that the user may run, which one in root's home is not."""
    check = "import sys, venv; sys.exit(sys.version_info < (3, 11))"
    for candidate in (os.path.realpath(sys.executable), shutil.which("python3", path=os.defpath)):
        try:
            if candidate and not subprocess.run([candidate, "-c", check], **as_user).returncode:
                return candidate
        except PermissionError:
            continue
    return pytest.skip("there is no Python 3.11 or later that a user other than root may run")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built by way of the source archive, as a release is."""
    dist = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", dist, ROOT)
    (built,) = dist.glob("*.whl")
    return built


def contents(wheel):
    """A hash of each file, but for the notes that vary with the version of the build tool."""
    with zipfile.ZipFile(wheel) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    for name in list(files):
        if name.endswith((".dist-info/WHEEL", ".dist-info/RECORD")):
            del files[name]
        elif name.endswith(".dist-info/METADATA"):
            files[name] = b"".join(sorted(re.findall(rb"(?m)^Requires-.*\n", files[name])))
    return {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}


def commit_the_source(repository):
    """As it is now, with the changes that are not committed yet."""
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    run("git", "init", "--bare", repository, env=env)
    git = ("git", "--git-dir", repository, "--work-tree", ROOT)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    run(*git, "add", "--all", cwd=ROOT, env=env)
    run(*git, *author, "commit", "--message", "The source", cwd=ROOT, env=env)


def install(python, requirement, folder):
    """With the dependencies that it declares, at their locked versions, and no others."""
    locked = re.findall(r"^\w[^\\\n]*", (ROOT / "requirements/run.txt").read_text(), re.MULTILINE)
    (folder / "locked.txt").write_text("\n".join(locked))
    venv = folder / "venv"
    run(python, "-m", "venv", "--without-pip", venv)
    pip = (sys.executable, "-m", "pip", "--python", venv / "bin/python")
    run(*pip, "install", "--constraint", folder / "locked.txt", requirement)
    run("chmod", "-R", "a+rX,a-w", venv)
    return venv


def test_the_wheel_holds_only_the_product(wheel):
    names = contents(wheel)
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"game", "indexer"}
    assert "game/games.json" in names
    assert {f"indexer/cards/fonts/{name}" for name in ("Inter-Bold.otf", "OFL.txt")} <= set(names)
    assert not [name for name in names if name.startswith("game/client/")]


@pytest.mark.long
def test_a_git_url_gives_the_same_files_as_the_wheel(wheel, tmp_path):
    """So the next test holds for both ways to install."""
    commit_the_source(repository := tmp_path / "orbview.git")
    pip = (sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path)
    run(*pip, f"git+{repository.as_uri()}")
    (from_git,) = tmp_path.glob("*.whl")
    assert contents(from_git) == contents(wheel)


@pytest.mark.long  # it installs every dependency, and compiles the engine
def test_a_read_only_install_runs_the_main_job(wheel, folder, python, as_user, fake_network):
    venv = install(python, wheel, folder)
    home = folder / "home"
    home.mkdir()
    os.chown(home, as_user.get("user", -1), as_user.get("group", -1))
    alice, bob = map(fake_network.add_account, ("alice", "bob"))
    alice.put(score(70_000), emit=False)

    with Launcher(home, [venv / "bin/orbview"], **as_user) as orbview:
        # A new user's whole environment: no Node, no compiled kernels, no settings for the store.
        orbview.base_env = {"HOME": str(home), "PATH": str(venv / "bin"), "ORBVIEW_RATE_LIMIT": "0"}
        server = orbview.start("run", env=fake_network.env)
        server.wait_until_following()
        bob.put(score(60_000))
        wait_for_rows(server, [(bob.did, 60_000), (alice.did, 70_000)], within=600)
        assert "compiling" in server.log.lower()

        for page in ("/", "/quarry/"):
            scripts = re.findall(r'<script[^>]* src="([^"]+)"', server.http.get(page).text)
            assert scripts
            assert all(server.http.get(script).status_code == 200 for script in scripts)
        assert server.http.get("/card.png").content.startswith(b"\x89PNG")
        assert server.terminate()[0] == 0
        assert "Traceback" not in server.log
        assert list(home.rglob("orbview.db"))
