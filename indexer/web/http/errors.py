"""Refusals, in the shape that XRPC gives them."""

import math


class ApiError(Exception):
    """Answers the request with `{"error": error, "message": message}`."""

    def __init__(
        self, status: int, error: str, message: str, retry_after: float | None = None
    ) -> None:
        super().__init__(message)
        self.status = status
        self.error = error
        self.message = message
        self.extras: dict[str, str] = {}  # more fields for the answer
        self.headers = {} if retry_after is None else {"Retry-After": str(math.ceil(retry_after))}


class InvalidRequest(ApiError):
    def __init__(self, message: str) -> None:
        super().__init__(400, "InvalidRequest", message)


class NotFound(ApiError):
    def __init__(self, message: str, **extras: str) -> None:
        super().__init__(404, "NotFound", message)
        self.extras = extras


class Conflict(ApiError):
    def __init__(self, message: str) -> None:
        super().__init__(409, "Conflict", message)


class RateLimited(ApiError):
    def __init__(self, message: str, retry_after: float) -> None:
        super().__init__(429, "RateLimitExceeded", message, retry_after)


class ServiceUnavailable(ApiError):
    def __init__(self, message: str, retry_after: float = 2) -> None:
        super().__init__(503, "ServiceUnavailable", message, retry_after)
