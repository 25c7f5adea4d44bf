"""The orchestrator, called as the user who made the request."""

from dataclasses import dataclass
from typing import Annotated

import grpc
from fastapi import Depends, Request
from fastapi.security import APIKeyCookie, HTTPAuthorizationCredentials, HTTPBearer

from ktrans.contracts.accounts import AccountsApi
from ktrans.contracts.orchestrator import OrchestratorApi
from ktrans.contracts.studio import StudioApi
from ktrans.errors import CredentialsError
from ktrans.rpc.client import Link

COOKIE = "ktrans_login"
DEADLINE_SECONDS = 300
"""An edit may have to wait for a translation model to load."""


@dataclass(frozen=True)
class Calls:
    link: Link

    @property
    def public(self) -> OrchestratorApi:
        return self.link.to("orchestrator", OrchestratorApi)

    @property
    def accounts(self) -> AccountsApi:
        return self.link.to("accounts", AccountsApi)

    @property
    def studio(self) -> StudioApi:
        return self.link.to("studio", StudioApi)


def _calls(channel: grpc.Channel, token: str) -> Calls:
    return Calls(Link(channel, "the orchestrator", token, DEADLINE_SECONDS))


async def _as_visitor(request: Request) -> Calls:
    return _calls(request.app.state.channel, "")


async def _as_user(
    request: Request,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(scheme_name="token", auto_error=False))],
    cookie: Annotated[str | None, Depends(APIKeyCookie(name=COOKIE, scheme_name="login", auto_error=False))],
) -> Calls:
    # A request with a token is spared the check for forgery, so its cookie must not count.
    has_token = request.headers.get("authorization", "").lower().startswith("bearer ")
    token = (bearer and bearer.credentials) if has_token else cookie
    if not token:
        raise CredentialsError("log in, or send an API token as `Authorization: Bearer TOKEN`")
    return _calls(request.app.state.channel, token)


Visitor = Annotated[Calls, Depends(_as_visitor)]
Caller = Annotated[Calls, Depends(_as_user)]
