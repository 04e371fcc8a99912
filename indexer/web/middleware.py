"""What happens around every handler: limits, pacing, the guard, errors, CORS and timing."""

import asyncio
import logging
from functools import partial
from time import perf_counter

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from indexer.queries.batches import TooBusy
from indexer.store.db.database import Unavailable
from indexer.web.app_keys import GATE
from indexer.web.guard import admit, keep_private
from indexer.web.http.bodies import CORS, json_response, read_body
from indexer.web.http.connection import connection_of
from indexer.web.http.endpoint import MODERATORS_PREFIX, Endpoint
from indexer.web.http.errors import ApiError, NotFound, ServiceUnavailable
from indexer.web.http.limits import charge
from indexer.web.http.pacer import Pacer
from indexer.web.metrics import Metrics
from indexer.web.pages import MODERATORS_PAGE, not_found_page

log = logging.getLogger(__name__)

PREFLIGHT = {"Access-Control-Allow-Headers": "*", "Access-Control-Max-Age": "86400"}
PRIVATE_PATHS = (MODERATORS_PREFIX, MODERATORS_PAGE)


def make_middleware(endpoints: dict[web.AbstractRoute, Endpoint], metrics: Metrics) -> Middleware:
    """One middleware and not a stack of them, since each layer slows a cached leaderboard."""
    pacer = Pacer()

    async def read(
        request: web.Request, handler: Handler, endpoint: Endpoint | None
    ) -> web.StreamResponse:
        """Takes turns with all other reads, and is cancelled if its client hangs up."""
        connection = connection_of(request)
        if not connection.connected:
            raise asyncio.CancelledError
        connection.reading = asyncio.current_task()
        try:
            if turn := pacer.take_turn():
                await turn
            began = pacer.round
            response = await _call(request, handler, endpoint)
            # If it had to wait, a whole crowd may have woken with it.
            if pacer.round != began and (turn := pacer.take_turn()):
                await turn
            return response
        finally:
            connection.reading = None

    @web.middleware
    async def answer(request: web.Request, handler: Handler) -> web.StreamResponse:
        started = perf_counter()
        endpoint = endpoints.get(request.match_info.route)
        route = endpoint.path if endpoint else "other"
        private = (route if endpoint else request.path).startswith(PRIVATE_PATHS)
        try:
            if endpoint and endpoint.for_run:
                # Before any wait, since aiohttp discards the unread body of a client who has left.
                await _read_body_or_pay(request, endpoint)
                with pacer.giving_way():
                    response = await _call(request, handler, endpoint)
            elif request.method in ("GET", "HEAD"):
                response = await read(request, handler, endpoint)
            else:
                response = await _call(request, handler, endpoint)
        except web.HTTPError as error:
            response = _answer_router(request, error, private=private)
        except web.HTTPException:
            raise  # a redirect
        except Exception as error:
            response = _refuse(_explain(error, route))
        if not response.prepared:
            if private:
                keep_private(response)
            else:
                response.headers.update(CORS)
            metrics.time_request(route, response.status, perf_counter() - started)
        return response

    return answer


async def _call(
    request: web.Request, handler: Handler, endpoint: Endpoint | None
) -> web.StreamResponse:
    if endpoint and endpoint.cost:
        await charge(request, endpoint.cost, for_run=endpoint.for_run)
    if endpoint and endpoint.for_moderators:
        await admit(request, endpoint)
    if endpoint and endpoint.guarded:
        return await request.app[GATE].guard(partial(handler, request))
    return await handler(request)


async def _read_body_or_pay(request: web.Request, endpoint: Endpoint) -> None:
    try:
        await read_body(request)
    except ApiError:
        await charge(request, endpoint.cost, for_run=True)
        raise


def _explain(error: Exception, route: str) -> ApiError:
    if isinstance(error, ApiError):
        return error
    if isinstance(error, Unavailable):
        return ServiceUnavailable("The database does not answer; try again shortly.")
    if isinstance(error, TooBusy):
        return ServiceUnavailable("The server is too busy; try again shortly.")
    # The route and not the path, which may hold a secret run id.
    log.error("A request to %s failed. This is a bug; please report it.", route, exc_info=error)
    return ApiError(500, "InternalServerError", "The server failed; its log has the cause.")


def _answer_router(request: web.Request, error: web.HTTPError, *, private: bool) -> web.Response:
    if isinstance(error, web.HTTPMethodNotAllowed):
        # With no answer to its preflight, another origin can send no write at all.
        allowed = ", ".join(sorted(error.allowed_methods | (set() if private else {"OPTIONS"})))
        if request.method == "OPTIONS" and not private:
            headers = {**PREFLIGHT, "Access-Control-Allow-Methods": allowed}
            response = web.Response(status=204, headers=headers)
        else:
            response = _refuse(ApiError(405, "MethodNotAllowed", f"This route takes {allowed}."))
        response.headers["Allow"] = allowed
        return response
    if isinstance(error, web.HTTPNotFound):
        why = "There is nothing at this path; /openapi.json lists the routes."
        response = not_found_page(request) or _refuse(NotFound(why))
        response.headers["Vary"] = "Accept"
        return response
    return _refuse(ApiError(error.status, error.reason.replace(" ", ""), f"{error.reason}."))


def _refuse(error: ApiError) -> web.Response:
    answer = {"error": error.error, "message": error.message, **error.extras}
    response = json_response(answer, error.status)
    response.headers.update(error.headers)
    return response
