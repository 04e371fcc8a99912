"""The HTTP service: the JSON API, live updates and the game pages."""
