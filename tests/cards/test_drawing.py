"""The pictures themselves, and the text that may go in them."""

import pytest
from PIL import ImageChops

from game.board import make_board
from game.catalog import GAMES
from game.surfaces.registry import SURFACES
from indexer.cards.card import Card, CardRow, Clearance, PicturedBoard
from indexer.cards.drawing.layout import draw_png
from indexer.cards.drawing.lettering import choose, fit, fit_alike
from indexer.web.previews.words import format_time, tidy
from tests.cards.reading import opened, shows_mines

ONE_A_SURFACE = {game.surface: game.id for game in GAMES.values() if not game.hard}
CARD = Card(("Orb",), ("43.13",), "replayed", ("Ann", "@ann.test"), ("@ann.test",))


@pytest.mark.parametrize("game", ONE_A_SURFACE.values())
def test_in_a_portrait_the_cells_that_share_a_wall_are_neighbours(game):
    board = make_board(game, "portrait", 3)
    facets = SURFACES[board.game.surface].portray(board.game, board.seed, board.mesh, 3).facets
    at_corner = {}
    for facet in facets:
        for corner in facet.corners:
            point = (round(corner.real, 7), round(corner.imag, 7))
            at_corner.setdefault(point, set()).add(facet.cell)
    assert sum(len(cells) >= 3 for cells in at_corner.values()) > 100
    for cells in at_corner.values():
        assert all(cells - {cell} <= set(board.neighbours(cell)) for cell in cells)


@pytest.mark.parametrize(
    "game",
    [
        game if game in ONE_A_SURFACE.values() else pytest.param(game, marks=pytest.mark.long)
        for game in GAMES
    ],
)
def test_a_cleared_board_of_any_game_makes_a_card_that_other_sites_accept(game):
    assert shows_mines(draw_png(CARD._replace(board=PicturedBoard(game, Clearance.CLEARED))))


def test_a_covered_board_is_the_same_wherever_its_mines_lie():
    one, other = (
        draw_png(CARD._replace(board=PicturedBoard("pure-9x9-10", Clearance.COVERED, seed)))
        for seed in ("one", "other")
    )
    assert one == other
    assert not shows_mines(one)


@pytest.mark.parametrize(
    "name", ["Ann", "Zoë O\u2019Neil", "Nguyễn", "Дмитрий", "Σοφία", "<b>&amp;"]
)
def test_a_name_that_needs_no_shaping_is_drawn(name):
    assert choose((name, "@ann.test")) == name


def test_a_letter_and_its_accent_are_drawn_as_one():
    assert choose(("Zoe\u0308",)) == "Zo\u00eb"


@pytest.mark.parametrize(
    "name",
    [
        *(
            "山田太郎",
            "김민준",
            "محمد",
            "שרה",
            "प्रिया",
            "สมชาย",
            "Ann 🌸",
            "👩‍👩‍👧",
            "🇯🇵",
            "\U0001d4d0",
        ),
        *("Z\u0351\u036b\u0343a", "\u3164", "\u2800", "A\u200bnn", "\ue000", "A\nnn", "\ufffe"),
    ],
)
def test_any_other_falls_back_to_the_handle(name):
    assert choose((name, "@ann.test")) == "@ann.test"


def test_long_text_is_cut_and_a_handle_keeps_its_domain():
    name, handle = fit("W" * 64, 500, 46, 30), fit(f"@{'a' * 60}.example.com", 500, 46, 30)
    assert name.text.endswith("W…")
    assert handle.text.startswith("@aa")
    assert handle.text.endswith(".example.com")
    assert 440 < min(name.width, handle.width) <= max(name.width, handle.width) <= 500


def test_a_column_has_the_one_size_at_which_its_longest_fits():
    short, long = fit_alike([("Ann", 300), ("Annabel Annesley", 300)], 38, 30)
    assert (short.font.size, long.font.size, long.text) == (30, 30, "Annabel Annesley")


def test_no_text_reaches_the_board_or_the_margin():
    long = ("W" * 64,)
    board = PicturedBoard("pure-9x9-10", Clearance.COVERED)
    rows = (CardRow(long, long, "witnessed", 1, "@" + "w" * 64),)
    for card, limit in ((CARD._replace(board=board), 575), (CARD._replace(rows=rows), 1140)):
        full = card._replace(
            heading=long, headline=long, name=long, note=("M" * 64,), instance=long
        )
        changed = ImageChops.difference(opened(draw_png(card)), opened(draw_png(full)))
        assert changed.getbbox()[2] <= limit


def test_a_strangers_text_loses_whatever_affects_the_text_around_it():
    assert tidy(" A\u202en\x00n\u200f\u2066\n\u2028B\ud800 ") == "Ann B"
    assert tidy("Z" + "\u0351" * 300) == "Z" + "\u0351" * 4
    assert tidy("é" * 500) == "é" * 64 + "…"
    assert tidy("👩‍👩‍👧 محمد") == "👩‍👩‍👧 محمد"


def test_a_time_reads_as_on_the_pages():
    times = [format_time(ms) for ms in (999, 43_139, 60_000, 605_050, 3_600_000)]
    assert times == ["0.99", "43.13", "1:00.00", "10:05.05", "1:00:00.00"]
