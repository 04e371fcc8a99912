"""The games that exist: their ids, sizes and 3BV floors."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

from game.errors import BadRequest

ORB = "orb"
QUARRY = "quarry"

ORB_MESHES = ("plain", "even")
QUARRY_MESHES = ("grid",)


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
    """The editions of the surface, oldest first. Quarry has one, which records do not name."""
    climb_steps: int = 0
    width: int = 0
    """Columns of a Quarry grid; 0 for Orb."""
    height: int = 0

    @property
    def hard(self) -> bool:
        return self.climb_steps > 0

    @property
    def default_mesh(self) -> str:
        """The edition on which new games are played."""
        return self.meshes[-1]


def _orb(size: str, cells: int, mines: int, steps: int, floor: int) -> tuple[Game, Game]:
    normal_id, hard_id = f"pure-{cells}-{mines}", f"hard-{cells}-{mines}-{steps}"
    return (
        Game(normal_id, ORB, size, cells, mines, floor, ORB_MESHES),
        Game(hard_id, ORB, f"{size}, hard", cells, mines, floor, ORB_MESHES, steps),
    )


def _quarry(name: str, width: int, height: int, mines: int, floor: int) -> Game:
    game_id = f"pure-{width}x{height}-{mines}"
    return Game(
        game_id, QUARRY, name, width * height, mines, floor, QUARRY_MESHES, 0, width, height
    )


GAMES: Mapping[str, Game] = MappingProxyType(
    {
        game.id: game
        for game in (
            *_orb("Small", 160, 28, steps=600, floor=14),
            *_orb("Medium", 320, 62, steps=600, floor=46),
            *_orb("Large", 600, 132, steps=500, floor=125),
            *_orb("Huge", 1000, 250, steps=350, floor=265),
            _quarry("Shallow", 9, 9, 10, floor=3),
            _quarry("Seam", 12, 12, 22, floor=15),
            _quarry("Deep", 16, 14, 40, floor=35),
            _quarry("Expert", 30, 16, 99, floor=117),
        )
    }
)


def find_game(site: str, game_id: str | None) -> Game | None:
    """The game that a record's `site` and `game` name, if it is one of ours."""
    game = GAMES.get(game_id or "")
    return game if game is not None and game.site == site else None


def require_game(game_id: str) -> Game:
    """The game with this id; `BadRequest` lists the ids if there is none."""
    if game_id not in GAMES:
        raise BadRequest(f"unknown game {game_id!r}; the games are {', '.join(GAMES)}")
    return GAMES[game_id]
