"""The daily: its board, and how its players did."""
