from datetime import timedelta

import pytest
from alembic import command
from sqlalchemy import select, text

from ktrans.errors import UsageError
from ktrans.orchestrator.database import courses, uploads, users
from ktrans.orchestrator.database.engine import Database, migrations
from ktrans.orchestrator.database.tables import OrphanedBlobRow, UploadRow
from ktrans.settings import Settings


def test_the_migrations_make_the_schema_of_the_tables(tmp_path):
    with Database(Settings(store=tmp_path)).writing() as session:
        command.check(migrations(session.connection()))
        assert session.scalars(select(UploadRow)).all() == []


def test_a_database_of_a_later_release_is_left_alone(tmp_path):
    with Database(Settings(store=tmp_path)).writing() as session:
        session.execute(text("UPDATE alembic_version SET version_num = 'v999'"))
    with pytest.raises(UsageError, match="later release"):
        Database(Settings(store=tmp_path))


def test_a_bad_address_is_refused_without_showing_its_password():
    with pytest.raises(UsageError) as caught:
        Database(Settings(database="mysql://user:hidden@127.0.0.1/name"))
    assert "hidden" not in str(caught.value)


def test_an_upload_that_no_job_uses_is_orphaned_after_a_day(tmp_path):
    with Database(Settings(store=tmp_path)).writing() as session:
        user = users.create_user(session, "user")
        course = courses.create_course(session, user, "Algorithms")
        old, new = (uploads.begin_upload(session, user, course.id, name, 2) for name in ("old.mp4", "new.mp4"))
        old.created_at -= timedelta(hours=25)
        uploads.drop_abandoned(session)
        assert session.scalars(select(UploadRow)).all() == [new]
        assert session.scalars(select(OrphanedBlobRow.prefix)).all() == [old.prefix]
