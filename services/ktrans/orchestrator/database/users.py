"""The records of users."""

import re

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from ktrans.contracts.orchestrator import User
from ktrans.errors import ExistsError, InputError
from ktrans.orchestrator.database.tables import UserRow

NAME = re.compile(r"\w[\w.+@-]{0,63}")


def describe_user(row: UserRow) -> User:
    return User(row.id, row.name, row.admin)


def create_user(session: Session, name: str, *, admin: bool = False) -> User:
    if not NAME.fullmatch(name.lower()):
        raise InputError("a user's name has 1 to 64 letters, digits and . _ - + @")
    session.add(row := UserRow(name=name.lower(), admin=admin))
    try:
        session.flush()
    except IntegrityError:
        raise ExistsError(f"there is already a user {name.lower()}") from None
    return describe_user(row)


def user_named(session: Session, name: str) -> UserRow | None:
    return session.scalar(select(UserRow).filter_by(name=name.lower())) if NAME.fullmatch(name.lower()) else None


def has_users(session: Session) -> bool:
    return session.scalar(select(UserRow.id).limit(1)) is not None
