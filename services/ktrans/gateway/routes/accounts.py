"""Logins, the caller's account, tokens and invitations."""

from datetime import UTC, datetime, timedelta
from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import Field

from ktrans.contracts import accounts, orchestrator
from ktrans.gateway.calling import COOKIE, Caller, Visitor
from ktrans.gateway.shapes import Body, Name, Password, shape

router = APIRouter(tags=["Accounts"])


class Credentials(Body):
    name: Name
    password: Password


class Registration(Credentials):
    code: Name = ""


class Confirmation(Body):
    password: Password


class PasswordChange(Confirmation):
    new_password: Password


class NewToken(Body):
    label: Name = ""
    days: Annotated[int, Field(ge=1, le=36500)] | None = None


class NewInvitation(Body):
    course_id: Name = ""


class Code(Body):
    code: Name


@router.get("/welcome", response_model=shape(accounts.GetWelcomeResponse))
def get_welcome(calls: Visitor) -> object:
    """What registering needs."""
    return calls.accounts.get_welcome(accounts.GetWelcomeRequest())


@router.post("/register", status_code=204)
def register(body: Registration, calls: Visitor, request: Request, response: Response) -> None:
    """Create an account, and log in."""
    asked = accounts.RegisterRequest(body.name, body.password, body.code, _address(request))
    _remember(calls.accounts.register(asked).login, request, response)


@router.post("/login", status_code=204)
def log_in(body: Credentials, calls: Visitor, request: Request, response: Response) -> None:
    """Set the login cookie. Programs should use an API token instead."""
    asked = accounts.LogInRequest(body.name, body.password, _address(request))
    _remember(calls.accounts.log_in(asked).login, request, response)


@router.post("/logout", status_code=204)
def log_out(calls: Caller, response: Response) -> None:
    """Revoke the login or the token that makes this request."""
    calls.accounts.log_out(accounts.LogOutRequest())
    response.delete_cookie(COOKIE)


@router.get("/me", response_model=shape(orchestrator.DescribeResponse))
def describe(calls: Caller) -> object:
    """Who the caller is, and what the server offers."""
    return calls.public.describe(orchestrator.DescribeRequest())


@router.put("/me/password", status_code=204)
def change_password(body: PasswordChange, calls: Caller) -> None:
    """It also ends the caller's other logins."""
    calls.accounts.change_password(accounts.ChangePasswordRequest(body.password, body.new_password))


@router.post("/me/deletion", status_code=204)
def delete_account(body: Confirmation, calls: Caller, response: Response) -> None:
    """Delete the caller, and each course that has no other member."""
    calls.accounts.delete_account(accounts.DeleteAccountRequest(body.password))
    response.delete_cookie(COOKIE)


@router.get("/tokens", response_model=shape(list[orchestrator.Token]))
def list_tokens(calls: Caller) -> object:
    """The caller's API tokens and logins."""
    return calls.public.list_tokens(orchestrator.ListTokensRequest()).tokens


@router.post("/tokens", status_code=201, response_model=shape(orchestrator.CreateTokenResponse))
def create_token(body: NewToken, calls: Caller) -> object:
    """The secret cannot be shown again."""
    expiry = datetime.now(UTC) + timedelta(body.days) if body.days else None
    return calls.public.create_token(orchestrator.CreateTokenRequest(body.label, expiry))


@router.delete("/tokens/{token_id}", status_code=204)
def revoke_token(token_id: Name, calls: Caller) -> None:
    calls.public.revoke_token(orchestrator.RevokeTokenRequest(token_id))


@router.post("/invitations", status_code=201, response_model=shape(accounts.CreateInvitationResponse))
def create_invitation(body: NewInvitation, calls: Caller) -> object:
    """A code that works once. An owner invites to a course; an administrator may name none."""
    return calls.accounts.create_invitation(accounts.CreateInvitationRequest(body.course_id))


@router.post("/invitations/acceptance", response_model=shape(accounts.AcceptInvitationResponse))
def accept_invitation(body: Code, calls: Caller) -> object:
    """Join the course that a code invites to."""
    return calls.accounts.accept_invitation(accounts.AcceptInvitationRequest(body.code))


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


def _remember(login: accounts.Login, request: Request, response: Response) -> None:
    # Behind a proxy that does TLS, only the page's origin is sure to tell.
    secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    response.set_cookie(
        COOKIE, login.secret, expires=login.expire_time, secure=secure, httponly=True, samesite="strict"
    )
