"""POST /api/report."""

from aiohttp import web
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.store.moderation.moderators import has_moderators
from indexer.store.moderation.reports import MAX_TEXT, file_report, weigh_report
from indexer.store.moderation.review import read_under_review
from indexer.web.app_keys import GATE, INDEX, SETTINGS
from indexer.web.http.bodies import field, json_response, read_object
from indexer.web.http.endpoint import Endpoint
from indexer.web.http.errors import ApiError
from indexer.web.http.limits import client_of
from indexer.web.http.origins import comes_from_elsewhere
from indexer.web.http.schemas import BOOLEAN, STRING, described, named, object_of
from indexer.web.routes import shapes
from indexer.web.routes.refusals import as_api_errors


async def report_score(request: web.Request) -> web.Response:
    """Asks the moderators to look at a score. No number of reports hides one or moves its rank."""
    # Or any site could borrow its visitors' addresses, each with an allowance of its own.
    if comes_from_elsewhere(request):
        raise ApiError(403, "ForeignOrigin", "A page of another origin may not send reports.")
    body = await read_object(request)
    uri = shapes.stored_uri(body)
    text = field(body, "reason", str) if "reason" in body else ""
    index, report = request.app[INDEX], (uri, client_of(request), text, request.app[SETTINGS].sites)
    with as_api_errors():
        # A read comes first, so that only a report that adds something takes the one writer.
        receipt = await request.app[GATE].read(_receipt_if_not_new, index.now(), *report)
        if receipt is None:
            async with index.change() as change:
                is_new = await file_report(change, *report)
                receipt = await _receipt(change.conn, uri, is_new=is_new)
    return json_response(receipt, 202)


async def _receipt_if_not_new(
    conn: AsyncConnection, now: int, uri: str, client: str, text: str, sites: frozenset[str] | None
) -> dict[str, bool] | None:
    new = await weigh_report(conn, now, uri, client, text, sites)
    return None if new else await _receipt(conn, uri, is_new=False)


async def _receipt(conn: AsyncConnection, uri: str, *, is_new: bool) -> dict[str, bool]:
    (score,) = await read_under_review(conn, [uri])
    queued, moderated = score.reported_at is not None, await has_moderators(conn)
    return {"isNew": is_new, "queued": queued, "hasModerators": moderated}


ENDPOINTS = [
    Endpoint(
        method="POST",
        path="/api/report",
        handler=report_score,
        summary="Report a score",
        body=object_of(
            {
                "uri": described(STRING, "The score's AT URI, with its player's DID."),
                "reason": {"type": "string", "maxLength": MAX_TEXT},
            },
            optional=["reason"],
        ),
        status=202,
        answer=named(
            "ReportReceipt",
            object_of(
                {
                    "isNew": described(
                        BOOLEAN, "False if this client, or many others, already had."
                    ),
                    "queued": described(BOOLEAN, "An approved score needs several reports."),
                    "hasModerators": described(
                        BOOLEAN, "If false, only the operator's command line shows the report."
                    ),
                }
            ),
        ),
        refusals={
            403: "A page of another origin sent it.",
            404: "The score is absent or hidden.",
            429: "A limit on requests or reports is met; `Retry-After` gives the seconds to wait.",
        },
        cost=10,
    )
]
