"""The public API, as one user sees it."""

import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ktrans import logs
from ktrans.contracts import orchestrator as api
from ktrans.contracts.timing import SECOND
from ktrans.contracts.translation import Wording
from ktrans.errors import ForbiddenError
from ktrans.language.tags import parse_language
from ktrans.orchestrator.accounts import tokens
from ktrans.orchestrator.api import instant, transfers
from ktrans.orchestrator.api.backend import Backend
from ktrans.orchestrator.database import courses, jobs, scripts, users, wordings
from ktrans.orchestrator.database.tables import JobRow

LARGEST_REQUEST = 128 << 20
"""Bytes: the script of a long lecture with much moving text."""
WATCH_SECONDS = 0.25
REPEAT_SECONDS = 5
"""A watch repeats itself this often. That keeps proxies from closing it, and shows whether its caller is there."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class OrchestratorService:
    backend: Backend
    user: api.User
    token: str

    @staticmethod
    def admit(backend: Backend, token: str) -> api.OrchestratorApi:
        return OrchestratorService(backend, backend.authenticate(token), token)

    def describe(self, request: api.DescribeRequest) -> api.DescribeResponse:
        allowed = self.backend.settings
        limits = api.Limits(
            allowed.max_upload_bytes,
            round(allowed.max_video_seconds * SECOND),
            allowed.max_frame_pixels,
            allowed.max_queued_jobs,
        )
        return api.DescribeResponse(self.user, self.backend.translators, limits)

    def create_user(self, request: api.CreateUserRequest) -> api.CreateUserResponse:
        if not self.user.admin:
            raise ForbiddenError("only an administrator may create users")
        with self.backend.database.writing() as session:
            user = users.create_user(session, request.name, admin=request.admin)
            return api.CreateUserResponse(user, tokens.create_token(session, user.id, "first")[1])

    def create_token(self, request: api.CreateTokenRequest) -> api.CreateTokenResponse:
        with self.backend.database.writing() as session:
            return api.CreateTokenResponse(
                *tokens.create_token(session, self.user.id, request.label, request.expire_time)
            )

    def list_tokens(self, request: api.ListTokensRequest) -> api.ListTokensResponse:
        with self.backend.database.reading() as session:
            return api.ListTokensResponse([*map(tokens.describe_token, tokens.list_tokens(session, self.user.id))])

    def revoke_token(self, request: api.RevokeTokenRequest) -> api.RevokeTokenResponse:
        with self.backend.database.writing() as session:
            tokens.revoke_token(session, self.user.id, request.token_id)
        return api.RevokeTokenResponse()

    def create_course(self, request: api.CreateCourseRequest) -> api.CreateCourseResponse:
        with self.backend.database.writing() as session:
            course = courses.create_course(session, self.user, request.name)
            return api.CreateCourseResponse(courses.describe_course(course))

    def get_course(self, request: api.GetCourseRequest) -> api.GetCourseResponse:
        with self.backend.database.reading() as session:
            course = courses.course_for(session, self.user, request.course_id)
            return api.GetCourseResponse(courses.describe_course(course))

    def list_courses(self, request: api.ListCoursesRequest) -> api.ListCoursesResponse:
        with self.backend.database.reading() as session:
            return api.ListCoursesResponse([*map(courses.describe_course, courses.list_courses(session, self.user))])

    def delete_course(self, request: api.DeleteCourseRequest) -> api.DeleteCourseResponse:
        with self.backend.database.writing() as session:
            course = courses.course_for(session, self.user, request.course_id, owner=True)
            orphans = courses.delete_course(session, course)
        self.backend.discard(orphans)
        return api.DeleteCourseResponse()

    def add_member(self, request: api.AddMemberRequest) -> api.AddMemberResponse:
        with self.backend.database.writing() as session:
            course = courses.course_for(session, self.user, request.course_id, owner=True)
            courses.add_member(session, course, request.user_name, owner=request.owner)
            return api.AddMemberResponse(courses.describe_course(course))

    def remove_member(self, request: api.RemoveMemberRequest) -> api.RemoveMemberResponse:
        leaving = request.user_name.lower() == self.user.name
        with self.backend.database.writing() as session:
            course = courses.course_for(session, self.user, request.course_id, lock=True, owner=not leaving)
            courses.remove_member(course, request.user_name)
        return api.RemoveMemberResponse()

    def get_wording(self, request: api.GetWordingRequest) -> api.GetWordingResponse:
        with self.backend.database.reading() as session:
            course = courses.course_for(session, self.user, request.course_id)
            language = parse_language(request.target_language)
            return api.GetWordingResponse(wordings.get_wording(session, course.id, language))

    def update_wording(self, request: api.UpdateWordingRequest) -> api.UpdateWordingResponse:
        with self.backend.database.writing() as session:
            course = courses.course_for(session, self.user, request.course_id, lock=True)
            language = parse_language(request.target_language)
            wordings.update_wording(session, course.id, language, request.put or Wording(), request.remove or Wording())
        return api.UpdateWordingResponse()

    def upload_media(self, requests: Iterator[api.UploadMediaRequest]) -> api.UploadMediaResponse:
        return api.UploadMediaResponse(transfers.receive(self.backend, self.user, requests))

    def create_job(self, request: api.CreateJobRequest) -> api.CreateJobResponse:
        request = replace(request, options=self.backend.checked(request.options))
        with self.backend.database.writing() as session:
            row = jobs.create_job(session, self.user, request, self.backend.settings.max_queued_jobs)
        return api.CreateJobResponse(self._queued(row))

    def get_job(self, request: api.GetJobRequest) -> api.GetJobResponse:
        with self.backend.database.reading() as session:
            return api.GetJobResponse(jobs.describe_job(jobs.job_for(session, self.user, request.job_id)))

    def list_jobs(self, request: api.ListJobsRequest) -> api.ListJobsResponse:
        with self.backend.database.reading() as session:
            rows, token = jobs.list_jobs(session, self.user, request)
        return api.ListJobsResponse([*map(jobs.describe_job, rows)], token)

    def watch_job(self, request: api.WatchJobRequest) -> Iterator[api.WatchJobResponse]:
        sent, sent_at = None, 0.0
        with self.backend.watches.taken():
            while True:
                job = self.get_job(api.GetJobRequest(request.job_id)).job
                if job != sent or time.monotonic() - sent_at > REPEAT_SECONDS:
                    # A watch can outlast its token.
                    self.backend.authenticate(self.token)
                    yield api.WatchJobResponse(job)
                    sent, sent_at = job, time.monotonic()
                if not job.state.active:
                    return
                time.sleep(WATCH_SECONDS)

    def cancel_job(self, request: api.CancelJobRequest) -> api.CancelJobResponse:
        with self.backend.database.writing() as session:
            jobs.cancel_job(row := jobs.job_for(session, self.user, request.job_id, lock=True))
        return api.CancelJobResponse(jobs.describe_job(row))

    def delete_job(self, request: api.DeleteJobRequest) -> api.DeleteJobResponse:
        with self.backend.database.writing() as session:
            orphans = jobs.delete_job(session, jobs.job_for(session, self.user, request.job_id, lock=True))
        self.backend.discard(orphans)
        return api.DeleteJobResponse()

    def get_script(self, request: api.GetScriptRequest) -> api.GetScriptResponse:
        with self.backend.database.reading() as session:
            row = jobs.job_for(session, self.user, request.job_id, script=True)
        return api.GetScriptResponse(scripts.script_of(row), row.revision)

    def update_script(self, request: api.UpdateScriptRequest) -> api.UpdateScriptResponse:
        with self.backend.database.writing() as session:
            row = jobs.job_for(session, self.user, request.job_id, lock=True)
            return api.UpdateScriptResponse(scripts.revise_script(row, request.script, request.revision))

    def render_job(self, request: api.RenderJobRequest) -> api.RenderJobResponse:
        with self.backend.database.writing() as session:
            row = jobs.queue_again(session, self.user, request.job_id, self.backend.settings.max_queued_jobs)
        return api.RenderJobResponse(self._queued(row))

    def download(self, request: api.DownloadRequest) -> Iterator[api.DownloadResponse]:
        return transfers.send(self.backend, self.user, request)

    def translate_image(self, request: api.TranslateImageRequest) -> api.TranslateImageResponse:
        return instant.translate_image(self.backend, self.user, request)

    def _queued(self, row: JobRow) -> api.Job:
        if row.state is api.JobState.QUEUED:
            self.backend.queue.add(row.id, row.run, row.queued_by)
            with logs.about_job(row.id):
                log.info("queued", extra={"user": self.user.name, "course_id": row.course_id, "run": row.run})
        return jobs.describe_job(row)
