import doctest
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import game
from game import board
from game.compile import cache
from game.replay import codec
from game.solver import exact
from game.warmup import is_warm, warm_up

PACKAGE = Path(game.__file__).parent


def python(code, cwd=PACKAGE.parent, **environment):
    command = [sys.executable, "-c", code]
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.fixture
def copy(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "game", ignore=shutil.ignore_patterns("client", "__py*"))
    return tmp_path


def test_every_public_name_loads():
    assert all(getattr(game, name) is not None for name in game.__all__)
    assert not hasattr(game, "quarry_board")


@pytest.mark.parametrize("module", [board, codec, exact])
def test_the_examples_in_docstrings_run(module):
    results = doctest.testmod(module)
    assert results.attempted
    assert not results.failed


@pytest.mark.parametrize("page", ["boards.md", "daily.md"])
def test_the_examples_in_the_manual_run(page):
    results = doctest.testfile(str(PACKAGE.parent / "docs" / page), module_relative=False)
    assert results.attempted
    assert not results.failed


def test_the_catalogue_the_codec_and_the_cache_check_load_no_numpy():
    code = """
import sys, game, game.daily.calendar, game.warmup
game.GAMES, game.decode, game.Undecided, game.warmup.is_warm()
print({"numpy", "numba", "scipy", "indexer"} & set(sys.modules))
"""
    assert python(code) == "set()"


def test_after_a_warm_up_a_new_process_compiles_nothing():
    warm_up()
    assert is_warm()
    code = """
import game
from game.replay.script import perfect_moves
from numba.core import event
with event.install_recorder("numba:run_pass") as passes:
    for game_id, kind in game.GAMES.items():
        for mesh in kind.meshes:
            board = game.make_board(game_id, "", 1, mesh)
            replay = game.decode(game.encode((0, *move) for move in perfect_moves(board)))
            game.judge(board, replay, stop_at_guess=True)
print(len(passes.buffer))
"""
    assert python(code) == "0"


def test_changing_any_kernel_moves_the_whole_cache(copy):
    def folder():
        code = "from game.compile.cache import kernel_folder; print(kernel_folder())"
        return python(code, copy, NUMBA_CACHE_DIR=str(copy / "cache"))

    def edit(name):
        with (copy / "game" / name).open("a") as source:
            source.write("# changed\n")

    before = folder()
    edit("catalog.py")
    assert folder() == before
    edit("solver/chase.py")
    assert folder() != before


def test_with_no_home_the_cache_is_a_private_temporary_folder(tmp_path):
    code = "from game.compile.cache import kernel_folder; print(kernel_folder())"
    nowhere = {"NUMBA_CACHE_DIR": os.devnull, "XDG_CACHE_HOME": os.devnull, "HOME": os.devnull}
    folder = Path(python(code, TMPDIR=str(tmp_path), **nowhere))
    assert folder.parent.parent == tmp_path
    folder.parent.chmod(0o777)
    assert python(code, TMPDIR=str(tmp_path), **nowhere) == "None"


def test_with_nowhere_to_write_kernels_run_uncached(copy):
    (copy / f"orbview-{os.getuid()}").touch()
    code = "from game.streams import orb_stream; print(orb_stream('')[0])"
    nowhere = {"NUMBA_CACHE_DIR": os.devnull, "XDG_CACHE_HOME": os.devnull, "HOME": os.devnull}
    assert python(code, copy, TMPDIR=str(copy), **nowhere) == "167010153"
    assert not list(copy.rglob("*.nbi"))


def test_every_module_with_compiled_code_counts_towards_the_caches_name(copy):
    package = copy / "game"
    newcomer = package / "surfaces/torus/deep/mesh.py"
    newcomer.parent.mkdir(parents=True)
    newcomer.write_text("from game.compile import jit\n@jit.kernel\ndef relax(): ...\n")
    decorated = re.compile(rb"^@(jit\.)?(kernel|routine|inline|view)$", re.MULTILINE)
    compiled = [path for path in package.rglob("*.py") if decorated.search(path.read_bytes())]
    assert {newcomer, package / "rules.py", package / "surfaces/sphere/mesh.py"} <= set(compiled)
    for path in [*compiled, package / "compile/jit.py"]:
        before = cache._fingerprint(package)
        path.write_bytes(path.read_bytes() + b"# changed\n")
        assert cache._fingerprint(package) != before, path


@pytest.mark.parametrize("key", ["surface", "generator"])
@pytest.mark.parametrize("listed", [False, True])
def test_a_game_with_no_code_behind_it_is_refused_by_name(copy, key, listed):
    file = copy / "game/games.json"
    catalog = json.loads(file.read_bytes())
    first = catalog["games"][0]
    catalog["games"].append({**first, "id": "new", key: "pretzel"})
    if listed:
        catalog[f"{key}s"]["pretzel"] = catalog[f"{key}s"][first[key]]
    file.write_text(json.dumps(catalog))
    code = "import game; game.make_board('new', '', 0)"
    with pytest.raises(AssertionError, match=rf"LookupError: games.json.* {key}.*pretzel"):
        python(code, copy, NUMBA_CACHE_DIR=str(copy / "cache"))


def test_a_game_built_as_before_it_named_its_surface_equals_the_catalogues():
    built = game.Game("pure-9x9-10", "quarry", "Shallow", 81, 10, 3, ("grid",), 0, 9, 9)
    assert built == game.GAMES["pure-9x9-10"]
