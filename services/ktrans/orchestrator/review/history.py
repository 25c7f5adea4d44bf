"""Each editor's edits of a script, kept so that they can be undone."""

import json

from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session

from ktrans.contracts import wire
from ktrans.contracts.orchestrator import User
from ktrans.contracts.script import FORMAT_VERSION, Script, Track
from ktrans.contracts.timing import Nanos
from ktrans.errors import ConflictError, StateError
from ktrans.orchestrator.database.tables import EditRow
from ktrans.orchestrator.review.editable_script import EditableScript

KEPT_REVISIONS = 500
"""More than a day's edits of one lecture."""


def record(
    session: Session, user: User, script: EditableScript, time: Nanos, before: list[Track], track_ids: list[int]
) -> None:
    """Save the edited script as a new revision. Those of the tracks that are not in `before` are new."""
    row = script.row
    script.save()
    row.revision += 1
    session.execute(delete(EditRow).filter_by(job_id=row.id).where(EditRow.revision < row.revision - KEPT_REVISIONS))
    session.add(
        EditRow(
            job_id=row.id,
            revision=row.revision,
            user_id=user.id,
            time_nanos=time,
            before=wire.dumps(Script(FORMAT_VERSION, "", "", tracks=before)),
            after=json.dumps({at: script.entries[at].version for at in track_ids}),
        )
    )


def can_undo(session: Session, user: User, script: EditableScript) -> bool:
    return session.scalar(_latest(user, script).with_only_columns(EditRow.revision)) is not None


def undo(session: Session, user: User, script: EditableScript) -> tuple[Nanos, int] | ConflictError:
    """Gives the edit's keyframe and first track.

    An edit whose tracks have changed since is dropped, so that earlier edits can still be undone. The drop must be
    committed, so the error is returned, not raised.
    """
    if (edit := session.scalar(_latest(user, script))) is None:
        raise StateError("you have nothing to undo")
    session.delete(edit)
    after = {int(at): version for at, version in json.loads(edit.after).items()}
    if not is_current(script, after):
        return ConflictError("someone has changed that block since, so the edit cannot be undone")
    before = wire.loads(Script, edit.before).tracks
    script.put(before)
    for track_id in after.keys() - {track.id for track in before}:
        script.remove(track_id)
    script.save()
    script.row.revision += 1
    return edit.time_nanos, next(iter(after))


def is_current(script: EditableScript, versions: dict[int, str]) -> bool:
    return all(at in script.entries and script.entries[at].version == version for at, version in versions.items())


def _latest(user: User, script: EditableScript) -> Select[EditRow]:
    return select(EditRow).filter_by(job_id=script.row.id, user_id=user.id).order_by(EditRow.revision.desc()).limit(1)
