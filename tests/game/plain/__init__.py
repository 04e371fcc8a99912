"""The engine again, slowly and word for word as docs/boards.md defines it.

It shares no code with `game`, so that each checks the other.
"""
