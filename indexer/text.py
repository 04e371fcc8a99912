"""Strangers' text on its way to a log or a terminal."""


def printable(text: str, limit: int = 300) -> str:
    """Escape line breaks, control codes and direction overrides, and cut at `limit`."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:limit])
    return shown + "…" if len(text) > limit else shown
