"""Where each page is, and which file of the built client it is."""

PAGES = {
    "/": "orb",
    "/quarry/": "quarry",
    "/replay/": "replay",
    "/player/": "player",
    "/boards/": "boards",
    "/status/": "status",
}
# Not among `PAGES`, since a player's sign-in never returns to it.
MODERATORS_PAGE = "/mod/"
