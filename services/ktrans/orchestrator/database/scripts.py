"""A job's script, and its revisions."""

from collections.abc import Iterable
from compression import zstd

from ktrans.contracts import wire
from ktrans.contracts.script import Script, Track
from ktrans.errors import ConflictError, InputError, StateError
from ktrans.orchestrator.database.tables import JobRow
from ktrans.script.checks import checked

FIXED = ("format_version", "source_digest", "target_language")


def script_of(row: JobRow) -> Script:
    return wire.loads(Script, encoded_script(row))


def encoded_script(row: JobRow) -> bytes:
    if row.script is None:
        raise StateError("the job has no script yet")
    return zstd.decompress(row.script)


def store_script(row: JobRow, script: Script) -> None:
    store_encoded(row, wire.dumps(script), script.tracks)


def store_encoded(row: JobRow, encoded: bytes, tracks: Iterable[Track]) -> None:
    """Leaves the revision alone, since drawing also stores its findings about unchanged text."""
    shown = [track for track in tracks if track.appearances]
    row.script = zstd.compress(encoded)
    row.tracks, row.flagged_tracks = len(shown), sum(bool(track.all_doubts) for track in shown)


def revise_script(row: JobRow, script: Script, revision: int) -> int:
    """The row must be locked. Gives the new revision."""
    before = script_of(row)
    if revision != row.revision:
        raise ConflictError(f"the script is at revision {row.revision}, not {revision}; get it again")
    for name in FIXED:
        if getattr(script, name) != getattr(before, name):
            raise InputError(f"the script's {name} cannot be changed")
    store_script(row, checked(script))
    row.revision += 1
    return row.revision
