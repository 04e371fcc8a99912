"""GET /card.png."""

from collections.abc import AsyncIterator

from aiohttp import web
from yarl import URL

from indexer.cards.press import CannotDraw, Press
from indexer.web.app_keys import POOL
from indexer.web.http import params
from indexer.web.http.bodies import holds, tagged_response
from indexer.web.http.endpoint import Endpoint
from indexer.web.http.errors import ServiceUnavailable
from indexer.web.http.limits import charge
from indexer.web.pages.tags import CARD_PATH
from indexer.web.previews.finding import find_card
from indexer.web.previews.preview import tag_of

PNG = "image/png"
DRAWING_COST = 8
PRESS = web.AppKey("press", Press)

PAGE = params.text(
    "page", "A page's path and query. Without one, the plain card.", 8000, ["/quarry/?size=expert"]
)


async def lifetime(app: web.Application) -> AsyncIterator[None]:
    app[PRESS] = Press(app[POOL])
    yield
    await app[PRESS].close()


async def get_card(request: web.Request) -> web.Response:
    """The picture that a link to a page shows. One that must be drawn costs 8 more."""
    path, _, query = (PAGE.get(request.query) or "").partition("?")
    card = await find_card(request.app, path, URL.build(query_string=query, encoded=True).query)
    press, tag, png = request.app[PRESS], tag_of(card), b""
    if not holds(request, tag):
        if not press.has(card):
            await charge(request, DRAWING_COST)
        try:
            png = await press.png(card)
        except CannotDraw as error:
            raise ServiceUnavailable(str(error)) from None
    return tagged_response(request, png, tag, PNG)


ENDPOINTS = [
    Endpoint(
        method="GET",
        path=CARD_PATH,
        handler=get_card,
        summary="A page's card",
        optional=[PAGE],
        answer={"type": "string", "contentMediaType": PNG},
        media_type=PNG,
        refusals={503: "Too many cards are being drawn, or the database does not answer."},
        tagged=True,
        cost=2,
        guarded=False,
    )
]
