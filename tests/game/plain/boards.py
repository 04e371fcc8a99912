"""The generators, 3BV and the judge."""

from tests.game.plain.solver import certain, chase, show
from tests.game.plain.streams import OrbStream, QuarryStream


def grid(width, height):
    places = [(x, y) for y in range(height) for x in range(width)]
    return [
        [cell for cell, (u, v) in enumerate(places) if max(abs(u - x), abs(v - y)) == 1]
        for x, y in places
    ]


def bbbv(neighbours, mines):
    safe = set(range(len(neighbours))) - mines
    shown, regions = {}, 0
    for cell in safe:
        if cell not in shown and mines.isdisjoint(neighbours[cell]):
            show(neighbours, mines, shown, [cell])
            regions += 1
    return regions + len(safe) - len(shown)


def play(neighbours, mines, first):
    """The hard total, or None if the layout is unfair; and what was open at the end."""
    shown, hard_total = show(neighbours, mines, {}, [first]), 0
    while len(shown) + len(mines) < len(neighbours):
        safe, _ = chase(neighbours, shown)
        if not safe:
            safe, _ = certain(neighbours, shown, len(mines))
            hard_total += 1
        if not safe:
            return None, shown
        show(neighbours, mines, shown, safe)
    return hard_total, shown


def unreserved(neighbours, first):
    return [c for c in range(len(neighbours)) if c != first and c not in neighbours[first]]


def normal(neighbours, total, seed, first):
    """The mines in their order, the deals and the repairs; None if there is no board."""
    stream = OrbStream(seed, "mines", len(neighbours), total, first)
    repairs = 0
    for deals in range(1, 202):
        cells = unreserved(neighbours, first)
        stream.shuffle(cells)
        mines = cells[:total]
        for _ in range(40):
            hard_total, shown = play(neighbours, set(mines), first)
            if hard_total is not None:
                return mines, deals, repairs
            known = certain(neighbours, shown, total)[1]
            touched = {other for cell in shown for other in neighbours[cell]}
            front = sorted(touched.intersection(mines) - known)
            interior = sorted(set(cells) - set(shown) - set(mines) - touched)
            if not front or not interior:
                break
            index = mines.index(front[stream.below(len(front))])
            mines[index] = interior[stream.below(len(interior))]
            repairs += 1
    return None


def hard(neighbours, mines, seed, first, steps):
    stream = OrbStream(seed, "hard", len(neighbours), len(mines), first)
    best, _ = play(neighbours, set(mines), first)
    for _ in range(steps):
        index, cell = stream.below(len(mines)), stream.below(len(neighbours))
        if cell not in mines and cell in unreserved(neighbours, first):
            moved = [*mines[:index], cell, *mines[index + 1 :]]
            hard_total, _ = play(neighbours, set(moved), first)
            if hard_total is not None and hard_total >= best:
                mines, best = moved, hard_total
    return mines, best


def clears_by_two_rules(neighbours, mines, first):
    shown = show(neighbours, mines, {}, [first])
    while safe := chase(neighbours, shown)[0] or chase(neighbours, shown, subsets=True)[0]:
        show(neighbours, mines, shown, safe)
    return len(shown) + len(mines) == len(neighbours)


def quarry(width, height, total, seed, first):
    neighbours = grid(width, height)
    stream = QuarryStream(seed, "quarry", width, height, total, first)
    for deals in range(1, 100_001):
        cells = unreserved(neighbours, first)
        for i in range(total):
            j = i + stream.below(len(cells) - i)
            cells[i], cells[j] = cells[j], cells[i]
        if clears_by_two_rules(neighbours, set(cells[:total]), first):
            return cells[:total], deals
    return None


class Player:
    """A game in progress, which judges each move as it is made."""

    def __init__(self, neighbours, mines):
        self.neighbours, self.mines = neighbours, set(mines)
        self.shown, self.flags = {}, set()
        self.ending, self.guesses, self.cracked = "stopped-short", 0, 0

    def move(self, action, cell):
        if self.ending == "won":
            self.ending = "went-on"
        if self.ending != "stopped-short":
            return
        if action == "flag" and cell not in self.shown:
            self.flags ^= {cell}
        if action == "dig":
            self._dig({cell})
        flagged = len(self.flags.intersection(self.neighbours[cell]))
        if action == "chord" and self.shown.get(cell) == flagged > 0:
            self._dig(set(self.neighbours[cell]))

    def _dig(self, cells):
        cells = cells - set(self.shown) - self.flags
        if cells and self.shown:
            if not cells <= certain(self.neighbours, self.shown, len(self.mines))[0]:
                self.guesses += 1
            elif not chase(self.neighbours, self.shown)[0]:
                self.cracked += 1
        if cells & self.mines:
            self.ending = "lost"
            return
        show(self.neighbours, self.mines, self.shown, cells)
        self.flags -= set(self.shown)
        if len(self.shown) + len(self.mines) == len(self.neighbours):
            self.ending = "won"
