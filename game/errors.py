"""What the engine raises."""


class GameError(Exception):
    """The base of every error that the engine raises on purpose."""


class BadRequest(GameError, ValueError):
    """No such game, mesh or cell, or a position that no placement of mines explains."""


class BadReplay(GameError, ValueError):
    """A replay that cannot be decoded, breaks a limit or does not fit its board."""


class Undecided(GameError):
    """The exact solver reached its step limit, so nothing is known either way."""


class NoBoard(GameError):
    """The generator used up its deals without finding a fair board."""
