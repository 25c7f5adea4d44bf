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
from ktrans.orchestrator.review.draft import Draft

KEPT_REVISIONS = 500
"""More than a day's edits of one lecture."""


def record(session: Session, user: User, draft: Draft, time: Nanos, before: list[Track], track_ids: list[int]) -> None:
    """Keep the edited draft as a new revision. Those of the tracks that are not in `before` are new."""
    row = draft.row
    draft.keep()
    row.revision += 1
    session.execute(delete(EditRow).filter_by(job_id=row.id).where(EditRow.revision < row.revision - KEPT_REVISIONS))
    session.add(
        EditRow(
            job_id=row.id,
            revision=row.revision,
            user_id=user.id,
            time_nanos=time,
            before=wire.dumps(Script(FORMAT_VERSION, "", "", tracks=before)),
            after=json.dumps({at: draft.entries[at].version for at in track_ids}),
        )
    )


def can_undo(session: Session, user: User, draft: Draft) -> bool:
    return session.scalar(_latest(user, draft).with_only_columns(EditRow.revision)) is not None


def undo(session: Session, user: User, draft: Draft) -> tuple[Nanos, int] | ConflictError:
    """Gives the edit's keyframe and first track.

    An edit that someone has built on is dropped, so that the earlier ones stay in reach. That must be committed,
    so its refusal is given, not raised.
    """
    if (edit := session.scalar(_latest(user, draft))) is None:
        raise StateError("you have nothing to undo")
    session.delete(edit)
    after = {int(at): version for at, version in json.loads(edit.after).items()}
    if not is_current(draft, after):
        return ConflictError("someone has changed that block since, so the edit cannot be undone")
    before = wire.loads(Script, edit.before).tracks
    draft.put(before)
    for track_id in after.keys() - {track.id for track in before}:
        draft.remove(track_id)
    draft.keep()
    draft.row.revision += 1
    return edit.time_nanos, next(iter(after))


def is_current(draft: Draft, versions: dict[int, str]) -> bool:
    return all(at in draft.entries and draft.entries[at].version == version for at, version in versions.items())


def _latest(user: User, draft: Draft) -> Select[EditRow]:
    return select(EditRow).filter_by(job_id=draft.row.id, user_id=user.id).order_by(EditRow.revision.desc()).limit(1)
