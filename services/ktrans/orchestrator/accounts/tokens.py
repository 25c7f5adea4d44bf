"""Bearer tokens: issuing, checking and revoking them."""

import hashlib
import secrets
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ktrans.contracts.orchestrator import Token, User
from ktrans.errors import CredentialsError, InputError, LimitError
from ktrans.orchestrator.database.fields import known_id, missing, one_line
from ktrans.orchestrator.database.tables import TokenRow, now
from ktrans.orchestrator.database.users import describe_user

TOKEN_PREFIX = "ktrans_"
"""So that a scanner for leaked secrets can know one."""
MOST_TOKENS = 1000


def describe_token(row: TokenRow) -> Token:
    return Token(row.id, row.label, row.created_at, row.expires_at)


def create_token(session: Session, user_id: str, label: str, expires_at: datetime | None = None) -> tuple[Token, str]:
    """The token and its secret, which is not kept."""
    if expires_at and expires_at <= now():
        raise InputError("the token would have expired already")
    if (session.scalar(select(func.count()).where(TokenRow.user_id == user_id)) or 0) >= MOST_TOKENS:
        raise LimitError(f"a user may have {MOST_TOKENS} tokens; revoke some")
    secret = TOKEN_PREFIX + secrets.token_urlsafe(32)
    label = one_line(label, "the label", required=False)
    session.add(row := TokenRow(user_id=user_id, digest=_digest(secret), label=label, expires_at=expires_at))
    session.flush()
    return describe_token(row), secret


def authenticate(session: Session, secret: str) -> User:
    if not secret:
        raise CredentialsError("this call needs a token; `ktrans token create NAME` on the server issues one")
    row = session.scalar(select(TokenRow).filter_by(digest=_digest(secret)))
    if row is None or (row.expires_at and row.expires_at <= now()):
        raise CredentialsError("the token is unknown, expired or revoked")
    return describe_user(row.user)


def list_tokens(session: Session, user_id: str | None) -> list[TokenRow]:
    """With no user, everyone's."""
    query = select(TokenRow).order_by(TokenRow.created_at)
    return list(session.scalars(query if user_id is None else query.filter_by(user_id=user_id)))


def revoke_token(session: Session, user_id: str | None, token_id: str) -> None:
    """With no user, anyone's."""
    row = session.get(TokenRow, known_id(token_id, "token"))
    if row is None or user_id not in (None, row.user_id):
        raise missing("token")
    session.delete(row)


def _digest(secret: str) -> str:
    """A secret has 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode()).hexdigest()
