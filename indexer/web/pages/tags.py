"""What a page says about itself to whoever runs no script: search engines and link previews."""

from html import escape
from typing import NamedTuple

from indexer.cards.card import HEIGHT, WIDTH
from indexer.web.pages.config import PageConfig, origin_of

CARD_PATH = "/card.png"
DESCRIPTION = (
    "Minesweeper that never makes you guess, with a leaderboard whose times can be checked."
)


class PageTags(NamedTuple):
    """With only a title and an address, these are the plain tags."""

    title: str
    address: str | None  # the canonical path and query
    description: str = DESCRIPTION
    image: str = CARD_PATH
    image_alt: str = "A sphere of covered cells."


def write_tags(config: PageConfig, tags: PageTags) -> str:
    origin = origin_of(config.public_url)
    url = tags.address and origin + tags.address
    named = {"description": tags.description, "twitter:card": "summary_large_image"}
    properties = {
        "type": "website",
        "site_name": config.name,
        "title": tags.title,
        "description": tags.description,
        "url": url,
        "image": origin + tags.image,
        "image:type": "image/png",
        "image:width": str(WIDTH),
        "image:height": str(HEIGHT),
        "image:alt": tags.image_alt,
    }
    elements = [
        f"<title>{escape(tags.title)}</title>",
        *([f'<link rel="canonical" href="{escape(url)}" />'] if url else []),
        *(f'<meta name="{name}" content="{escape(text)}" />' for name, text in named.items()),
        *(
            f'<meta property="og:{name}" content="{escape(text)}" />'
            for name, text in properties.items()
            if text
        ),
    ]
    return "\n    ".join(elements)
