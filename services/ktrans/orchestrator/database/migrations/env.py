"""Alembic runs this, on the connection that `database.migrations` was given."""

from typing import Literal

from alembic import context

from ktrans.orchestrator.database.tables import Base, UtcDateTime


def spell(kind: str, item: object, _: object) -> str | Literal[False]:
    """A migration must not import the tables, which change after it."""
    return "sa.DateTime(timezone=True)" if kind == "type" and isinstance(item, UtcDateTime) else False


connection = context.config.attributes["connection"]
context.configure(connection, target_metadata=Base.metadata, render_as_batch=True, render_item=spell)
with context.begin_transaction():
    context.run_migrations()
