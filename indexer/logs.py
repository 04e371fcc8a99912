"""Logging that strangers can neither forge nor flood."""

import logging
import time

from indexer.text import printable


class _OneLine(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        record.message = printable(record.message, limit=2000)
        return super().formatMessage(record)


class _Throttle(logging.Filter):
    def __init__(self, per_minute: int) -> None:
        super().__init__()
        self._per_minute = per_minute
        self._minute = self._lines = 0

    def filter(self, record: logging.LogRecord) -> bool:
        if (minute := int(time.monotonic() / 60)) != self._minute:
            self._minute, self._lines = minute, 0
        self._lines += 1
        if self._lines == self._per_minute:
            record.msg = f"{record.msg} (no more of these for up to a minute)"
        return self._lines <= self._per_minute


def throttled_logger(name: str, per_minute: int = 30) -> logging.Logger:
    """For lines that come once a record or once a repo."""
    logger = logging.getLogger(name)
    logger.addFilter(_Throttle(per_minute))
    return logger


def configure_logging(level: int = logging.INFO) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_OneLine("%(asctime)s %(levelname)-7s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("indexer").setLevel(level)
