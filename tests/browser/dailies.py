"""Dailies that a browser has played already, and a clock that a test can move."""

from datetime import UTC, datetime

from devnet.playing import play_daily

# The offset is in storage, so that it holds in every tab and through a reload.
MOVABLE_CLOCK = """{
  const now = Date.now;
  const shifted = () => now() + Number(localStorage.getItem("test.clock"));
  window.Date = class extends Date {
    constructor(...given) { super(...(given.length ? given : [shifted()])); }
    static now = shifted;
  };
  window.setClock = (ms) => {
    localStorage.setItem("test.clock", ms - now());
    document.dispatchEvent(new Event("visibilitychange"));
  };
}"""


def midday_zone():
    """A time zone in which it is now about noon, so that no test meets midnight, and its date."""
    now = datetime.now(UTC)
    return f"Etc/GMT{now.hour - 12:+d}", now.date()


def set_clock(page, moment):
    """As when a device wakes. The page must have been opened with `MOVABLE_CLOCK`."""
    page.evaluate("(ms) => setClock(ms)", round(1000 * datetime.fromisoformat(moment).timestamp()))


def finished_day(date, ms, hits=0, late=False):
    """The item that holds a day finished with `ms` on the clock, just now if the day is on."""
    record = play_daily(date, hits=hits).record(ms)
    moves = record["replay"]["moves"]["$bytes"]
    day = {
        "startedAt": round(1000 * datetime.fromisoformat(record["createdAt"]).timestamp()) - ms,
        "replay": moves,
        "onTheDay": not late,
        "finish": {"value": record["value"], "guesses": hits},
    }
    return {f"orbview.daily.{date}.v1": day}
