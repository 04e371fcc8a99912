"""Reads a page as a link preview does: its head, and then its picture."""

from html.parser import HTMLParser
from io import BytesIO

from PIL import Image
from yarl import URL

PUBLIC = "https://scores.example.com"


class Head(HTMLParser):
    """`tags` has `title`, `canonical`, and each meta element by its name or property."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.elements = {}, []
        self.feed(html.partition("</head>")[0])

    def handle_starttag(self, tag, attributes):
        self.elements.append(tag)
        given = dict(attributes)
        if name := tag == "meta" and (given.get("name") or given.get("property")):
            assert name not in self.tags
            self.tags[name] = given["content"]
        elif given.get("rel") == "canonical":
            self.tags["canonical"] = given["href"]

    def handle_data(self, data):
        if self.elements[-1:] == ["title"]:
            self.tags.setdefault("title", data)


async def html_of(api, address, **options):
    async with api.http.get(URL(address, encoded=True), **options) as response:
        assert response.status == 200
        return await response.text()


async def tags_of(api, address, **options):
    return Head(await html_of(api, address, **options)).tags


async def fetch(api, url, **headers):
    """The answer for an `og:image`, with its body as `png`."""
    path = URL(url.removeprefix(PUBLIC), encoded=True)
    async with api.http.get(path, headers=headers) as response:
        response.png = await response.read()
        return response


def opened(png):
    image = Image.open(BytesIO(png))
    assert (image.format, image.size) == ("PNG", (1200, 630))
    assert len(png) < 1_000_000
    return image


def shows_mines(png):
    """Whether any flag's amber lies in the half where the board is."""
    colours = opened(png).crop((600, 0, 1200, 630)).getcolors(1 << 24)
    return any(red > 200 and red > green > 120 and blue < 90 for _, (red, green, blue) in colours)
