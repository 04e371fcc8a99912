"""Which text can be drawn, and how it is made to fit.

Pillow shapes text only with a system library that a server may lack. So nothing is shaped, and only
scripts that need no shaping are drawn, the same on every machine.
"""

import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

import regex
from PIL import ImageFont

from indexer.cards.card import Wording

# No marks: NFC has joined those that it can to their letters, and the rest would need placing.
_NEEDS_NO_SHAPING = regex.compile(
    r"[[\p{Latin}\p{Greek}\p{Cyrillic}\p{Common}]&&[\p{L}\p{N}\p{P}\p{S} ]]+", regex.V1
)
_IN_NO_FONT = "\uffff"
_SIZE_STEP = 4


class Fitted(NamedTuple):
    text: str
    font: ImageFont.FreeTypeFont

    @property
    def width(self) -> float:
        return self.font.getlength(self.text)


@cache
def font_of(size: int, *, bold: bool = True) -> ImageFont.FreeTypeFont:
    file = files("indexer.cards") / "fonts" / f"Inter-{'Bold' if bold else 'Medium'}.otf"
    return ImageFont.truetype(str(file), size, layout_engine=ImageFont.Layout.BASIC)


def choose(wording: Wording) -> str:
    """Empty if none of it can be drawn."""
    for text in wording:
        text = unicodedata.normalize("NFC", text)
        if _NEEDS_NO_SHAPING.fullmatch(text) and all(map(_has_glyph, text.replace(" ", ""))):
            return text
    return ""


def fit(text: str, width: float, largest: int, smallest: int, *, bold: bool = True) -> Fitted:
    """As large as fits, and cut if it is too long at the smallest size."""
    for size in (*range(largest, smallest, -_SIZE_STEP), smallest):
        fitted = Fitted(text, font_of(size, bold=bold))
        if fitted.width <= width:
            return fitted
    kept = len(text)
    while fitted.width > width and kept > 1:
        kept = max(1, min(kept - 1, int(kept * width / fitted.width) + 1))
        fitted = fitted._replace(text=_cut(text, kept))
    return fitted


def fit_alike(column: Sequence[tuple[str, float]], largest: int, smallest: int) -> list[Fitted]:
    """Each text in its own width, and all at one size."""
    size = round(min(fit(text, width, largest, smallest).font.size for text, width in column))
    return [fit(text, width, size, size) for text, width in column]


def _cut(text: str, kept: int) -> str:
    # A handle keeps its end, which says whose domain it is.
    end = kept * 3 // 5 if text.startswith("@") else 0
    return f"{text[: kept - end].rstrip()}…{text[len(text) - end :]}"


@lru_cache(maxsize=4096)
def _has_glyph(character: str) -> bool:
    ink = _ink(character)
    return any(ink) and ink != _ink(_IN_NO_FONT)


def _ink(character: str) -> bytes:
    return bytes(font_of(24).getmask(character))
