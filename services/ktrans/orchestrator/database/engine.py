"""Opens SQLite or PostgreSQL, and brings its schema up to date."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, func, make_url, select
from sqlalchemy.orm import Session

from ktrans.errors import OutputError, ServiceError, UsageError
from ktrans.settings import Settings

MIGRATIONS = Path(__file__).with_name("migrations")
MIGRATION_LOCK = int.from_bytes(b"ktrans")
WAIT_SECONDS = 30
"""For a connection, or for SQLite's one writer."""
CONNECT_SECONDS = 10


class Database:
    def __init__(self, settings: Settings) -> None:
        self.url = _url(settings)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.engine = _sqlite(self.url) if self.is_sqlite else _postgresql(self.url)
        self._migrate()

    def reading(self) -> AbstractContextManager[Session]:
        return self._transaction(self.engine)

    def writing(self) -> AbstractContextManager[Session]:
        """It commits if the block ends without an error. Rows can still be read afterwards."""
        return self._transaction(self.engine.execution_options(writes=True))

    @contextmanager
    def _transaction(self, engine: Engine) -> Iterator[Session]:
        try:
            with Session(engine, expire_on_commit=False) as session, session.begin():
                yield session
        except (exc.OperationalError, exc.InterfaceError, exc.TimeoutError) as error:
            raise ServiceError("the database does not answer") from error

    def _migrate(self) -> None:
        with self.writing() as session:
            if not self.is_sqlite:
                # Replicas start together.
                session.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            try:
                command.upgrade(migrations(session.connection()), "head")
            except CommandError as error:
                raise UsageError(f"the database was made by a later release: {error}") from error


def migrations(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def _url(settings: Settings) -> URL:
    if not settings.database:
        # No blob key can start with a dot.
        folder = settings.store.absolute() / ".database"
        try:
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        except OSError as error:
            raise OutputError(f"cannot write {folder}: {error.strerror}") from error
        return URL.create("sqlite", database=str(folder / "records.sqlite"))
    try:
        url = make_url(settings.database.get_secret_value())
    except exc.ArgumentError, ValueError:
        url = None
    if not url or url.get_backend_name() not in ("postgres", "postgresql"):
        raise UsageError("KTRANS_DATABASE must be postgresql://USER:PASSWORD@HOST/NAME")
    return url.set(drivername="postgresql+psycopg")


def _postgresql(url: URL) -> Engine:
    # A replica that freezes inside a transaction must not keep its locks.
    arguments = {"connect_timeout": CONNECT_SECONDS, "options": "-c idle_in_transaction_session_timeout=60s"}
    return create_engine(
        url, pool_pre_ping=True, pool_timeout=WAIT_SECONDS, hide_parameters=True, connect_args=arguments
    )


def _sqlite(url: URL) -> Engine:
    engine = create_engine(url, hide_parameters=True, connect_args={"timeout": WAIT_SECONDS})

    @event.listens_for(engine, "connect")
    def prepare(connection: Any, _: object) -> None:
        connection.isolation_level = None
        connection.executescript("PRAGMA journal_mode=WAL; PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # SQLite has no row locks, and a reader that turns into a writer fails instead of waiting.
        connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN")

    return engine
