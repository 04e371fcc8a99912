"""Draws a card. Only pool processes import this, since it loads Pillow and the engine."""
