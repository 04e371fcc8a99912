"""The checker of the daily, which works out each result from its moves. See docs/daily.md."""
