"""Passwords, logins and invitations. `proto/ktrans/v1/accounts.proto` describes every call and field."""

from dataclasses import dataclass
from datetime import datetime
from typing import Protocol


@dataclass(frozen=True)
class Login:
    """A token that a password has earned."""

    secret: str
    expire_time: datetime


@dataclass(frozen=True)
class GetWelcomeRequest:
    pass


@dataclass(frozen=True)
class GetWelcomeResponse:
    first_account: bool
    """Nobody has a password yet, so registering needs the code that the server printed."""
    open_sign_up: bool
    """Later accounts need no invitation."""


@dataclass(frozen=True)
class RegisterRequest:
    name: str
    password: str
    code: str = ""
    address: str = ""


@dataclass(frozen=True)
class RegisterResponse:
    login: Login


@dataclass(frozen=True)
class LogInRequest:
    name: str
    password: str
    address: str = ""


@dataclass(frozen=True)
class LogInResponse:
    login: Login


@dataclass(frozen=True)
class LogOutRequest:
    pass


@dataclass(frozen=True)
class LogOutResponse:
    pass


@dataclass(frozen=True)
class ChangePasswordRequest:
    password: str
    new_password: str


@dataclass(frozen=True)
class ChangePasswordResponse:
    pass


@dataclass(frozen=True)
class DeleteAccountRequest:
    password: str


@dataclass(frozen=True)
class DeleteAccountResponse:
    pass


@dataclass(frozen=True)
class CreateInvitationRequest:
    course_id: str = ""
    """Empty for an invitation to register and no more, which only an administrator may give."""


@dataclass(frozen=True)
class CreateInvitationResponse:
    code: str
    expire_time: datetime


@dataclass(frozen=True)
class AcceptInvitationRequest:
    code: str


@dataclass(frozen=True)
class AcceptInvitationResponse:
    course_id: str


class AccountsApi(Protocol):
    def get_welcome(self, request: GetWelcomeRequest) -> GetWelcomeResponse: ...

    def register(self, request: RegisterRequest) -> RegisterResponse: ...

    def log_in(self, request: LogInRequest) -> LogInResponse: ...

    def log_out(self, request: LogOutRequest) -> LogOutResponse: ...

    def change_password(self, request: ChangePasswordRequest) -> ChangePasswordResponse: ...

    def delete_account(self, request: DeleteAccountRequest) -> DeleteAccountResponse: ...

    def create_invitation(self, request: CreateInvitationRequest) -> CreateInvitationResponse: ...

    def accept_invitation(self, request: AcceptInvitationRequest) -> AcceptInvitationResponse: ...
