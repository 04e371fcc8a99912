"""Where each part of a card goes."""

from collections.abc import Sequence
from functools import cache
from io import BytesIO

from PIL import Image, ImageDraw, ImageFilter

from indexer.cards.card import HEIGHT, WIDTH, Card, CardRow
from indexer.cards.drawing import palette
from indexer.cards.drawing.board import FINE, draw_board
from indexer.cards.drawing.lettering import Fitted, choose, fit, fit_alike
from indexer.cards.drawing.palette import Colour, mix

_LEFT = 64
_BOARD_MIDDLE, _BOARD_WIDTH, _BOARD_HEIGHT = 886, 572, 550
_BESIDE_BOARD = 500  # the width left for text
_FULL_WIDTH = WIDTH - 2 * _LEFT
_ROW_TOP, _ROW_PITCH, _ROW_HEIGHT = 268, 82, 72
_LEVEL_COLUMN = 220
_HALO_COARSENESS = 6  # a blur has no detail, so it is made this much smaller
# A value at these levels is no achievement, so it is drawn faint, and its board dark.
_IN_DOUBT = ("rejected", "pending")


def draw_png(card: Card) -> bytes:
    image = _backdrop().copy()
    if card.board:
        board = draw_board(card.board, _BOARD_WIDTH, _BOARD_HEIGHT)
        _place_board(image, board, in_doubt=card.level in _IN_DOUBT)
    if card.rows:
        _draw_table(image, card)
    else:
        _draw_headline(image, card, _BESIDE_BOARD if card.board else _FULL_WIDTH)
    file = BytesIO()
    image.save(file, "PNG", compress_level=3)
    return file.getvalue()


@cache
def _backdrop() -> Image.Image:
    image = Image.new("RGB", (WIDTH, HEIGHT), palette.PAGE)
    glow = Image.radial_gradient("L").point(lambda far: max(0, 255 - far * 10 // 7))
    glow = glow.resize((1500, 1500), Image.Resampling.BILINEAR)
    image.paste(palette.GLOW, (_BOARD_MIDDLE - 750, HEIGHT // 2 - 750), glow)
    return image


def _place_board(image: Image.Image, board: Image.Image, *, in_doubt: bool) -> None:
    x, y = _BOARD_MIDDLE - board.width // 2, (HEIGHT - board.height) // 2
    frame = board.getchannel("A")
    if in_doubt:
        image.paste(board.convert("L"), (x, y), frame.point(lambda alpha: alpha * 0.3))
        return
    halo = Image.new("L", image.size)
    halo.paste(150, (x, y), frame)
    halo = halo.reduce(_HALO_COARSENESS).filter(ImageFilter.GaussianBlur(3.5))
    image.paste(palette.HALO, None, halo.resize(image.size, Image.Resampling.BILINEAR))
    image.paste(board, (x, y), frame)


def _draw_headline(image: Image.Image, card: Card, width: int) -> None:
    _draw_instance(image, card, _LEFT, width)
    headline, name, note = map(choose, (card.headline, card.name, card.note))
    # Without a level the rest closes up, and stays in the middle.
    y = 200 if card.level else 238
    _write(image, _LEFT, y, fit(choose(card.heading), width, 38, 26), palette.ACCENT)
    colour = palette.MUTED if card.level in _IN_DOUBT else palette.TEXT
    fitted = fit(headline, width, 84 if card.level in _IN_DOUBT else 140, 56)
    y += 34 + round(0.73 * fitted.font.size)
    _write(image, _LEFT - 3, y, fitted, colour)
    if card.level == "rejected":
        _fill_box(image, _LEFT - 6, y - round(0.38 * fitted.font.size), fitted.width + 8, 6, colour)
    if card.level:
        y += max(0, round(fitted.font.getbbox(fitted.text, anchor="ls")[3]) - 12)  # a descender
        _draw_level(image, _LEFT, y + 30, card.level, 32, choose(card.badge))
        y += 84
    if name:
        y += 76
        _write(image, _LEFT, y, fit(name, width, 46, 30), colour)
    if note not in (name, headline):
        _write(image, _LEFT, y + 48, fit(note, width, 30, 24, bold=False), palette.MUTED)


def _draw_table(image: Image.Image, card: Card) -> None:
    _draw_instance(image, card, _LEFT, _FULL_WIDTH // 2)
    heading = fit(choose(card.heading), _FULL_WIDTH // 2 - 40, 32, 24)
    _write(image, WIDTH - _LEFT - heading.width, 88, heading, palette.ACCENT)
    headline, note = choose(card.headline), choose(card.note)
    has_note = note not in ("", headline)
    _write(image, _LEFT, 188 if has_note else 212, fit(headline, _FULL_WIDTH, 72, 44), palette.TEXT)
    if has_note:
        _write(image, _LEFT, 236, fit(note, _FULL_WIDTH, 30, 24, bold=False), palette.MUTED)
    _draw_rows(image, card.rows)


def _draw_rows(image: Image.Image, rows: Sequence[CardRow]) -> None:
    """The values and levels take what width they need, and the names have the rest."""
    margin, right = _LEFT + 26, WIDTH - _LEFT - 26
    left = margin + (54 if any(row.place for row in rows) else 0)
    values = fit_alike([(choose(row.value), 250) for row in rows], 42, 26)
    level_at = right - round(max(value.width for value in values)) - _LEVEL_COLUMN
    room = level_at - left - 24
    texts = [choose(row.label) for row in rows]
    asides = ["" if row.aside == text else row.aside for row, text in zip(rows, texts, strict=True)]
    # A display name gives way to its handle, down to half of the room.
    widths = [room - (fit(aside, room / 2, 24, 24, bold=False).width + 14) for aside in asides]
    labels = fit_alike(list(zip(texts, widths, strict=True)), 38, 30)
    for index, (row, label, aside, value) in enumerate(
        zip(rows, labels, asides, values, strict=True)
    ):
        top = _ROW_TOP + index * _ROW_PITCH
        baseline = top + 50
        _fill_box(image, _LEFT, top, _FULL_WIDTH, _ROW_HEIGHT, palette.RAISED, radius=16)
        if row.place is not None:
            colour = palette.AMBER if row.place <= 3 else palette.MUTED
            _write(image, margin, baseline, fit(str(row.place), 40, 38, 38), colour)
        _write(image, left, baseline, label, palette.TEXT)
        handle = fit(aside, room - label.width - 14, 24, 24, bold=False)
        _write(image, left + label.width + 14, baseline, handle, palette.MUTED)
        _draw_level(image, level_at, top + 14, row.level, 26)
        _write(image, right - value.width, baseline, value, palette.TEXT)


def _draw_instance(image: Image.Image, card: Card, x: int, width: int) -> None:
    ball = _ball()
    image.paste(ball, (x, 57), ball)
    _write(image, x + 54, 88, fit(choose(card.instance), width - 54, 32, 24), palette.TEXT)


def _draw_level(
    image: Image.Image, x: int, top: int, level: str, size: int, text: str = ""
) -> None:
    colour = palette.LEVELS.get(level, palette.MUTED)
    text = f"✓ {level}" if level == "witnessed" else text or level
    label = fit(text, _FULL_WIDTH - 2 * size, size, size)
    height, padding = round(1.7 * size), round(0.6 * size)
    fill = mix(palette.PANEL, colour, 0.22)
    _fill_box(image, x, top, label.width + 2 * padding, height, fill, radius=height // 2)
    _write(image, x + padding, top + round(1.2 * size), label, colour)


def _write(image: Image.Image, x: float, baseline: int, fitted: Fitted, colour: Colour) -> None:
    ImageDraw.Draw(image).text((round(x), baseline), fitted.text, colour, fitted.font, anchor="ls")


def _fill_box(
    image: Image.Image, x: int, y: int, width: float, height: int, colour: Colour, radius: int = 3
) -> None:
    mask = Image.new("L", (round(width) * FINE, height * FINE))
    box = (0, 0, mask.width - 1, mask.height - 1)
    ImageDraw.Draw(mask).rounded_rectangle(box, radius * FINE, 255)
    image.paste(colour, (x, y), mask.reduce(FINE))


@cache
def _ball() -> Image.Image:
    """The mark in the masthead."""
    size = 40 * FINE
    ball, mask = Image.new("RGB", (size, size)), Image.new("L", (size, size))
    for radius in range(size, 0, -1):
        colour = palette.shade(palette.HIDDEN, 1.05 - 1.2 * radius / size)
        ImageDraw.Draw(ball).circle((0.34 * size, 0.3 * size), radius, colour)
    ImageDraw.Draw(mask).ellipse((0, 0, size - 1, size - 1), 255)
    ball.putalpha(mask)
    return ball.reduce(FINE)
