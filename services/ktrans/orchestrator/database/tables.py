"""The schema. A change here needs a migration in `migrations/versions`."""

import secrets
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import BigInteger, DateTime, Enum, ForeignKey, Index, MetaData, Text, TypeDecorator, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from ktrans.contracts.orchestrator import JobState


def new_id() -> str:
    return secrets.token_hex(12)


def now() -> datetime:
    return datetime.now(UTC)


class UtcDateTime(TypeDecorator[datetime]):
    """A time in UTC. SQLite keeps no zone."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: Any) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "%(table_name)s_key",
            "fk": "%(table_name)s_%(column_0_name)s_link",
            "uq": "%(table_name)s_%(column_0_N_name)s_unique",
            "ix": "%(table_name)s_%(column_0_N_name)s_index",
        }
    )
    type_annotation_map = {str: Text, int: BigInteger, datetime: UtcDateTime}  # noqa: RUF012


class UserRow(Base):
    __tablename__ = "users"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    name: Mapped[str] = mapped_column(unique=True)
    admin: Mapped[bool]
    created_at: Mapped[datetime] = mapped_column(default=now)


class TokenRow(Base):
    __tablename__ = "tokens"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    user_id: Mapped[str] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    digest: Mapped[str] = mapped_column(unique=True)
    label: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)
    expires_at: Mapped[datetime | None]

    user: Mapped[UserRow] = relationship(lazy="joined", innerjoin=True)


class CourseRow(Base):
    __tablename__ = "courses"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    name: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)

    members: Mapped[list[MemberRow]] = relationship(cascade="all, delete-orphan", passive_deletes=True)

    @property
    def prefix(self) -> str:
        """Of all its blobs."""
        return f"courses/{self.id}"


class MemberRow(Base):
    __tablename__ = "members"

    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id", ondelete="CASCADE"), primary_key=True)
    user_id: Mapped[str] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), primary_key=True, index=True)
    owner: Mapped[bool]

    user: Mapped[UserRow] = relationship(lazy="joined", innerjoin=True)


class PairRow(Base):
    """One entry of a course's memory or glossary."""

    __tablename__ = "pairs"

    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id", ondelete="CASCADE"), primary_key=True)
    language: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str] = mapped_column(primary_key=True)
    """`memory` or `glossary`."""
    digest: Mapped[str] = mapped_column(primary_key=True)
    """Of the source, which may be too long for an index."""
    source: Mapped[str]
    target: Mapped[str]


class UploadRow(Base):
    __tablename__ = "uploads"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id", ondelete="CASCADE"), index=True)
    user_id: Mapped[str | None] = mapped_column(ForeignKey("users.id", ondelete="SET NULL"), index=True)
    name: Mapped[str]
    digest: Mapped[str | None]
    """Unset until all of it is stored."""
    size: Mapped[int] = mapped_column(default=0)
    width: Mapped[int] = mapped_column(default=0)
    height: Mapped[int] = mapped_column(default=0)
    start_nanos: Mapped[int | None]
    """Unset for an image."""
    end_nanos: Mapped[int | None]
    created_at: Mapped[datetime] = mapped_column(default=now)

    @property
    def prefix(self) -> str:
        return f"courses/{self.course_id}/uploads/{self.id}"

    @property
    def key(self) -> str:
        return f"{self.prefix}/source"


class JobRow(Base):
    __tablename__ = "jobs"
    __table_args__ = (
        UniqueConstraint("user_id", "idempotency_key"),
        Index(None, "course_id", "created_at"),
    )

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id", ondelete="CASCADE"))
    upload_id: Mapped[str] = mapped_column(ForeignKey("uploads.id", ondelete="CASCADE"), index=True)
    user_id: Mapped[str | None] = mapped_column(ForeignKey("users.id", ondelete="SET NULL"))
    """Who made it."""
    queued_by: Mapped[str]
    """The user whose turn and limit its latest run uses."""
    idempotency_key: Mapped[str | None]
    request_digest: Mapped[str]
    options: Mapped[bytes]
    """`JobOptions`."""
    wording: Mapped[bytes] = mapped_column(deferred=True)
    """The job's own `Wording`."""
    output_suffix: Mapped[str]
    review: Mapped[bool]
    """Its run stops once there is a script."""
    state: Mapped[JobState] = mapped_column(Enum(JobState, native_enum=False, length=16), index=True)
    run: Mapped[int] = mapped_column(default=1)
    """One more each time that it is queued. An earlier run that is still going may change nothing."""
    phase: Mapped[int | None]
    done: Mapped[float] = mapped_column(default=0.0)
    failure_kind: Mapped[str | None]
    failure: Mapped[str | None]
    script: Mapped[bytes | None] = mapped_column(deferred=True)
    revision: Mapped[int] = mapped_column(default=0)
    tracks: Mapped[int] = mapped_column(default=0)
    flagged_tracks: Mapped[int] = mapped_column(default=0)
    output_key: Mapped[str | None]
    output_size: Mapped[int] = mapped_column(default=0)
    rendered_revision: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[datetime] = mapped_column(default=now)
    queued_at: Mapped[datetime] = mapped_column(default=now)

    upload: Mapped[UploadRow] = relationship(lazy="joined", innerjoin=True)

    @property
    def prefix(self) -> str:
        return f"courses/{self.course_id}/jobs/{self.id}"


class OrphanedBlobRow(Base):
    """Blobs that no record names any longer."""

    __tablename__ = "litter"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    prefix: Mapped[str]
    dropped_at: Mapped[datetime] = mapped_column(default=now)


class ExecutorRow(Base):
    """An orchestrator's heartbeat."""

    __tablename__ = "executors"

    name: Mapped[str] = mapped_column(primary_key=True)
    beat: Mapped[str]
    """A new random value at each beat. Not a timestamp, since the machines' clocks need not agree."""


class PasswordRow(Base):
    __tablename__ = "passwords"

    user_id: Mapped[str] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), primary_key=True)
    digest: Mapped[str]
    """Argon2, with its salt and parameters."""


class AttemptRow(Base):
    """A recent try at a password that has not succeeded."""

    __tablename__ = "attempts"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    name: Mapped[str] = mapped_column(index=True)
    """Hashed, as is the address: people type passwords into the wrong field."""
    address: Mapped[str] = mapped_column(index=True)
    made_at: Mapped[datetime] = mapped_column(default=now, index=True)


class InvitationRow(Base):
    """A code that works once. With neither an inviter nor a user, it is for the first account."""

    __tablename__ = "invitations"

    digest: Mapped[str] = mapped_column(primary_key=True)
    inviter_id: Mapped[str | None] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"))
    course_id: Mapped[str | None] = mapped_column(ForeignKey("courses.id", ondelete="CASCADE"))
    user_id: Mapped[str | None] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"))
    """Whose password it sets."""
    expires_at: Mapped[datetime]


class RegionRow(Base):
    """A part of the picture that a course ignores."""

    __tablename__ = "regions"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id", ondelete="CASCADE"), index=True)
    left: Mapped[float]
    top: Mapped[float]
    right: Mapped[float]
    bottom: Mapped[float]
    created_at: Mapped[datetime] = mapped_column(default=now)


class ApprovalRow(Base):
    """It holds digests of what was approved, so it lapses when that changes, and returns with an undo."""

    __tablename__ = "approvals"

    job_id: Mapped[str] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True)
    time_nanos: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    picture: Mapped[str]
    wording: Mapped[str]


class ReviewRow(Base):
    """A review's totals, kept so that listing a course reads no script."""

    __tablename__ = "reviews"

    job_id: Mapped[str] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True)
    stamp: Mapped[str]
    """Of the script that they were counted in."""
    keyframes: Mapped[int]
    approved_keyframes: Mapped[int]
    open_flags: Mapped[int]


class EditRow(Base):
    """What it takes to undo an edit."""

    __tablename__ = "edits"

    job_id: Mapped[str] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True)
    revision: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    user_id: Mapped[str] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    time_nanos: Mapped[int]
    """The keyframe in which it was made."""
    before: Mapped[bytes]
    """A `Script` of the tracks that it changed."""
    after: Mapped[str]
    """JSON: the version that it left each track at, by id."""
