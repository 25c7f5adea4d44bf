"""Codes that work once: for the first account, for a new member, and for a forgotten password."""

import secrets
from datetime import datetime, timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ktrans.errors import ForbiddenError
from ktrans.orchestrator.accounts.passwords import digest_of, has_passwords
from ktrans.orchestrator.database import users
from ktrans.orchestrator.database.tables import InvitationRow, MemberRow, UserRow, now

LIFE = timedelta(days=7)
"""Long enough to be read after a week's leave."""
CODE_BYTES = 16


def issue(
    session: Session, *, inviter_id: str | None = None, course_id: str | None = None, user_id: str | None = None
) -> tuple[str, datetime]:
    """The code, which is not kept, and its expiry."""
    session.execute(delete(InvitationRow).where(InvitationRow.expires_at < now()))
    code, expiry = secrets.token_hex(CODE_BYTES), now() + LIFE
    session.add(
        InvitationRow(
            digest=digest_of(code), inviter_id=inviter_id, course_id=course_id, user_id=user_id, expires_at=expiry
        )
    )
    return code, expiry


def issue_first(session: Session) -> str | None:
    """None once someone has a password."""
    return None if has_passwords(session) else issue(session)[0]


def find(session: Session, code: str) -> InvitationRow:
    """Locked, so that two callers cannot both use it."""
    row = session.scalar(select(InvitationRow).filter_by(digest=digest_of(code.strip())).with_for_update())
    if row is None or row.expires_at <= now() or not _is_backed(session, row):
        raise ForbiddenError("the code is wrong, used or expired")
    return row


def register(session: Session, code: str, name: str, *, open_sign_up: bool) -> str:
    """Uses the code up, and gives the id of the user whose password may now be set."""
    if not code.strip():
        if not has_passwords(session):
            raise ForbiddenError("the first account needs the one-time code that the server printed")
        if not open_sign_up:
            raise ForbiddenError("registering needs an invitation")
        return users.create_user(session, name).id
    invitation = find(session, code)
    if invitation.inviter_id:
        user_id = users.create_user(session, name).id
        accept(session, invitation, user_id)
        return user_id
    # Only the operator has seen the other codes, so they may name a user whom `ktrans token` made.
    user = users.user_named(session, name)
    if invitation.user_id:
        if user is None or user.id != invitation.user_id:
            raise ForbiddenError("the code is for another name")
    else:
        user = user or session.get_one(UserRow, users.create_user(session, name).id)
        user.admin = True
    session.execute(delete(InvitationRow).filter_by(inviter_id=None, user_id=invitation.user_id))
    return user.id


def accept(session: Session, invitation: InvitationRow, user_id: str) -> None:
    """A member who follows the link, as its sender may, does not use it up."""
    if invitation.course_id:
        if session.get(MemberRow, (invitation.course_id, user_id)):
            return
        session.add(MemberRow(course_id=invitation.course_id, user_id=user_id, owner=False))
    session.delete(invitation)


def _is_backed(session: Session, row: InvitationRow) -> bool:
    """Whether the reason for which it was issued still holds."""
    if row.course_id:
        inviter = session.get(MemberRow, (row.course_id, row.inviter_id))
        return bool(inviter and inviter.owner)
    return bool(row.inviter_id or row.user_id) or not has_passwords(session)
