"""What a page may load, and who may frame it."""

from indexer.web.pages.config import PageConfig, origin_of


def content_security_policy(config: PageConfig, *, framed: bool = False) -> str:
    # A player's PDS may be any HTTPS host, so only plain HTTP can be held to a list.
    connect = ["'self'", "https:"]
    if config.allow_private_hosts:
        connect.append("http:")
    else:
        services = {origin_of(config.plc_url), origin_of(config.handle_resolver_url)}
        connect += sorted(origin for origin in services if origin.startswith("http:"))
    return "; ".join(
        [
            "default-src 'none'",
            "script-src 'self'",
            "style-src 'self'",
            "worker-src 'self'",
            "img-src 'self' https:",
            f"connect-src {' '.join(connect)}",
            "base-uri 'none'",
            "form-action 'none'",
            # Even `*` would shut out a page that is a file, or is sandboxed itself.
            *([] if framed else ["frame-ancestors 'none'"]),
        ]
    )
