import pytest
from hypothesis import given
from hypothesis import strategies as st

from game import Action, BadReplay, decode, encode

MOVES = st.lists(st.tuples(st.integers(0, 2**35 - 1), st.sampled_from(Action), st.integers(0, 999)))


def test_moves_are_pairs_of_leb128_integers():
    data = encode([(0, Action.DIG, 60), (300, Action.FLAG, 2), (5, Action.LOOK, 0)])
    assert data == bytes.fromhex("00 f001 ac02 09 05 03")
    assert (decode(data).duration_ms, decode(data).actions, len(decode(data))) == (305, 2, 3)


@given(MOVES)
def test_moves_survive_a_round_trip(moves):
    assert list(decode(encode(moves))) == moves


@given(st.binary())
def test_any_bytes_are_refused_or_survive_a_round_trip(data):
    try:
        replay = decode(data)
    except BadReplay:
        return
    assert decode(encode(replay)) == replay


def test_each_limit_may_be_reached():
    assert len(decode(bytes(40_000))) == 20_000
    assert len(decode(b"\x80\x01" * 32_768)) == 16_384
    assert decode(b"\xff\xff\xff\xff\x7f\x00").duration_ms == 2**35 - 1


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (bytes(40_002), "20001 moves"),
        (b"\x80\x01" * 32_768 + bytes(2), "65538 bytes"),
        (b"\x80\x80\x80\x80\x80\x00\x00", "over 5 bytes"),
        (b"\x00\x80", "middle of an integer"),
        (b"\x00\x00\x00", "no move"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_broken_bytes_are_refused_with_the_cause(data, cause):
    with pytest.raises(BadReplay, match=cause):
        decode(data)


@pytest.mark.parametrize(
    "moves", [[(-1, 0, 0)], [(2**35, 0, 0)], [(0, 0, -1)], [(0, 0, 0)] * 20_001]
)
def test_moves_that_break_a_limit_are_not_encoded(moves):
    with pytest.raises(BadReplay):
        encode(moves)


@pytest.mark.parametrize(
    "moves",
    [[], [(1, 0, 7)], [(0, 1, 7)], [(0, 0, 8)], [(0, 0, 7), (0, 3, 81)]],
    ids=["empty", "late", "a flag", "another cell", "a look off the board"],
)
def test_a_replay_must_start_on_the_first_cell_and_stay_on_the_board(moves):
    decode(encode([(0, 0, 7), (0, 3, 80)])).check_fits(81, 7)
    with pytest.raises(BadReplay):
        decode(encode(moves)).check_fits(81, 7)
