"""Deduction on sets. `shown` maps each open cell to its number."""

from itertools import combinations, permutations


def show(neighbours, mines, shown, cells):
    """Open safe cells, flooding from each 0."""
    waiting = list(cells)
    while waiting:
        cell = waiting.pop()
        if cell not in shown:
            shown[cell] = len(mines.intersection(neighbours[cell]))
            if shown[cell] == 0:
                waiting += neighbours[cell]
    return shown


def clues(neighbours, shown, safe, mines):
    """Each number's unsettled neighbours, and how many mines they hold."""
    found = []
    for cell, number in shown.items():
        cells = {c for c in neighbours[cell] if c not in shown and c not in safe and c not in mines}
        if cells:
            found.append((cells, number - len(mines.intersection(neighbours[cell]))))
    return found


def chase(neighbours, shown, subsets=False):
    safe, mines = set(), set()
    while True:
        settled = len(safe) + len(mines)
        facts = clues(neighbours, shown, safe, mines)
        if subsets:
            facts += [(b - a, m - n) for (a, n), (b, m) in permutations(facts, 2) if a < b]
        for cells, count in facts:
            if count == 0:
                safe |= cells
            elif count == len(cells):
                mines |= cells
        if len(safe) + len(mines) == settled:
            return safe, mines


def brute_force(neighbours, shown, total):
    """Try every placement. None if no placement fits."""
    hidden = set(range(len(neighbours))) - set(shown)
    numbers = [(set(neighbours[cell]), number) for cell, number in shown.items()]
    fits = [
        set(mines)
        for mines in combinations(hidden, total)
        if all(len(cells.intersection(mines)) == number for cells, number in numbers)
    ]
    return (hidden - set.union(*fits), set.intersection(*fits)) if fits else None


def certain(neighbours, shown, total):
    """The same, by listing the placements of each separate stretch of the frontier."""
    safe, mines = chase(neighbours, shown)
    interior = set(range(len(neighbours))) - set(shown) - safe - mines
    remaining = total - len(mines)
    stretches = list(_stretches(clues(neighbours, shown, safe, mines)))
    for cells, _ in stretches:
        interior -= cells

    def totals(chosen):
        sums = {0}
        for _, placements in chosen:
            sums = {a + b for a in sums for b in set(map(len, placements))}
        return sums

    for index, (cells, placements) in enumerate(stretches):
        others = totals(stretches[:index] + stretches[index + 1 :])
        fits = [
            placement
            for placement in placements
            if any(0 <= remaining - len(placement) - other <= len(interior) for other in others)
        ]
        safe |= cells - set.union(*fits)
        mines |= set.intersection(*fits)
    inside = {remaining - used for used in totals(stretches)} & set(range(len(interior) + 1))
    if inside == {0}:
        safe |= interior
    if inside == {len(interior)}:
        mines |= interior
    return safe, mines


def _stretches(facts):
    while facts:
        cells, placements = set(), [set()]
        fact = facts[0]
        while fact:
            facts.remove(fact)
            around, count = fact
            placements = [
                placement.union(more)
                for placement in placements
                if len(placement & around) <= count
                for more in combinations(around - cells, count - len(placement & around))
            ]
            cells |= around
            touching = [other for other in facts if other[0] & cells]
            fact = min(touching, key=lambda other: len(other[0] - cells), default=None)
        yield cells, placements
