"""The messages, in one form that Discord and Slack both take.

The two share no way to escape text, and Discord always reads Markdown. So nothing that a stranger
may write freely goes in: no display name, report, seed, or name of another site or its game. A
handle has only letters, digits, hyphens and dots, and a score's URI is percent-encoded.
"""

import re
from collections.abc import Sequence
from urllib.parse import quote

from indexer.checkers.installed import CHECKERS
from indexer.health import HealthCheck
from indexer.links import queue_link
from indexer.scores.syntax import is_handle
from indexer.scores.verdict import Trust
from indexer.settings import Settings
from indexer.store.moderation.masks import MaskPart
from indexer.store.moderation.review import ScoreUnderReview, Why

MAX_LENGTH = 2000  # Discord's, in UTF-16 units; Slack takes more
MAX_LISTED = 8

_SUPPRESS_EMBEDS = 1 << 2
_ROOM_FOR_LAST_LINES = 150


def payload(text: str) -> dict[str, object]:
    """Each service reads its own fields, and ignores the other's."""
    for_discord = {"content": text, "allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS}
    switches = ("mrkdwn", "link_names", "unfurl_links", "unfurl_media")
    return {**for_discord, "text": text, **dict.fromkeys(switches, False)}


def trial_message(settings: Settings) -> str:
    return f"{_name(settings)}: the webhook works. {queue_link(settings.public_url)}"


def health_message(settings: Settings, changed: Sequence[HealthCheck]) -> str:
    lines = [f"{'Recovered' if c.ok else 'Failing'}, {c.part}: {c.message}" for c in changed]
    heading = f"{_name(settings)}: health has changed. {settings.public_url}/status/"
    return "\n".join([heading, *lines])


def queue_message(
    settings: Settings, head: Sequence[ScoreUnderReview], urgent: int, elsewhere: int
) -> str:
    """`head` are the first of `urgent` scores. Other sites' top threes are only counted."""
    link = queue_link(settings.public_url)
    lines = [f"{_name(settings)}: {urgent + elsewhere:,} new in the review queue. {link}"]
    for score in head:
        line = f"{_describe(score)} {link}?uri={_encoded(score.entry.uri)}"
        if len("\n".join([*lines, line]).encode("utf-16-le")) / 2 < (
            MAX_LENGTH - _ROOM_FOR_LAST_LINES
        ):
            lines.append(line)
    if unlisted := urgent - (len(lines) - 1):
        lines.append(f"Not listed here: {unlisted:,}.")
    if elsewhere:
        lines.append(f"In a top three of a game that cannot be checked: {elsewhere:,}.")
    return "\n".join(lines)


def _describe(score: ScoreUnderReview) -> str:
    entry = score.entry
    details = {
        Why.FLAGGED: f"flagged {score.flags}",
        Why.SIGNALLED: f"signalled {score.signals}",
        Why.REPORTED: "reported",
        Why.TOP: f"in the top three, at {score.top_rank}",
    }
    what = "A score"
    if CHECKERS.find(score.site, score.game):  # so its site and game are ours, and it is a time
        what = f"{entry.value / 1000:.3f} s in {_plain(score.site)} {_plain(score.game)}"
    if is_handle(score.handle) and MaskPart.HANDLE not in (score.masked or "").split():
        what += f" by {_plain(score.handle or '')}"
    whys = "; ".join(details[why] for why in score.why)
    return f"{what}, {Trust(entry.trust).plain_name}: {whys}."


def _name(settings: Settings) -> str:
    return _plain(settings.name)


def _plain(text: str) -> str:
    """Without any markup. A handle is a domain, of which Slack would make a link."""
    return re.sub(r"[^\w .,'!?-]|_", "", text).replace(".", "[.]")


def _encoded(uri: str) -> str:
    """Also what Markdown reads as emphasis, and a last dot, which would be left out of the link."""
    encoded = quote(uri, safe="").replace("_", "%5F").replace("~", "%7E")
    return re.sub(r"\.$", "%2E", encoded)
