"""What has been approved in a script, which of its flags are still open, and what the memory learns from it."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from ktrans.contracts.script import Track
from ktrans.contracts.studio import ApproveRequest, BlockView, KeyframeSummary, KeyframeView, Review
from ktrans.contracts.text import Doubt, DoubtKind
from ktrans.contracts.timing import Nanos
from ktrans.contracts.translation import Origin, Pair, Wording
from ktrans.errors import ConflictError
from ktrans.orchestrator.database.tables import ApprovalRow, JobRow, PairRow, ReviewRow
from ktrans.orchestrator.database.wordings import update_wording
from ktrans.orchestrator.review.editable_script import EditableScript
from ktrans.script.edits import look_of, translation_of, wording_of

WORDING_DOUBTS = {
    DoubtKind.UNSURE_READING,
    DoubtKind.NO_TRANSLATION,
    DoubtKind.DOUBTFUL_TRANSLATION,
    DoubtKind.GLOSSARY_MISSED,
}
"""Approving the wording settles these. Approving the picture settles the others."""


class Approvals:
    """The approvals that are still valid. A keyframe without a block needs none."""

    def __init__(self, session: Session, script: EditableScript) -> None:
        self._script = script
        self._versions = {time: script.version_at(time) for time in script.keyframes}
        query = select(ApprovalRow.time_nanos, ApprovalRow.picture, ApprovalRow.wording).filter_by(job_id=script.row.id)
        given = [row for row in session.execute(query) if row.time_nanos in script.keyframes]
        blank = {time for time, track_ids in script.keyframes.items() if not track_ids}
        self._pictures = blank | {time for time, picture, _ in given if picture == self._versions[time]}
        self._wordings = blank | {time for time, _, wording in given if wording == script.wording_at(time)}
        self._seen = {at for time in self._pictures for at in script.keyframes[time]}
        self._proofread = {at for time in self._wordings for at in script.keyframes[time]}

    def open_doubts(self, track: Track) -> list[Doubt]:
        return [
            doubt
            for doubt in track.all_doubts
            if track.id not in (self._proofread if doubt.kind in WORDING_DOUBTS else self._seen)
        ]

    def summaries(self) -> list[KeyframeSummary]:
        met: set[int] = set()
        summaries = []
        for time, track_ids in self._script.keyframes.items():
            new = [at for at in track_ids if at not in met]
            met.update(new)
            flagged = [at for at in new if self.open_doubts(self._script.tracks[at])]
            approved = time in self._pictures, time in self._wordings
            summaries.append(KeyframeSummary(time, self._versions[time], new, flagged, *approved))
        return summaries

    def view(self, time: Nanos) -> KeyframeView:
        blocks = [self._block(at) for at in self._script.track_ids_at(time)]
        return KeyframeView(time, self._script.row.revision, self._versions[time], blocks)

    def _block(self, track_id: int) -> BlockView:
        entry = self._script.entries[track_id]
        track = entry.track
        return BlockView(
            track.id,
            entry.version,
            entry.box,
            track.block.role,
            track.block.text,
            translation_of(track),
            track.translation.origin if track.translation else Origin.NONE,
            self.open_doubts(track),
            len(self._script.twins_of(track)),
            look_of(track),
            track.style.frame if track.style else None,
            [
                track.block.text[each.range.start : each.range.end]
                for each in (track.style.emphasis if track.style else [])
            ],
            [track.block.text[each.start : each.end] for each in track.block.objects],
        )


def approve(session: Session, script: EditableScript, request: ApproveRequest) -> int:
    """The course's row and the job's must be locked. Gives the number of corrections that the memory learned."""
    rows = {row.time_nanos: row for row in session.scalars(select(ApprovalRow).filter_by(job_id=script.row.id))}
    for seen in request.keyframes:
        if seen.version != script.version_at(seen.time):
            raise ConflictError("the keyframe has changed since you saw it; look at it again")
        if seen.time not in rows:
            rows[seen.time] = ApprovalRow(job_id=script.row.id, time_nanos=seen.time, picture="", wording="")
            session.add(rows[seen.time])
        if request.picture is not None:
            rows[seen.time].picture = seen.version if request.picture else ""
        if request.wording is not None:
            rows[seen.time].wording = script.wording_at(seen.time) if request.wording else ""
    if not request.wording:
        return 0
    tracks = [script.tracks[at] for seen in request.keyframes for at in script.keyframes[seen.time]]
    corrections = {
        track.block.text: Pair(track.block.text, wording_of(track))
        for track in tracks
        if track.translation and track.translation.origin is Origin.EDITOR
        if track.block.text.strip() and track.translation.text.strip()
    }
    return _learn(session, script.row.course_id, script.options.target_language, list(corrections.values()))


def _learn(session: Session, course_id: str, language: str, corrections: list[Pair]) -> int:
    """Gives the number that were new. A block is approved again with each build of its slide."""
    query = select(PairRow.source, PairRow.target).filter_by(course_id=course_id, language=language, kind="memory")
    known = {Pair(*row) for row in session.execute(query.where(PairRow.source.in_(p.source for p in corrections)))}
    if news := [pair for pair in corrections if pair not in known]:
        update_wording(session, course_id, language, Wording(news), Wording())
    return len(news)


def count(row: JobRow, summaries: list[KeyframeSummary]) -> ReviewRow:
    return ReviewRow(
        job_id=row.id,
        stamp=stamp_of(row),
        keyframes=len(summaries),
        approved_keyframes=sum(each.picture_approved and each.wording_approved for each in summaries),
        open_flags=sum(len(each.flagged_track_ids) for each in summaries),
    )


def stamp_of(row: JobRow) -> str:
    """Drawing can change a script's doubts and leave its revision."""
    return f"{row.revision}.{row.rendered_revision}.{row.flagged_tracks}"


def describe_review(row: JobRow, totals: ReviewRow) -> Review:
    ready = 0 < totals.keyframes == totals.approved_keyframes and row.rendered_revision == row.revision
    return Review(row.id, totals.keyframes, totals.approved_keyframes, totals.open_flags, ready)
