"""The dark theme of the client's `styles/tokens.css` and `board/palette.ts`."""

from collections.abc import Sequence

Colour = tuple[int, int, int]


def _rgb(value: int) -> Colour:
    return value >> 16, value >> 8 & 255, value & 255


def _ramp(*stops: int) -> list[Colour]:
    return [_rgb(stop) for stop in stops]


PAGE, GLOW, PANEL, RAISED = _ramp(0x090C1A, 0x171D45, 0x11162B, 0x1C2340)
TEXT, MUTED, ACCENT = _ramp(0xEDF0FF, 0x98A1C8, 0x97A4FF)
TEAL, AMBER, DANGER = _ramp(0x3EE0CB, 0xFFC24D, 0xFF8A94)
CORE, HALO, INK = _ramp(0x060815, 0x5A6BFF, 0x151936)

# Each runs from shadow to full light.
OPEN = _ramp(0x141A36, 0x1E264A, 0x2F3A68)
BLANK = _ramp(0x10152D, 0x171D3B, 0x212A4F)
HIDDEN = _ramp(0x2A2280, 0x3A30AC, 0x484AD6, 0x5C7AF2, 0x8DBCFF)
FLAGGED = _ramp(0xA05A1C, 0xD9862E, 0xF5AD3C, 0xFFD470)

NUMBERS = _ramp(0x86C5FF, 0x63E6B0, 0xFF9490, 0xD0ADFF, 0xFFCB6B, 0x6BE4F0, 0xFFFFFF)
LEVELS = {"witnessed": TEAL, "vouched": TEAL, "replayed": ACCENT, "rejected": DANGER}


def mix(one: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return red, green, blue


def shade(ramp: Sequence[Colour], light: float) -> Colour:
    along = min(max(light, 0), 1) * (len(ramp) - 1)
    stop = min(int(along), len(ramp) - 2)
    return mix(ramp[stop], ramp[stop + 1], along - stop)
