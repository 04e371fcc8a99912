import pytest

from indexer.scores.days import count_streak, earliest_today, is_on_the_day, latest_today
from indexer.scores.syntax import parse_datetime as at
from indexer.scores.syntax import tid_at, time_of_tid


@pytest.mark.parametrize(
    ("created", "posted", "expected"),
    [
        ("2026-03-10T00:00:00+14:00", "2026-03-10T00:00:01+14:00", True),
        ("2026-03-09T23:59:59+14:00", "2026-03-10T00:00:01+14:00", False),
        ("2026-03-10T23:59:59-12:00", "2026-03-11T23:59:59-12:00", True),
        ("2026-03-11T00:00:00-12:00", "2026-03-11T00:00:01-12:00", False),
        ("2026-03-10T12:00:00Z", "2026-03-12T00:00:00-12:00", False),
        ("2026-03-10T12:00:00Z", "2026-03-09T23:00:00+14:00", False),
    ],
)
def test_a_day_lasts_from_the_first_time_zone_to_the_last(created, posted, expected):
    assert is_on_the_day("2026-03-10", at(created), at(posted), at(posted)) == expected


def test_three_dates_can_be_today():
    now = at("2026-03-10T11:00:00Z")
    assert (earliest_today(now), latest_today(now)) == ("2026-03-09", "2026-03-11")


def test_a_streak_is_current_until_a_whole_day_is_missed():
    days = ["2028-03-01", "2028-02-29", "2028-01-01", "2027-12-31", "2027-12-30"]
    streaks = [count_streak(days, f"2028-03-0{today}") for today in (1, 2, 3)]
    assert streaks == [(2, 3), (2, 3), (0, 3)]
    assert count_streak([], "0001-01-01") == (0, 0)


def test_a_tid_gives_its_time_back():
    now = at("2026-03-10T11:00:00.123456Z")
    assert (time_of_tid(tid_at(now)), time_of_tid("self")) == (now, None)
