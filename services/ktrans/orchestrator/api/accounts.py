"""The accounts API. Argon2 is slow on purpose, so it never runs inside a transaction."""

from dataclasses import dataclass

from sqlalchemy import delete

from ktrans.contracts import accounts as api
from ktrans.contracts.orchestrator import User
from ktrans.errors import CredentialsError, ForbiddenError, StateError
from ktrans.orchestrator.accounts import invitations, passwords
from ktrans.orchestrator.api.backend import Backend
from ktrans.orchestrator.database import courses, users
from ktrans.orchestrator.database.tables import UserRow

WORKERS = 4
"""Each hash takes 64 MiB and a core."""


@dataclass(frozen=True)
class AccountsService:
    backend: Backend
    token: str
    """Checked by the calls that need one."""

    def get_welcome(self, request: api.GetWelcomeRequest) -> api.GetWelcomeResponse:
        with self.backend.database.reading() as session:
            return api.GetWelcomeResponse(not passwords.has_passwords(session), self.backend.settings.open_sign_up)

    def register(self, request: api.RegisterRequest) -> api.RegisterResponse:
        with self.backend.database.writing() as session:
            passwords.count_attempt(session, request.name, request.address)
        digest = passwords.hash_password(request.password)
        with self.backend.database.writing() as session:
            is_open = self.backend.settings.open_sign_up
            user_id = invitations.register(session, request.code, request.name, open_sign_up=is_open)
            passwords.set_password(session, user_id, digest)
            passwords.forgive_attempts(session, request.name, request.address)
            return api.RegisterResponse(passwords.begin_login(session, user_id))

    def log_in(self, request: api.LogInRequest) -> api.LogInResponse:
        if (user_id := self._owner_of(request.name, request.password, request.address)) is None:
            raise CredentialsError("the name or the password is wrong")
        with self.backend.database.writing() as session:
            return api.LogInResponse(passwords.begin_login(session, user_id))

    def log_out(self, request: api.LogOutRequest) -> api.LogOutResponse:
        with self.backend.database.writing() as session:
            passwords.end_login(session, self.token)
        return api.LogOutResponse()

    def change_password(self, request: api.ChangePasswordRequest) -> api.ChangePasswordResponse:
        user = self._confirmed(request.password)
        digest = passwords.hash_password(request.new_password)
        with self.backend.database.writing() as session:
            passwords.set_password(session, user.id, digest, sparing=self.token)
        return api.ChangePasswordResponse()

    def delete_account(self, request: api.DeleteAccountRequest) -> api.DeleteAccountResponse:
        user, orphans = self._confirmed(request.password), []
        with self.backend.database.writing() as session:
            for course in courses.list_courses(session, user):
                session.refresh(course, with_for_update={"key_share": True})
                others = [member for member in course.members if member.user_id != user.id]
                if not others:
                    orphans += courses.delete_course(session, course)
                elif not any(member.owner for member in others):
                    raise StateError(f"you are the only owner of “{course.name}”; make a member one, or delete it")
            session.flush()
            session.execute(delete(UserRow).filter_by(id=user.id))
        self.backend.discard(orphans)
        return api.DeleteAccountResponse()

    def create_invitation(self, request: api.CreateInvitationRequest) -> api.CreateInvitationResponse:
        user = self.backend.authenticate(self.token)
        with self.backend.database.writing() as session:
            if request.course_id:
                courses.course_for(session, user, request.course_id, owner=True)
            elif not user.admin:
                raise ForbiddenError("only an administrator may invite to the server itself")
            issued = invitations.issue(session, inviter_id=user.id, course_id=request.course_id or None)
        return api.CreateInvitationResponse(*issued)

    def accept_invitation(self, request: api.AcceptInvitationRequest) -> api.AcceptInvitationResponse:
        user = self.backend.authenticate(self.token)
        with self.backend.database.writing() as session:
            invitation = invitations.find(session, request.code)
            if not (course_id := invitation.course_id):
                raise StateError("the code is for registering; log out to use it")
            invitations.accept(session, invitation, user.id)
        return api.AcceptInvitationResponse(course_id)

    def _confirmed(self, password: str) -> User:
        user = self.backend.authenticate(self.token)
        if self._owner_of(user.name, password, "") != user.id:
            raise ForbiddenError("the password is wrong")
        return user

    def _owner_of(self, name: str, password: str, address: str) -> str | None:
        with self.backend.database.writing() as session:
            passwords.count_attempt(session, name, address)
            user = users.user_named(session, name)
            digest = passwords.digest_for(session, user.id) if user else None
        if not passwords.matches(digest, password) or user is None:
            return None
        with self.backend.database.writing() as session:
            passwords.forgive_attempts(session, name, address)
        return user.id
