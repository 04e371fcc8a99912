"""The board functions, which docs/boards.md defines. Their results never change."""
