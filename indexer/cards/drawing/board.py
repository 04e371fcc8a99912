"""A board, in the look that the game gives it."""

from collections.abc import Sequence
from functools import cache

from PIL import Image, ImageDraw

from game.board import Board, make_board
from game.surfaces.portrait import Facet, Portrait
from game.surfaces.registry import SURFACES
from indexer.cards.card import Clearance, PicturedBoard
from indexer.cards.drawing import palette
from indexer.cards.drawing.lettering import font_of
from indexer.cards.drawing.palette import Colour, mix, shade

FINE = 3  # Pillow's shapes have hard edges, so they are drawn this much larger, and reduced

_FLAG = 0  # among the glyphs, which are otherwise the numbers
_GLYPH_PIXELS = 120
_CORNER_PIXELS = 22
_PLATE_PIXELS = 10
_OPENED_REACH = 0.55  # how far a begun board is open, in its portrait's units


def draw_board(pictured: PicturedBoard, width: int, most_height: int) -> Image.Image:
    """As large as fits, and transparent outside its frame."""
    board = make_board(pictured.game, pictured.seed, pictured.first, pictured.mesh)
    portrait = SURFACES[board.game.surface].portray(board.game, board.seed, board.mesh, board.first)
    width = min(width, int(most_height / portrait.height))
    # A grid ends, so it lies on a plate. The other surfaces go on past their frames.
    margin = _PLATE_PIXELS if board.game.width else 0
    size = width * FINE, round((width - 2 * margin) * portrait.height + 2 * margin) * FINE
    canvas = Image.new("RGB", size, palette.CORE)
    scale, middle = size[0] / 2 - margin * FINE, complex(*size) / 2
    facets = [_placed(facet, scale, middle) for facet in portrait.facets]
    _paint(canvas, facets, board, _known_cells(board, portrait, pictured.progress))

    frame = Image.new("L", size)
    radius = size[0] / 2 if portrait.is_round else _CORNER_PIXELS * FINE
    ImageDraw.Draw(frame).rounded_rectangle((0, 0, size[0] - 1, size[1] - 1), radius, 255)
    picture = canvas.reduce(FINE)
    picture.putalpha(frame.reduce(FINE))
    return picture


def _known_cells(board: Board, portrait: Portrait, progress: Clearance) -> set[int]:
    """Those that are open or flagged."""
    if progress is not Clearance.BEGUN:
        return set(range(board.game.cells) if progress is Clearance.CLEARED else ())
    mines, numbers = set(board.mines), board.numbers
    patches = (
        [facet.cell for facet in portrait.facets if abs(facet.centre - middle) < _OPENED_REACH]
        for middle in (0.35 * portrait.height * 1j ** (turn / 2) for turn in range(8))
    )
    near = max(patches, key=lambda patch: len(mines.intersection(patch)))  # the liveliest
    known = set(near)
    for cell in near:  # which grows, as a blank opens its neighbours
        if not numbers[cell] and cell not in mines:
            near += (fresh := set(board.neighbours(cell)) - known)
            known |= fresh
    return known


def _placed(facet: Facet, scale: float, middle: complex) -> Facet:
    return facet._replace(
        corners=[middle + scale * corner for corner in facet.corners],
        centre=middle
        + scale * sum(facet.corners) / len(facet.corners) / 2
        + scale * facet.centre / 2,
        right=scale * facet.right,
        down=scale * facet.down,
    )


def _paint(canvas: Image.Image, facets: Sequence[Facet], board: Board, known: set[int]) -> None:
    pen, numbers, mines = ImageDraw.Draw(canvas), board.numbers, set(board.mines)
    for facet in facets:
        outline, number = _rounded(facet), numbers[facet.cell]
        if facet.cell in known and facet.cell not in mines:
            fill = shade(palette.OPEN if number else palette.BLANK, facet.light)
            pen.polygon([(point.real, point.imag) for point in outline], fill)
            if number:
                ink = palette.NUMBERS[min(number, len(palette.NUMBERS)) - 1]
                _stamp(canvas, facet, number, mix(fill, ink, min(1, 0.6 + facet.light)))
            continue
        # A raised tile shows its edge below its face.
        ramp = palette.FLAGGED if facet.cell in known else palette.HIDDEN
        edge = mix(palette.CORE, shade(ramp, 0.7 * facet.light), 0.74)
        pen.polygon([(point.real, point.imag) for point in outline], edge)
        top = facet.centre - 0.45 * facet.down
        face = (top + 0.98 * (p - top).real + 0.92j * (p - top).imag for p in outline)
        pen.polygon([(point.real, point.imag) for point in face], shade(ramp, facet.light))
        if facet.cell in known:
            _stamp(
                canvas, facet._replace(centre=facet.centre - 0.04 * facet.down), _FLAG, palette.INK
            )


def _rounded(facet: Facet) -> list[complex]:
    """The cell's outline, drawn in from its walls, and with each corner a curve."""
    corners = [facet.centre + 0.92 * (corner - facet.centre) for corner in facet.corners]
    radius, outline = 0.17 * max(abs(facet.right), abs(facet.down)), []
    for index, corner in enumerate(corners):
        back, on = (corners[(index + way) % len(corners)] - corner for way in (-1, 1))
        back, on = (wall * min(0.5, radius / (abs(wall) or 1)) for wall in (back, on))
        outline += [corner + back * (1 - t) ** 2 + on * t**2 for t in (0, 0.25, 0.5, 0.75, 1)]
    return outline


def _stamp(canvas: Image.Image, facet: Facet, glyph: int, colour: Colour) -> None:
    """Lays a glyph on a cell, foreshortened as the cell is."""
    right, down = facet.right / _GLYPH_PIXELS, facet.down / _GLYPH_PIXELS
    area = right.real * down.imag - right.imag * down.real
    longest = max(abs(right), abs(down))
    if area < 0.2 * longest**2:  # seen edge on
        return
    # A cell that is smaller than most gets a smaller glyph.
    share = min(1, max(0.6, 1.1 * (_area_of(facet) / area) ** 0.5 / _GLYPH_PIXELS))
    right, down, area = share * right, share * down, share**2 * area
    reach = round(0.42 * share * longest * _GLYPH_PIXELS)
    # Pillow wants the way back, from the canvas to the glyph.
    a, b, d, e = down.imag / area, -down.real / area, -right.imag / area, right.real / area
    half = _GLYPH_PIXELS / 2
    back = (a, b, half - (a + b) * reach, d, e, half - (d + e) * reach)
    mask = _glyph(glyph).transform((2 * reach, 2 * reach), Image.Transform.AFFINE, back)
    canvas.paste(colour, (round(facet.centre.real) - reach, round(facet.centre.imag) - reach), mask)


def _area_of(facet: Facet) -> float:
    walls = zip(facet.corners, [*facet.corners[1:], facet.corners[0]], strict=True)
    return abs(sum((start.conjugate() * end).imag for start, end in walls)) / 2


@cache
def _glyph(glyph: int) -> Image.Image:
    """On the 24 by 24 grid of the client's `board/glyphs.ts`."""
    mask, unit = Image.new("L", (_GLYPH_PIXELS, _GLYPH_PIXELS)), _GLYPH_PIXELS // 24
    pen = ImageDraw.Draw(mask)
    if glyph == _FLAG:
        pen.polygon([(x * unit, y * unit) for x, y in ((9, 5), (18, 9.2), (9, 13.4))], 255)
        pen.rounded_rectangle([unit * n for n in (7.8, 5, 9.8, 19)], unit, 255)
    else:
        pen.text((12 * unit, 17.8 * unit), str(glyph), 255, font_of(16 * unit), anchor="ms")
    return mask
