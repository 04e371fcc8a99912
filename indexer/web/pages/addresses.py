"""Where each page is, and which file of the built client it is."""

PAGES = {
    "/": "orb",
    "/quarry/": "quarry",
    "/daily/": "daily",
    "/replay/": "replay",
    "/player/": "player",
    "/review/": "review",
    "/history/": "history",
    "/boards/": "boards",
    "/status/": "status",
    "/submit/": "submit",
}
# Not among `PAGES`, since it is not for players.
MODERATORS_PAGE = "/mod/"
# The only page that may be framed. It shows a leaderboard, and has nothing to press that writes.
EMBED_PAGE = "/embed/"

# Where sign-in may return. On loopback these are part of the OAuth client id, so any change would
# end every stored session. Other pages are returned to through the first.
SIGN_IN_PATHS = ("/", "/quarry/", "/replay/", "/player/", "/boards/", "/status/")
