"""Passwords, the logins that they earn, and the throttle on guessing them."""

import hashlib
import unicodedata
from datetime import timedelta
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import delete, or_, select
from sqlalchemy.orm import Session

from ktrans.contracts.accounts import Login
from ktrans.errors import InputError, LimitError
from ktrans.orchestrator.accounts.tokens import create_token
from ktrans.orchestrator.database.tables import AttemptRow, PasswordRow, TokenRow, now

SHORTEST, LONGEST = 10, 256
"""In characters. Length is the only rule that makes a password harder to guess."""
LOGIN_LABEL = "browser login"
LOGIN_LIFE = timedelta(days=14)
WINDOW = timedelta(minutes=15)
TRIES_AT_ONE_PLACE = 5
"""Of one name from one address, in the window. It comes first, so a stranger's guesses do not lock the owner out."""
TRIES_OF_NAME = 30
"""From anywhere, since a guesser may have many addresses."""
TRIES_FROM_ADDRESS = 100
"""Of any names. A whole campus may share the address."""

HASHER = PasswordHasher()


def hash_password(password: str) -> str:
    if not SHORTEST <= len(password) <= LONGEST:
        raise InputError(f"a password needs {SHORTEST} to {LONGEST} characters")
    return HASHER.hash(_normalised(password))


def matches(digest: str | None, password: str) -> bool:
    """It takes as long without a digest, so that the time does not tell which names exist."""
    try:
        return HASHER.verify(digest or _decoy(), _normalised(password)) and digest is not None
    except VerificationError:
        return False


def has_passwords(session: Session) -> bool:
    return session.scalar(select(PasswordRow.user_id).limit(1)) is not None


def digest_for(session: Session, user_id: str) -> str | None:
    return session.scalar(select(PasswordRow.digest).filter_by(user_id=user_id))


def set_password(session: Session, user_id: str, digest: str, *, sparing: str = "") -> None:
    """Ends the user's logins, but for the one whose secret is `sparing`."""
    session.merge(PasswordRow(user_id=user_id, digest=digest))
    logins = delete(TokenRow).filter_by(user_id=user_id, label=LOGIN_LABEL)
    session.execute(logins.where(TokenRow.digest != digest_of(sparing)))


def begin_login(session: Session, user_id: str) -> Login:
    expiry = now() + LOGIN_LIFE
    return Login(create_token(session, user_id, LOGIN_LABEL, expiry)[1], expiry)


def end_login(session: Session, secret: str) -> None:
    session.execute(delete(TokenRow).filter_by(digest=digest_of(secret)))


def count_attempt(session: Session, name: str, address: str) -> None:
    """Commit this before the password is checked, so that guesses that are sent together all count."""
    place = digest_of(name.lower()), digest_of(address)
    session.execute(delete(AttemptRow).where(AttemptRow.made_at < now() - WINDOW))
    related = or_(AttemptRow.name == place[0], AttemptRow.address == place[1])
    recent = [(row.name, row.address) for row in session.scalars(select(AttemptRow).where(related))]
    if (
        recent.count(place) >= TRIES_AT_ONE_PLACE
        or sum(each == place[0] for each, _ in recent) >= TRIES_OF_NAME
        or (address and sum(each == place[1] for _, each in recent) >= TRIES_FROM_ADDRESS)
    ):
        raise LimitError(f"there have been too many tries; wait up to {WINDOW.seconds // 60} minutes")
    session.add(AttemptRow(name=place[0], address=place[1]))


def forgive_attempts(session: Session, name: str, address: str) -> None:
    session.execute(delete(AttemptRow).filter_by(name=digest_of(name.lower()), address=digest_of(address)))


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _normalised(password: str) -> str:
    """Two keyboards may spell one accented letter differently."""
    return unicodedata.normalize("NFKC", password)


@cache
def _decoy() -> str:
    return HASHER.hash("")
