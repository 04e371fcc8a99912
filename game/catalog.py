"""The games that exist, read from `games.json`, which the browser client reads too.

A game names its surface and its generator. The code behind those names is in `surfaces.registry`
and `generators.registry`; this module loads neither, so any process may import it.
"""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from types import MappingProxyType
from typing import Any

from game.errors import BadRequest


@dataclass(frozen=True, slots=True)
class Site:
    """A value of a record's `site` under which our games are posted."""

    name: str
    shortest_ms: int
    """A record with a shorter time is not a score."""
    page: str
    default_size: str


@dataclass(frozen=True, slots=True)
class Game:
    """One leaderboard's game. Its boards never change; a new kind of board gets a new id."""

    id: str
    site: str
    name: str
    cells: int
    mines: int
    bbbv_floor: int
    """The 0.1th percentile of 3BV. A board under it is too easy to rank."""
    meshes: tuple[str, ...]
    """The editions of the surface, oldest first."""
    climb_steps: int = 0
    width: int = 0
    """Columns of a grid; 0 on any other surface."""
    height: int = 0
    # The id decides these, so a `Game` built without them equals the catalogue's.
    surface: str = field(default="", compare=False)
    generator: str = field(default="", compare=False)
    deal_fields: tuple[str, ...] = field(default=(), compare=False)
    """Attributes of a `Board` that a witnessed deal reports besides the usual ones."""
    had_other_boards: bool = field(default=False, compare=False)
    """Whether the original game once dealt boards under this id that we cannot make."""
    size: str = field(default="", compare=False)
    """Its name in a page's address, which its hard twin shares."""
    label: str = field(default="", compare=False)
    surface_name: str = field(default="", compare=False)

    @property
    def hard(self) -> bool:
        return self.climb_steps > 0

    @property
    def default_mesh(self) -> str:
        """The edition on which new games are played."""
        return self.meshes[-1]

    @property
    def names_mesh(self) -> bool:
        """Whether a record's `detail` gives the mesh. With one edition there is no need."""
        return len(self.meshes) > 1


def _read_game(entry: Mapping[str, Any]) -> Game:
    for key in ("site", "surface", "generator"):
        if entry[key] not in _CATALOG[f"{key}s"]:
            raise LookupError(f"games.json: {entry['id']} has the unknown {key} {entry[key]!r}")
    climb_steps = entry.get("climbSteps", 0)
    surface = _CATALOG["surfaces"][entry["surface"]]
    # A site's first surface goes without saying.
    usual = next(game["surface"] for game in _CATALOG["games"] if game["site"] == entry["site"])
    name = (
        entry["label"]
        if entry["surface"] == usual
        else f"{surface['name']}, {entry['label'].lower()}"
    )
    return Game(
        id=entry["id"],
        site=entry["site"],
        name=f"{name}, hard" if climb_steps else name,
        cells=entry["cells"],
        mines=entry["mines"],
        bbbv_floor=entry["bbbvFloor"],
        meshes=tuple(surface["meshes"]),
        climb_steps=climb_steps,
        width=entry.get("width", 0),
        height=entry.get("height", 0),
        surface=entry["surface"],
        generator=entry["generator"],
        deal_fields=tuple(_CATALOG["generators"][entry["generator"]]["dealFields"]),
        had_other_boards=surface.get("hadOtherBoards", False),
        size=entry["size"],
        label=entry["label"],
        surface_name=surface["name"],
    )


_CATALOG = json.loads(files("game").joinpath("games.json").read_bytes())

SITES: Mapping[str, Site] = MappingProxyType(
    {
        key: Site(site["name"], site["shortestMs"], site["page"], site["defaultSize"])
        for key, site in _CATALOG["sites"].items()
    }
)
GAMES: Mapping[str, Game] = MappingProxyType(
    {entry["id"]: _read_game(entry) for entry in _CATALOG["games"]}
)


def require_entries(section: str, registry: Collection[str]) -> None:
    """Raise unless a registry has code for every name in a section of the catalogue."""
    if missing := [name for name in _CATALOG[section] if name not in registry]:
        raise LookupError(f"games.json has {section} with no registry entry: {', '.join(missing)}")


def find_game(site: str, game_id: str | None) -> Game | None:
    """The game that a record's `site` and `game` name, if it is one of ours."""
    game = GAMES.get(game_id or "")
    return game if game is not None and game.site == site else None


def game_of_size(site: str, size: str | None, *, hard: bool = False) -> Game:
    """The game that a page's address asks for. An unknown size means the site's default."""
    games = [game for game in GAMES.values() if game.site == site]
    sizes = {game.size: game for game in games if not game.hard}
    sizes |= {game.size: game for game in games if game.hard and hard}
    return sizes.get(size or "") or sizes[SITES[site].default_size]


def require_game(game_id: str) -> Game:
    """The game with this id; `BadRequest` lists the ids if there is none."""
    if game_id not in GAMES:
        raise BadRequest(f"unknown game {game_id!r}; the games are {', '.join(GAMES)}")
    return GAMES[game_id]
