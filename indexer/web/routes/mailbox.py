"""POST /api/kit/mailbox."""

import re

from aiohttp import web

from indexer.web.app_keys import COORDINATION
from indexer.web.http.bodies import field, json_response, read_object, switch
from indexer.web.http.endpoint import Endpoint
from indexer.web.http.errors import InvalidRequest
from indexer.web.http.schemas import BOOLEAN, STRING, described, nullable, object_of

ID = "[0-9a-f]{32}"
MAX_NOTE_BYTES = 2048


async def use_mailbox(request: web.Request) -> web.Response:
    """Leaves a note, if one is given, and answers with the note in force.

    `/kit.js` and `/submit/` talk through this when the browser has cut the link between their
    windows. It is a POST even to read, so that the id, which is a secret, stays out of logs.
    """
    body = await read_object(request)
    mailbox, final = field(body, "id", str), switch(body, "final")
    if not re.fullmatch(ID, mailbox):
        raise InvalidRequest("`id` must be 32 hexadecimal digits, in lower case.")
    mailboxes = request.app[COORDINATION].mailboxes
    if "note" in body:
        note = field(body, "note", str)
        if len(note.encode()) > MAX_NOTE_BYTES:
            raise InvalidRequest(f"`note` may be {MAX_NOTE_BYTES} bytes at most.")
        await mailboxes.leave(mailbox, note, final=final)
    return json_response((await mailboxes.read(mailbox))._asdict())


FINAL = described(BOOLEAN, "The first final note is never replaced.")

ENDPOINTS = [
    Endpoint(
        method="POST",
        path="/api/kit/mailbox",
        handler=use_mailbox,
        summary="Pass a note between the kit and the confirm page",
        body=object_of(
            {
                "id": {"type": "string", "pattern": f"^{ID}$"},
                "note": {"type": "string", "maxLength": MAX_NOTE_BYTES},
                "final": FINAL,
            },
            optional=("note", "final"),
        ),
        answer=object_of({"note": nullable(STRING), "final": FINAL}),
        guarded=False,
    )
]
