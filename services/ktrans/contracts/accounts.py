"""Generated from `proto/ktrans/v1/accounts.proto` by `make protos`. Do not edit."""

from dataclasses import dataclass
from datetime import datetime
from typing import Protocol


@dataclass(frozen=True)
class Login:
    """A token that a password has earned."""

    secret: str
    """The bearer token."""
    expire_time: datetime
    """When it stops working."""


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
    """The user's name."""
    password: str
    """The user's password."""
    code: str = ""
    """Optional. The one-time code."""
    address: str = ""
    """Optional. The browser's address, for throttling."""


@dataclass(frozen=True)
class RegisterResponse:
    login: Login
    """The new login."""


@dataclass(frozen=True)
class LogInRequest:
    name: str
    """The user's name."""
    password: str
    """The user's password."""
    address: str = ""
    """Optional. The browser's address, for throttling."""


@dataclass(frozen=True)
class LogInResponse:
    login: Login
    """The new login."""


@dataclass(frozen=True)
class LogOutRequest:
    pass


@dataclass(frozen=True)
class LogOutResponse:
    pass


@dataclass(frozen=True)
class ChangePasswordRequest:
    password: str
    """The user's password."""
    new_password: str
    """From 10 to 256 characters."""


@dataclass(frozen=True)
class ChangePasswordResponse:
    pass


@dataclass(frozen=True)
class DeleteAccountRequest:
    password: str
    """The user's password."""


@dataclass(frozen=True)
class DeleteAccountResponse:
    pass


@dataclass(frozen=True)
class CreateInvitationRequest:
    course_id: str = ""
    """Optional. Empty for an invitation to register and no more, which only an administrator may give."""


@dataclass(frozen=True)
class CreateInvitationResponse:
    code: str
    """The one-time code."""
    expire_time: datetime
    """When it stops working."""


@dataclass(frozen=True)
class AcceptInvitationRequest:
    code: str
    """The one-time code."""


@dataclass(frozen=True)
class AcceptInvitationResponse:
    course_id: str
    """The course."""


class AccountsApi(Protocol):
    """Accounts for people. GetWelcome, Register and LogIn need no token."""

    def get_welcome(self, request: GetWelcomeRequest) -> GetWelcomeResponse:
        """Tells what registering needs."""
        ...

    def register(self, request: RegisterRequest) -> RegisterResponse:
        """Creates an account, or sets a password with a code that the operator issued, and logs in."""
        ...

    def log_in(self, request: LogInRequest) -> LogInResponse:
        """Checks a password. Failures are throttled, by name and by address."""
        ...

    def log_out(self, request: LogOutRequest) -> LogOutResponse:
        """Revokes the caller's token."""
        ...

    def change_password(self, request: ChangePasswordRequest) -> ChangePasswordResponse:
        """Changes the caller's password, and ends the caller's other logins."""
        ...

    def delete_account(self, request: DeleteAccountRequest) -> DeleteAccountResponse:
        """Deletes the caller, and each course that has no other member."""
        ...

    def create_invitation(self, request: CreateInvitationRequest) -> CreateInvitationResponse:
        """Issues a code that works once. For a course's owners."""
        ...

    def accept_invitation(self, request: AcceptInvitationRequest) -> AcceptInvitationResponse:
        """Joins the course that a code invites to."""
        ...
