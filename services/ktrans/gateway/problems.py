"""Gives every failure one JSON form, and the HTTP status of its cause."""

from collections.abc import Mapping

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from ktrans.errors import KtransError, OutputError

STATUSES = {
    "INVALID_ARGUMENT": 400,
    "UNAUTHENTICATED": 401,
    "PERMISSION_DENIED": 403,
    "NOT_FOUND": 404,
    "ALREADY_EXISTS": 409,
    "ABORTED": 409,
    "FAILED_PRECONDITION": 409,
    "RESOURCE_EXHAUSTED": 429,
    "UNAVAILABLE": 503,
}
NO_STORAGE = 507


def problem(status: int, kind: str, message: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    # A message may quote a request, and JSON can carry half a character.
    return JSONResponse({"kind": kind, "message": message.encode(errors="replace").decode()}, status, headers)


def explain_failures(app: FastAPI) -> None:
    @app.exception_handler(KtransError)
    async def expected(_: Request, error: KtransError) -> JSONResponse:
        status = NO_STORAGE if isinstance(error, OutputError) else STATUSES.get(error.status, 500)
        headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
        return problem(status, type(error).__name__, str(error), headers)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        """FastAPI's own answer repeats the input, which may be a password."""
        fault = error.errors()[0]
        return problem(422, "InputError", f"{'.'.join(map(str, fault['loc'][1:])) or 'the body'}: {fault['msg']}")

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> JSONResponse:
        kind = {404: "NotFoundError", 413: "LimitError"}.get(error.status_code, "InputError")
        return problem(error.status_code, kind, str(error.detail), error.headers)

    @app.exception_handler(ClientDisconnect)
    async def abandoned(_: Request, error: ClientDisconnect) -> JSONResponse:
        return problem(400, "InputError", "the request ended early")
