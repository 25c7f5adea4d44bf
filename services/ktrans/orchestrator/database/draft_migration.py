"""Writes a migration for what has changed in `tables.py`: `make migration ABOUT="..."`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from alembic import command

from ktrans.orchestrator.database.engine import MIGRATIONS, Database, migrations
from ktrans.settings import Settings

if __name__ == "__main__":
    number = len(list(MIGRATIONS.glob("versions/*.py"))) + 1
    with TemporaryDirectory() as folder, Database(Settings(store=Path(folder), database=None)).writing() as session:
        command.revision(migrations(session.connection()), sys.argv[1], autogenerate=True, rev_id=f"v{number:03}")
