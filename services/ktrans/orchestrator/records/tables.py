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


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite keeps no zone."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: Any) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


class Row(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "%(table_name)s_key",
            "fk": "%(table_name)s_%(column_0_name)s_link",
            "uq": "%(table_name)s_%(column_0_N_name)s_unique",
            "ix": "%(table_name)s_%(column_0_N_name)s_index",
        }
    )
    type_annotation_map = {str: Text, int: BigInteger, datetime: Moment}  # noqa: RUF012


class UserRow(Row):
    __tablename__ = "users"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    name: Mapped[str] = mapped_column(unique=True)
    admin: Mapped[bool]
    created_at: Mapped[datetime] = mapped_column(default=now)


class TokenRow(Row):
    __tablename__ = "tokens"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    user_id: Mapped[str] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    digest: Mapped[str] = mapped_column(unique=True)
    label: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)
    expires_at: Mapped[datetime | None]

    user: Mapped[UserRow] = relationship(lazy="joined", innerjoin=True)


class CourseRow(Row):
    __tablename__ = "courses"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    name: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)

    members: Mapped[list["MemberRow"]] = relationship(cascade="all, delete-orphan", passive_deletes=True)

    @property
    def prefix(self) -> str:
        """Of all its blobs."""
        return f"courses/{self.id}"


class MemberRow(Row):
    __tablename__ = "members"

    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id", ondelete="CASCADE"), primary_key=True)
    user_id: Mapped[str] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), primary_key=True, index=True)
    owner: Mapped[bool]

    user: Mapped[UserRow] = relationship(lazy="joined", innerjoin=True)


class PairRow(Row):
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


class UploadRow(Row):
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


class JobRow(Row):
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


class LitterRow(Row):
    """Blobs that no record names any longer."""

    __tablename__ = "litter"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    prefix: Mapped[str]
    dropped_at: Mapped[datetime] = mapped_column(default=now)


class ExecutorRow(Row):
    """An orchestrator's heartbeat."""

    __tablename__ = "executors"

    name: Mapped[str] = mapped_column(primary_key=True)
    beat: Mapped[str]
    """Another value each time. It is no time, since the machines' clocks need not agree."""
