"""The exact solver: what every placement of the remaining mines has in common.

It sweeps the frontier, the unsettled cells that touch a number, one cell at a time. A state is
how many mines each half-swept number has been given so far. Placements that reach the same
state have the same future, so the states form a narrow graph with a layer for each cell, in
which every path from end to end is one placement. Bitsets of mine totals, passed forwards and
then backwards, keep the paths that agree with the total.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from game.errors import Undecided
from game.jit import Cells, Counts, Integers, inline, routine, wide
from game.solver.chase import (
    MINE,
    MINES_LEFT,
    OPEN,
    OUTLOOK,
    SAFES_LEFT,
    STATUS,
    UNSETTLED,
    Position,
    count_status,
    is_clue,
)
from game.surfaces.surface import Surface, around

MAYBE_SAFE, MAYBE_MINE = 1, 2
"""The bits of an unsettled cell's outlook. Just one of them means that it is certain."""

STEP_LIMIT = 1 << 20
"""The most states that one position may take."""

_USUAL_STEPS = 1 << 12
_SLOTS = 32  # half-swept numbers at once: four bits each, in two words
_SLOT_MAX = 15
_TOTALS = 62  # mine totals in one word of a bitset
_ALL_TOTALS = (1 << _TOTALS) - 1
_DEAD, _START = 0, 1  # the states that every graph begins with
_SWEPT = 4  # marks a frontier cell's outlook while the graph is built

_Result = TypeVar("_Result")


class Sweep(NamedTuple):
    """Room for the solver."""

    unswept: Counts
    """For each number, how many of its unsettled neighbours are still to come."""
    slot: Counts
    """For each half-swept number, where the states keep its mines."""
    active: Cells
    """The half-swept numbers."""
    order: Cells
    """The cell of each layer."""
    layers: Integers
    """The first state of each layer."""
    keys: Integers
    onward: NDArray[np.uint32]
    """For each state, the next one if the layer's cell is safe, and if it is a mine."""
    lookup: NDArray[np.uint32]
    """A hash table of the layer being built."""
    reached: Integers
    """For each state, the totals of mines with which it can be reached."""
    viable: Integers
    """For each state, the totals with which it can be completed."""


def new_sweep(cells: int, mines: int, steps: int) -> Sweep:
    words = mines // _TOTALS + 1
    return Sweep(
        np.empty(cells, np.int8),
        np.empty(cells, np.int8),
        np.empty(_SLOTS, np.uint16),
        np.empty(cells, np.uint16),
        np.empty(cells + 2, np.int64),
        np.empty((steps, 2), np.int64),
        np.empty((steps, 2), np.uint32),
        np.empty(4 * steps, np.uint32),
        np.empty((words, steps), np.int64),
        np.empty((words, steps), np.int64),
    )


def with_sweep(cells: int, mines: int, work: Callable[[Sweep], _Result]) -> _Result:
    """Run `work` with a little room, and if that is not enough, again with all it may have."""
    try:
        return work(new_sweep(cells, mines, _USUAL_STEPS))
    except Undecided:
        return work(new_sweep(cells, mines, STEP_LIMIT))


@routine
def deduce(surface: Surface, position: Position, sweep: Sweep, mines: int) -> int:
    """Write every unsettled cell's outlook, once the chase has stalled.

    Returns the steps taken, or raises `Undecided`. If no placement fits, every outlook is 0.
    """
    facts = position.facts
    remaining = mines - count_status(position, MINE)
    swept = _build_graph(surface, position, sweep)
    interior = count_status(position, UNSETTLED) - swept
    words = min(remaining, swept) // _TOTALS + 1
    _pass_forwards(sweep, swept, words)
    outlook = _accept_totals(sweep, swept, words, remaining, interior)
    for cell in range(facts.shape[1]):
        facts[OUTLOOK, cell] = outlook if facts[STATUS, cell] == UNSETTLED else 0
    _pass_backwards(position, sweep, swept, words)
    return wide(sweep.layers[swept + 1])


@inline
def _build_graph(surface: Surface, position: Position, sweep: Sweep) -> int:
    """Sweep the whole frontier, and return the number of its cells."""
    facts = position.facts
    for cell in range(facts.shape[1]):
        facts[OUTLOOK, cell] = 0
        sweep.unswept[cell] = facts[MINES_LEFT, cell] + facts[SAFES_LEFT, cell]
        sweep.slot[cell] = -1
    sweep.layers[0], sweep.layers[1] = _START, _START + 1
    sweep.keys[_START, 0] = sweep.keys[_START, 1] = 0
    swept = slots = active = 0
    for start in range(facts.shape[1]):
        clue = start if is_clue(position, start) & (sweep.slot[start] < 0) else -1
        while clue >= 0:
            for cell in around(surface, clue):
                if facts[STATUS, cell] == UNSETTLED and facts[OUTLOOK, cell] != _SWEPT:
                    facts[OUTLOOK, cell] = _SWEPT
                    sweep.order[swept] = cell
                    slots, active = _add_layer(surface, position, sweep, swept, slots, active)
                    swept += 1
            clue = _nearest_to_done(sweep, active)
    return swept


@inline
def _nearest_to_done(sweep: Sweep, active: int) -> int:
    """The half-swept number to finish next, or -1. The greedy choice keeps layers narrow."""
    best, fewest = -1, 127
    for index in range(active):
        clue = wide(sweep.active[index])
        if sweep.unswept[clue] <= fewest:
            best, fewest = clue, wide(sweep.unswept[clue])
    return best


@inline
def _add_layer(
    surface: Surface, position: Position, sweep: Sweep, layer: int, slots: int, active: int
) -> tuple[int, int]:
    """Try a layer's cell both ways from each of its states.

    `slots` has a bit for each slot in use, and `active` counts them; both are returned.
    """
    facts, keys, onward = position.facts, sweep.keys, sweep.onward
    first, end = sweep.layers[layer], sweep.layers[layer + 1]
    for state in range(first, end):
        onward[state, 0] = onward[state, 1] = 1
    add_low = add_high = done_low = done_high = freed = 0
    for clue in around(surface, sweep.order[layer]):
        if facts[STATUS, clue] != OPEN:
            continue
        if sweep.slot[clue] < 0:
            slots = _activate(position, sweep, clue, slots, active)
            active += 1
        slot, wanted = wide(sweep.slot[clue]), wide(facts[MINES_LEFT, clue])
        unswept = sweep.unswept[clue] - 1
        sweep.unswept[clue] = unswept
        word, shift = slot >> 4, 4 * (slot & 15)
        for state in range(first, end):
            missing = wanted - (keys[state, word] >> shift & _SLOT_MAX)
            onward[state, 0] &= missing <= unswept
            onward[state, 1] &= missing > 0
        done = 0 if unswept else _SLOT_MAX << shift
        if word:
            add_high, done_high = add_high | 1 << shift, done_high | done
        else:
            add_low, done_low = add_low | 1 << shift, done_low | done
        freed |= (unswept == 0) << slot
    sweep.layers[layer + 2] = _merge(sweep, first, end, (add_low, add_high), (done_low, done_high))
    return slots & ~freed, _retire(sweep, active)


@inline
def _activate(position: Position, sweep: Sweep, clue: int, slots: int, active: int) -> int:
    if active == _SLOTS or position.facts[MINES_LEFT, clue] > _SLOT_MAX:
        raise Undecided("the frontier is too wide for the exact solver")
    slot = 0
    while slots >> slot & 1:
        slot += 1
    sweep.slot[clue] = slot
    sweep.active[active] = clue
    return slots | 1 << slot


@inline
def _retire(sweep: Sweep, active: int) -> int:
    kept = 0
    for index in range(active):
        clue = sweep.active[index]
        sweep.active[kept] = clue
        kept += sweep.unswept[clue] > 0
    return kept


@inline
def _merge(sweep: Sweep, first: int, end: int, add: tuple[int, int], done: tuple[int, int]) -> int:
    """Make the next layer from the allowed moves, one state for each key; return its end."""
    keys, onward, lookup = sweep.keys, sweep.onward, sweep.lookup
    if end + 2 * (end - first) > len(keys):
        raise Undecided("the exact solver reached its step limit")
    size = 16
    while size < 4 * (end - first):
        size *= 2
    for bucket in range(size):
        lookup[bucket] = _DEAD
    made = end
    for state in range(first, end):
        for mine in range(2):
            if onward[state, mine] == _DEAD:
                continue
            low = keys[state, 0] + mine * add[0] & ~done[0]
            high = keys[state, 1] + mine * add[1] & ~done[1]
            bucket = _scramble(low, high) & size - 1
            found = wide(lookup[bucket])
            while found != _DEAD and (keys[found, 0] != low or keys[found, 1] != high):
                bucket = bucket + 1 & size - 1
                found = wide(lookup[bucket])
            if found == _DEAD:
                found = lookup[bucket] = made
                keys[made, 0], keys[made, 1] = low, high
                made += 1
            onward[state, mine] = found
    return made


@inline
def _scramble(low: int, high: int) -> int:
    mixed = low + high * 0x2545F4914F6CDD1D
    return (mixed ^ mixed >> 31) * 0x5851F42D4C957F2D >> 36


@inline
def _pass_forwards(sweep: Sweep, swept: int, words: int) -> None:
    reached, onward = sweep.reached, sweep.onward
    for word in range(words):
        for state in range(sweep.layers[swept + 1]):
            reached[word, state] = 0
        reached[word, _START] = word == 0
        for state in range(_START, sweep.layers[swept]):
            totals = reached[word, state]
            carry = reached[word - 1, state] >> _TOTALS - 1 if word else 0
            reached[word, onward[state, 0]] |= totals
            reached[word, onward[state, 1]] |= totals << 1 & _ALL_TOTALS | carry


@inline
def _accept_totals(sweep: Sweep, swept: int, words: int, remaining: int, interior: int) -> int:
    """Mark the frontier's totals that the interior can make up; return the interior's outlook."""
    outlook = 0
    for word in range(words):
        sweep.viable[word, _DEAD] = 0
        most = remaining - word * _TOTALS
        fewest = most - interior
        # The last layer has one state, or none if the numbers contradict each other.
        for state in range(sweep.layers[swept], sweep.layers[swept + 1]):
            sweep.viable[word, state] = _totals_between(fewest, most)
            if sweep.reached[word, state] & _totals_between(fewest + 1, most):
                outlook |= MAYBE_SAFE
            if sweep.reached[word, state] & _totals_between(fewest, most - 1):
                outlook |= MAYBE_MINE
    return outlook


@inline
def _totals_between(fewest: int, most: int) -> int:
    fewest, most = max(fewest, 0), min(most, _TOTALS - 1)
    return (2 << most) - (1 << fewest) if fewest <= most else 0


@inline
def _pass_backwards(position: Position, sweep: Sweep, swept: int, words: int) -> None:
    viable, onward = sweep.viable, sweep.onward
    for layer in range(swept):
        position.facts[OUTLOOK, sweep.order[layer]] = 0
    for word in range(words - 1, -1, -1):
        for layer in range(swept - 1, -1, -1):
            safe = mine = 0
            for state in range(sweep.layers[layer], sweep.layers[layer + 1]):
                if_safe = viable[word, onward[state, 0]]
                if_mine = viable[word, onward[state, 1]] >> 1
                if word + 1 < words:
                    if_mine |= (viable[word + 1, onward[state, 1]] & 1) << _TOTALS - 1
                viable[word, state] = if_safe | if_mine
                safe |= sweep.reached[word, state] & if_safe
                mine |= sweep.reached[word, state] & if_mine
            outlook = (MAYBE_SAFE if safe else 0) | (MAYBE_MINE if mine else 0)
            position.facts[OUTLOOK, sweep.order[layer]] |= outlook
