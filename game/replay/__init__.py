"""Replays: their wire format (`codec`) and what they show on a board (`judge`)."""
