"""`ktrans token`."""

from datetime import timedelta

from ktrans.errors import NotFoundError
from ktrans.orchestrator.accounts import invitations, tokens
from ktrans.orchestrator.database import users
from ktrans.orchestrator.database.engine import Database
from ktrans.orchestrator.database.tables import UserRow, now
from ktrans.settings import Settings


def create(name: str, label: str, days: int | None, admin: bool, settings: Settings) -> None:
    """Only the secret is printed, so that a shell can take it."""
    with Database(settings).writing() as session:
        user = users.user_named(session, name)
        if user is None:
            user = session.get_one(UserRow, users.create_user(session, name, admin=not users.has_users(session)).id)
        user.admin = user.admin or admin
        _, secret = tokens.create_token(session, user.id, label, now() + timedelta(days) if days else None)
    print(secret)


def reset(name: str, settings: Settings) -> None:
    with Database(settings).writing() as session:
        if (user := users.user_named(session, name)) is None:
            raise NotFoundError(f"there is no user {name}")
        code, _ = invitations.issue(session, user_id=user.id)
    print(code)


def show(settings: Settings) -> None:
    with Database(settings).reading() as session:
        rows = tokens.list_tokens(session, None)
    print("ID", "USER", "CREATED", "EXPIRES", "LABEL", sep="\t")
    for row in rows:
        expiry = row.expires_at.date() if row.expires_at else "never"
        print(row.id, row.user.name, row.created_at.date(), expiry, row.label, sep="\t")


def revoke(token_id: str, settings: Settings) -> None:
    with Database(settings).writing() as session:
        tokens.revoke_token(session, None, token_id)
