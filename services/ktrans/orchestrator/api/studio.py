"""The studio's API, as one user sees it.

An edit is worked out and drawn with no lock held, and is then kept if its own tracks are still as they were. So
two people can review one job at once.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from ktrans.contracts import studio as api
from ktrans.contracts import wire
from ktrans.contracts.orchestrator import JobOptions, User
from ktrans.contracts.script import Track
from ktrans.contracts.timing import Nanos
from ktrans.contracts.translation import Wording
from ktrans.errors import ConflictError
from ktrans.imaging.images import as_jpeg
from ktrans.language.tags import parse_language
from ktrans.orchestrator.api.backend import Backend
from ktrans.orchestrator.database import regions, wordings
from ktrans.orchestrator.database.courses import course_for
from ktrans.orchestrator.database.fields import missing
from ktrans.orchestrator.database.jobs import job_for
from ktrans.orchestrator.database.tables import JobRow, ReviewRow
from ktrans.orchestrator.review import approvals, exchange, history, missed
from ktrans.orchestrator.review.approvals import Approvals
from ktrans.orchestrator.review.editable_script import EditableScript, has_text_in, source_language_of
from ktrans.orchestrator.review.preview import PreviewRenderer
from ktrans.script import edits
from ktrans.script.rows import from_memory, imported

OVERTAKEN = "someone has changed this block since you opened it"


@dataclass(frozen=True)
class StudioService:
    backend: Backend
    user: User

    @staticmethod
    def admit(backend: Backend, token: str) -> api.StudioApi:
        return StudioService(backend, backend.authenticate(token))

    def list_reviews(self, request: api.ListReviewsRequest) -> api.ListReviewsResponse:
        with self.backend.database.reading() as session:
            course = course_for(session, self.user, request.course_id)
            query = select(JobRow, ReviewRow).outerjoin(ReviewRow).where(JobRow.course_id == course.id)
            rows = session.execute(query.where(JobRow.revision > 0).order_by(JobRow.created_at)).all()
        return api.ListReviewsResponse(
            [
                approvals.describe_review(job, totals)
                if totals and totals.stamp == approvals.stamp_of(job)
                else self._counted(job.id)
                for job, totals in rows
            ]
        )

    def get_outline(self, request: api.GetOutlineRequest) -> api.GetOutlineResponse:
        with self._reading(request.job_id) as (session, script):
            return api.GetOutlineResponse(self._outline(session, script, Approvals(session, script), keep=False))

    def get_keyframe(self, request: api.GetKeyframeRequest) -> api.GetKeyframeResponse:
        """An import, or an edit of a twin, draws nothing. What drawing them finds is kept when they are first seen."""
        with self._reading(request.job_id) as (session, script):
            view = Approvals(session, script).view(request.time)
        if findings := self._findings(self._preview(script), script, request.time):
            with self._writing(request.job_id) as (session, latest):
                if latest.row.revision == script.row.revision:
                    latest.put(findings)
                    latest.save()
                view = Approvals(session, latest).view(request.time)
        return api.GetKeyframeResponse(view)

    def get_picture(self, request: api.GetPictureRequest) -> api.GetPictureResponse:
        if request.translated:
            script = self._script(request.job_id)
            return api.GetPictureResponse(
                as_jpeg(self._preview(script).translated(script, request.time), request.width)
            )
        # A strip asks for dozens of these at once, and a still that is kept needs no script.
        with self.backend.database.reading() as session:
            preview = PreviewRenderer(self.backend.stages, job_for(session, self.user, request.job_id))
        if not preview.stills.has(request.time):
            self._script(request.job_id).track_ids_at(request.time)
        return api.GetPictureResponse(as_jpeg(preview.stills.get(request.time), request.width))

    def edit_block(self, request: api.EditBlockRequest) -> api.EditBlockResponse:
        script = self._script(request.job_id)
        if request.track_id not in script.track_ids_at(request.time):
            raise missing("block")
        if not history.is_current(script, {request.track_id: request.version}):
            raise ConflictError(OVERTAKEN)
        preview = self._preview(script)
        edited = self._edited(preview, script, request)
        versions, revision = {track.id: script.entries[track.id].version for track in edited}, script.row.revision
        script.put(edited)
        findings = self._findings(preview, script, request.time)
        with self._writing(request.job_id) as (session, latest):
            if not history.is_current(latest, versions):
                raise ConflictError(OVERTAKEN)
            before = [latest.tracks[at] for at in versions]
            latest.put(edited)
            if latest.row.revision == revision:
                latest.put(findings)
            history.record(session, self.user, latest, request.time, before, list(versions))
            approved = Approvals(session, latest)
            return api.EditBlockResponse(self._outline(session, latest, approved), approved.view(request.time))

    def add_block(self, request: api.AddBlockRequest) -> api.AddBlockResponse:
        script = self._script(request.job_id)
        preview = self._preview(script)
        box, source = edits.inside(request.box, preview.picture), edits.typed(request.source, "the source")
        track, times = missed.track_in(preview, script, request.time, box, source)
        version = script.version_at(request.time)
        script.add(track, times)
        script.put([preview.retranslated(script, track, self._wording(script))])
        track = next((each for each in preview.draw(script, request.time).tracks if each.id == track.id), track)
        with self._writing(request.job_id) as (session, latest):
            if latest.version_at(request.time) != version:
                raise ConflictError("someone has changed this keyframe meanwhile; look at it again")
            latest.add(track := replace(track, id=max(latest.tracks, default=0) + 1), times)
            history.record(session, self.user, latest, request.time, [], [track.id])
            approved = Approvals(session, latest)
            return api.AddBlockResponse(self._outline(session, latest, approved), approved.view(request.time), track.id)

    def undo_edit(self, request: api.UndoEditRequest) -> api.UndoEditResponse:
        with self._writing(request.job_id) as (session, script):
            undone = history.undo(session, self.user, script)
            outline = self._outline(session, script, Approvals(session, script))
        if isinstance(undone, ConflictError):
            raise undone
        return api.UndoEditResponse(outline, *undone)

    def approve(self, request: api.ApproveRequest) -> api.ApproveResponse:
        with self.backend.database.writing() as session:
            # The course before the job, as in every call that locks both.
            course_for(session, self.user, job_for(session, self.user, request.job_id).course_id, lock=True)
            session.expire_all()
            script = self._open(session, request.job_id, lock=True)
            learned = approvals.approve(session, script, request)
            return api.ApproveResponse(self._outline(session, script, Approvals(session, script)), learned)

    def list_regions(self, request: api.ListRegionsRequest) -> api.ListRegionsResponse:
        with self.backend.database.reading() as session:
            course = course_for(session, self.user, request.course_id)
            return api.ListRegionsResponse(regions.list_regions(session, course.id))

    def add_region(self, request: api.AddRegionRequest) -> api.AddRegionResponse:
        with self.backend.database.writing() as session:
            course = course_for(session, self.user, request.course_id, lock=True)
            regions.check_region(request.region)
            region = regions.add_region(session, course.id, request.region)
            _revise_under(session, course.id, region)
        return api.AddRegionResponse(region)

    def remove_region(self, request: api.RemoveRegionRequest) -> api.RemoveRegionResponse:
        with self.backend.database.writing() as session:
            course = course_for(session, self.user, request.course_id, lock=True)
            _revise_under(session, course.id, regions.remove_region(session, course.id, request.region_id))
        return api.RemoveRegionResponse()

    def export_script(self, request: api.ExportScriptRequest) -> api.ExportScriptResponse:
        return api.ExportScriptResponse(exchange.export_script(self._script(request.job_id), request.suffix))

    def import_script(self, request: api.ImportScriptRequest) -> api.ImportScriptResponse:
        pairs = exchange.read_pairs(request.file, self._script(request.job_id).options.target_language)
        with self._writing(request.job_id) as (session, script):
            changed, unmatched = imported([track for _, track in script.prose()], pairs)
            self._replace(session, script, changed)
            outline = self._outline(session, script, Approvals(session, script))
        return api.ImportScriptResponse(outline, len(changed), unmatched)

    def apply_memory(self, request: api.ApplyMemoryRequest) -> api.ApplyMemoryResponse:
        memory = self._wording(self._script(request.job_id)).memory
        with self._writing(request.job_id) as (session, script):
            self._replace(session, script, changed := from_memory([track for _, track in script.prose()], memory))
        return api.ApplyMemoryResponse(len(changed))

    def export_wording(self, request: api.ExportWordingRequest) -> api.ExportWordingResponse:
        with self.backend.database.reading() as session:
            course = course_for(session, self.user, request.course_id)
            language = parse_language(request.target_language)
            wording = wordings.get_wording(session, course.id, language)
            source = _source_language(session, course.id, language)
        kind, pairs = ("glossary", wording.glossary) if request.glossary else ("memory", wording.memory)
        stem = f"{course.name}.{kind}.{language}"
        return api.ExportWordingResponse(exchange.export_pairs(stem, request.suffix, pairs, language, source))

    def import_wording(self, request: api.ImportWordingRequest) -> api.ImportWordingResponse:
        with self.backend.database.reading() as session:
            course_for(session, self.user, request.course_id)
        pairs = exchange.read_pairs(request.file, language := parse_language(request.target_language))
        with self.backend.database.writing() as session:
            course = course_for(session, self.user, request.course_id, lock=True)
            put = Wording(glossary=pairs) if request.glossary else Wording(memory=pairs)
            wordings.update_wording(session, course.id, language, put, Wording())
        return api.ImportWordingResponse(len(pairs))

    def _edited(self, preview: PreviewRenderer, script: EditableScript, request: api.EditBlockRequest) -> list[Track]:
        """The track, and then its twins if they are to follow."""
        original = script.tracks[request.track_id]
        source = None if request.source is None else edits.typed(request.source, "the source")

        def reread(track: Track) -> Track:
            track = edits.as_prose(track)
            return preview.styled(script, track if source is None else edits.with_source(track, source))

        track = reread(original)
        if request.translation is not None:
            track = edits.with_translation(track, edits.typed(request.translation, "the translation", breaks=True))
        elif source is not None:
            track = replace(preview.retranslated(script, track, self._wording(script)), doubts=[])
        if request.look:
            track = edits.with_look(track, request.look, preview.picture)
        if request.frame:
            track = edits.with_frame(track, request.frame, preview.picture)
        twins = script.twins_of(original) if request.everywhere else []
        return [track, *(edits.with_translation(reread(twin), edits.translation_of(track)) for twin in twins)]

    def _replace(self, session: Session, script: EditableScript, tracks: list[Track]) -> None:
        """As one edit. Nothing is drawn, since they may be on every slide."""
        if tracks:
            before = [script.tracks[track.id] for track in tracks]
            script.put(tracks)
            history.record(session, self.user, script, tracks[0].read_at, before, [track.id for track in tracks])

    def _findings(self, preview: PreviewRenderer, script: EditableScript, time: Nanos) -> list[Track]:
        """The tracks about which drawing this keyframe says something new."""
        return [track for track in preview.draw(script, time).tracks if track != script.tracks[track.id]]

    def _outline(
        self, session: Session, script: EditableScript, approved: Approvals, *, keep: bool = True
    ) -> api.Outline:
        summaries = approved.summaries()
        totals = approvals.count(script.row, summaries)
        if keep:
            session.merge(totals)
        review = approvals.describe_review(script.row, totals)
        return api.Outline(review, script.row.revision, summaries, history.can_undo(session, self.user, script))

    def _counted(self, job_id: str) -> api.Review:
        # Its tracks are decoded, and so cached, before the lock is taken.
        self._script(job_id)
        with self._writing(job_id) as (session, script):
            return self._outline(session, script, Approvals(session, script)).review

    def _wording(self, script: EditableScript) -> Wording:
        with self.backend.database.reading() as session:
            row = job_for(session, self.user, script.row.id)
            shared = wordings.get_wording(session, row.course_id, script.options.target_language)
            return wordings.overlaid(shared, wire.loads(Wording, row.wording))

    def _preview(self, script: EditableScript) -> PreviewRenderer:
        return PreviewRenderer(self.backend.stages, script.row)

    def _script(self, job_id: str) -> EditableScript:
        with self._reading(job_id) as (_, script):
            return script

    def _open(self, session: Session, job_id: str, *, lock: bool) -> EditableScript:
        row = job_for(session, self.user, job_id, lock=lock, script=True)
        return EditableScript(row, regions.ignored_for(session, row))

    @contextmanager
    def _reading(self, job_id: str) -> Iterator[tuple[Session, EditableScript]]:
        with self.backend.database.reading() as session:
            yield session, self._open(session, job_id, lock=False)

    @contextmanager
    def _writing(self, job_id: str) -> Iterator[tuple[Session, EditableScript]]:
        with self.backend.database.writing() as session:
            yield session, self._open(session, job_id, lock=True)


def _revise_under(session: Session, course_id: str, region: api.Region) -> None:
    """A job with text in the region gets a new revision, which shows that its output is out of date."""
    query = select(JobRow).filter_by(course_id=course_id).where(JobRow.revision > 0).order_by(JobRow.id)
    for row in session.scalars(query.with_for_update(of=JobRow)).all():
        if has_text_in(row, regions.as_ignored([region], row.upload)):
            row.revision += 1


def _source_language(session: Session, course_id: str, target: str) -> str:
    """A memory does not record one, but TMX needs it: the commonest among the course's jobs into this language."""
    rows = session.scalars(select(JobRow).filter_by(course_id=course_id).where(JobRow.revision > 0))
    fitting = (row for row in rows if wire.loads(JobOptions, row.options).target_language == target)
    counts = Counter(filter(None, map(source_language_of, fitting)))
    return max(counts, key=counts.__getitem__, default="")
