"""Serves the built client: its pages, its assets and its OAuth client metadata."""

from indexer.web.pages.addresses import MODERATORS_PAGE, PAGES
from indexer.web.pages.config import PageConfig
from indexer.web.pages.policy import content_security_policy
from indexer.web.pages.serving import add_pages, not_found_page
from indexer.web.pages.sign_in import METADATA_PATH, sign_in_problem

__all__ = [
    "METADATA_PATH",
    "MODERATORS_PAGE",
    "PAGES",
    "PageConfig",
    "add_pages",
    "content_security_policy",
    "not_found_page",
    "sign_in_problem",
]
