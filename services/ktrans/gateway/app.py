"""Puts the routes, the docs and the page together."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

import grpc
from anyio import to_thread
from fastapi import FastAPI
from fastapi_offline import FastAPIOffline
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from ktrans.gateway.guard import ASSETS, DOCS, Guard
from ktrans.gateway.problems import explain_failures
from ktrans.gateway.routes import accounts, courses, jobs, review
from ktrans.gateway.shapes import Problem

PAGE = Path(__file__).with_name("page")
THREADS = 160
"""Each upload holds one, and the orchestrator takes 64 at once."""
UPLOAD = re.compile(r"/api/courses/[^/]+/uploads")
IMPORT = re.compile(r"/api/(courses/[^/]+/wording/.+/file|jobs/[^/]+/script)")
LARGEST_IMPORT = 64 << 20
"""In bytes: a TMX file of the largest memory."""
LARGEST_JSON = 2 << 20
"""In bytes. It is read before anyone has been authenticated."""
ABOUT = """\
The API behind the review studio. Send an API token, from the Account page or `ktrans token create`, as
`Authorization: Bearer TOKEN`. Whatever belongs to a course that you are not in answers 404.
"""


class BodyLimits:
    """An upload's limit is the orchestrator's."""

    def __init__(self, app: ASGIApp) -> None:
        self._unlimited = app
        self._imports = RequestBodyLimitMiddleware(app, max_body_size=LARGEST_IMPORT)
        self._others = RequestBodyLimitMiddleware(app, max_body_size=LARGEST_JSON)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        app = self._unlimited if UPLOAD.fullmatch(path) else self._imports if IMPORT.fullmatch(path) else self._others
        await app(scope, receive, send)


def build_app(channel: grpc.Channel | None) -> FastAPI:
    """Without a channel it can only describe itself."""
    app = FastAPIOffline(
        title="Knowledge Translator",
        description=ABOUT,
        version=version("knowledge-translator"),
        openapi_url="/api/openapi.json",
        docs_url=DOCS,
        redoc_url=None,
        static_url=f"{DOCS}/files",
        swagger_ui_parameters={"validatorUrl": None},
        generate_unique_id_function=lambda route: route.name,
        lifespan=_lifespan,
    )
    app.state.channel = channel
    failures: dict[int | str, dict[str, object]] = {
        "4XX": {"model": Problem, "description": "The request was refused."},
        "5XX": {"model": Problem, "description": "A service failed, or does not answer."},
    }
    for subject in (accounts, courses, jobs, review):
        app.include_router(subject.router, prefix="/api", responses=failures)
    page = StaticFiles(directory=PAGE, html=True, check_dir=False)
    app.add_route("/", GZipMiddleware(page), ["GET"], "page", include_in_schema=False)  # type: ignore[arg-type]
    app.mount(ASSETS, GZipMiddleware(StaticFiles(directory=PAGE / "assets", check_dir=False)), "assets")
    explain_failures(app)
    app.add_middleware(BodyLimits)
    app.add_middleware(Guard)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    to_thread.current_default_thread_limiter().total_tokens = THREADS
    yield
