import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from game.streams import mulberry32, orb_stream, quarry_stream, uniform_below, xoshiro128
from tests.game.plain.streams import OrbStream, QuarryStream


@given(st.text() | st.sampled_from(["\ud800", "a\udfffb", "\0", "x" * 5000]), st.integers(0, 999))
def test_any_text_names_the_streams_that_the_definitions_give(seed, number):
    orb, plain_orb = orb_stream(seed, number), OrbStream(seed, number)
    quarry, plain_quarry = quarry_stream(seed, number), QuarryStream(seed, number)
    for _ in range(8):
        assert mulberry32(orb) / 2**32 == plain_orb.draw()
        assert xoshiro128(quarry) == plain_quarry.draw()


def test_xoshiro_gives_the_reference_outputs():
    stream = np.array([1, 2, 3, 4], np.int64)
    expected = [11520, 0, 5927040, 70819200, 2031721883, 1637235492, 1287239034, 3734860849]
    assert [xoshiro128(stream) for _ in expected] == expected


def test_quarry_draws_reject_the_words_that_would_bias_them():
    # Without rejection, half of these would fall in the lowest third.
    bound = 3 << 30
    stream, plain = quarry_stream("bias"), QuarryStream("bias")
    draws = [uniform_below(stream, bound) for _ in range(3000)]
    assert draws == [plain.below(bound) for _ in draws]
    assert 0.30 < np.mean(np.array(draws) < bound // 3) < 0.37
