"""What every request passes through: the check for forgery, the headers that confine a page, and the metrics."""

import time

from prometheus_client import Histogram
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ktrans.gateway.problems import problem

SAFE_METHODS = {"GET", "HEAD", "OPTIONS"}
PROOF = "x-requested-with"
"""Another site's page can add this header only after a CORS preflight, which this server never grants."""
DOCS = "/api/docs"
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
"""Ant Design writes its styles into the page."""
DOCS_POLICY = f"{POLICY}; script-src 'self' 'unsafe-inline'"
ASSETS = "/assets/"
"""Their names hold a hash of their content."""

LATENCY = Histogram(
    "ktrans_http_seconds",
    "The time from a request's start to the start of its answer.",
    ["route", "status"],
    buckets=(0.01, 0.025, 0.05, 0.1, 0.3, 1, 3, 10, 60, 600),
)


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, path = time.perf_counter(), scope["path"]

        async def confined(message: Message) -> None:
            if message["type"] == "http.response.start":
                _confine(MutableHeaders(scope=message), path, message["status"])
                route = getattr(scope.get("route"), "name", None) or "other"
                LATENCY.labels(route, message["status"]).observe(time.perf_counter() - started)
            await send(message)

        app = self._app
        if _may_be_forged(scope):
            app = problem(403, "ForbiddenError", "a request without an API token needs the header X-Requested-With")
        await app(scope, receive, confined)


def _may_be_forged(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    if scope["method"] in SAFE_METHODS:
        return False
    # A browser adds Basic credentials for a proxy by itself, but never a token.
    return PROOF not in headers and not headers.get("authorization", "").lower().startswith("bearer ")


def _confine(headers: MutableHeaders, path: str, status: int) -> None:
    headers["content-security-policy"] = DOCS_POLICY if path == DOCS else POLICY
    headers["x-content-type-options"] = "nosniff"
    headers["referrer-policy"] = "same-origin"
    headers["cross-origin-resource-policy"] = "same-origin"
    lasting = path.startswith(ASSETS) and status == 200
    headers.setdefault("cache-control", "public, max-age=31536000, immutable" if lasting else "no-store")
