"""One board a day, which everyone finishes. See docs/daily.md."""
