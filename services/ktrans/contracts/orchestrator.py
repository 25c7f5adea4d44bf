"""The public API. `proto/ktrans/v1/orchestrator.proto` describes every call and field."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum
from typing import Protocol

from ktrans.contracts.script import Script
from ktrans.contracts.style import Painter
from ktrans.contracts.timing import Nanos, Span
from ktrans.contracts.translation import Wording


class Phase(Enum):
    READING = 1
    COMPOSING = 2
    RENDERING = 3


@dataclass(frozen=True)
class Progress:
    phase: Phase
    done: float
    """Of this phase, 0 to 1."""


@dataclass(frozen=True)
class User:
    """Someone who may call the API."""

    id: str
    name: str
    admin: bool
    """May create users. An administrator sees no more courses than anyone else."""


@dataclass(frozen=True)
class Token:
    """A key to the API. The server keeps only a hash of its secret."""

    id: str
    label: str
    create_time: datetime
    expire_time: datetime | None = None


@dataclass(frozen=True)
class Member:
    """A user's place in a course."""

    user: User
    owner: bool
    """May add and remove members, and delete the course."""


@dataclass(frozen=True)
class Course:
    """Owns its uploads, jobs, glossary and memory. Only its members can tell that it exists."""

    id: str
    name: str
    members: list[Member]


@dataclass(frozen=True)
class Upload:
    """A video or an image in the store. It goes with its last job, or after a day if no job uses it."""

    id: str
    name: str
    size: int
    width: int
    height: int
    span: Span | None = None
    """On the video's own clock, as the script's times are. Unset for an image."""


@dataclass(frozen=True)
class JobOptions:
    """How to translate."""

    target_language: str
    source_language: str = ""
    translator: str = "auto"
    painter: Painter = Painter.AUTO
    ignore: list[str] = field(default_factory=list)


class JobState(Enum):
    QUEUED = 1
    RUNNING = 2
    IN_REVIEW = 3
    DONE = 4
    FAILED = 5
    CANCELLED = 6

    @property
    def active(self) -> bool:
        return self in (JobState.QUEUED, JobState.RUNNING)


@dataclass(frozen=True)
class Failure:
    """Why a job failed."""

    kind: str
    """The class of the error, such as InputError or ModelError."""
    message: str


@dataclass(frozen=True)
class Job:
    """The translation of one upload into one language."""

    id: str
    course_id: str
    upload: Upload
    options: JobOptions
    state: JobState
    create_time: datetime
    output_name: str
    revision: int
    """Of the script: 0 until there is one, and one more after each edit."""
    rendered_revision: int
    """The revision that the output shows; 0 if there is no output."""
    tracks: int
    flagged_tracks: int
    progress: Progress | None = None
    failure: Failure | None = None


@dataclass(frozen=True)
class Limits:
    """What the operator allows."""

    upload_bytes: int
    duration: Nanos
    pixels: int
    queued_jobs: int


@dataclass(frozen=True)
class DescribeRequest:
    pass


@dataclass(frozen=True)
class DescribeResponse:
    user: User
    translators: list[str]
    limits: Limits


@dataclass(frozen=True)
class CreateUserRequest:
    name: str
    admin: bool = False


@dataclass(frozen=True)
class CreateUserResponse:
    user: User
    secret: str


@dataclass(frozen=True)
class CreateTokenRequest:
    label: str = ""
    expire_time: datetime | None = None


@dataclass(frozen=True)
class CreateTokenResponse:
    token: Token
    secret: str


@dataclass(frozen=True)
class ListTokensRequest:
    pass


@dataclass(frozen=True)
class ListTokensResponse:
    tokens: list[Token]


@dataclass(frozen=True)
class RevokeTokenRequest:
    token_id: str


@dataclass(frozen=True)
class RevokeTokenResponse:
    pass


@dataclass(frozen=True)
class CreateCourseRequest:
    name: str


@dataclass(frozen=True)
class CreateCourseResponse:
    course: Course


@dataclass(frozen=True)
class GetCourseRequest:
    course_id: str


@dataclass(frozen=True)
class GetCourseResponse:
    course: Course


@dataclass(frozen=True)
class ListCoursesRequest:
    pass


@dataclass(frozen=True)
class ListCoursesResponse:
    courses: list[Course]


@dataclass(frozen=True)
class DeleteCourseRequest:
    course_id: str


@dataclass(frozen=True)
class DeleteCourseResponse:
    pass


@dataclass(frozen=True)
class AddMemberRequest:
    course_id: str
    user_name: str
    owner: bool = False


@dataclass(frozen=True)
class AddMemberResponse:
    course: Course


@dataclass(frozen=True)
class RemoveMemberRequest:
    course_id: str
    user_name: str


@dataclass(frozen=True)
class RemoveMemberResponse:
    pass


@dataclass(frozen=True)
class GetWordingRequest:
    course_id: str
    target_language: str


@dataclass(frozen=True)
class GetWordingResponse:
    wording: Wording


@dataclass(frozen=True)
class UpdateWordingRequest:
    course_id: str
    target_language: str
    put: Wording | None = None
    """Pairs to add. Each replaces the pair with its source."""
    remove: Wording | None = None
    """Pairs to remove first. Only their sources count."""


@dataclass(frozen=True)
class UpdateWordingResponse:
    pass


@dataclass(frozen=True)
class UploadMediaRequest:
    course_id: str = ""
    name: str = ""
    data: bytes = b""


@dataclass(frozen=True)
class UploadMediaResponse:
    upload: Upload


@dataclass(frozen=True)
class CreateJobRequest:
    upload_id: str
    options: JobOptions
    idempotency_key: str = ""
    """Up to 255 characters. The same request with the same key gives the same job."""
    review: bool = False
    """Pause before rendering."""
    wording: Wording | None = None
    """For this job alone. It wins over the course's."""
    output_suffix: str = ""
    """Such as .mkv or .png. By default the source's own, if that can be written."""


@dataclass(frozen=True)
class CreateJobResponse:
    job: Job


@dataclass(frozen=True)
class GetJobRequest:
    job_id: str


@dataclass(frozen=True)
class GetJobResponse:
    job: Job


@dataclass(frozen=True)
class ListJobsRequest:
    course_id: str = ""
    page_size: int = 0
    page_token: str = ""


@dataclass(frozen=True)
class ListJobsResponse:
    jobs: list[Job]
    next_page_token: str


@dataclass(frozen=True)
class WatchJobRequest:
    job_id: str


@dataclass(frozen=True)
class WatchJobResponse:
    job: Job


@dataclass(frozen=True)
class CancelJobRequest:
    job_id: str


@dataclass(frozen=True)
class CancelJobResponse:
    job: Job


@dataclass(frozen=True)
class DeleteJobRequest:
    job_id: str


@dataclass(frozen=True)
class DeleteJobResponse:
    pass


@dataclass(frozen=True)
class GetScriptRequest:
    job_id: str


@dataclass(frozen=True)
class GetScriptResponse:
    script: Script
    revision: int


@dataclass(frozen=True)
class UpdateScriptRequest:
    job_id: str
    script: Script
    revision: int
    """The revision that was edited."""


@dataclass(frozen=True)
class UpdateScriptResponse:
    revision: int


@dataclass(frozen=True)
class RenderJobRequest:
    job_id: str


@dataclass(frozen=True)
class RenderJobResponse:
    job: Job


@dataclass(frozen=True)
class DownloadRequest:
    job_id: str
    source: bool = False
    """Give the upload, not the output."""
    offset: int = 0
    length: int = 0
    """In bytes; 0 for the rest."""


@dataclass(frozen=True)
class DownloadResponse:
    data: bytes
    size: int
    """Of the whole file, in bytes."""
    name: str
    revision: int
    """The revision of the script that it shows; 0 for the source."""


@dataclass(frozen=True)
class TranslateImageRequest:
    course_id: str
    image: bytes
    options: JobOptions


@dataclass(frozen=True)
class TranslateImageResponse:
    png: bytes
    script: Script


class OrchestratorApi(Protocol):
    def describe(self, request: DescribeRequest) -> DescribeResponse: ...

    def create_user(self, request: CreateUserRequest) -> CreateUserResponse: ...

    def create_token(self, request: CreateTokenRequest) -> CreateTokenResponse: ...

    def list_tokens(self, request: ListTokensRequest) -> ListTokensResponse: ...

    def revoke_token(self, request: RevokeTokenRequest) -> RevokeTokenResponse: ...

    def create_course(self, request: CreateCourseRequest) -> CreateCourseResponse: ...

    def get_course(self, request: GetCourseRequest) -> GetCourseResponse: ...

    def list_courses(self, request: ListCoursesRequest) -> ListCoursesResponse: ...

    def delete_course(self, request: DeleteCourseRequest) -> DeleteCourseResponse: ...

    def add_member(self, request: AddMemberRequest) -> AddMemberResponse: ...

    def remove_member(self, request: RemoveMemberRequest) -> RemoveMemberResponse: ...

    def get_wording(self, request: GetWordingRequest) -> GetWordingResponse: ...

    def update_wording(self, request: UpdateWordingRequest) -> UpdateWordingResponse: ...

    def upload_media(self, requests: Iterator[UploadMediaRequest]) -> UploadMediaResponse: ...

    def create_job(self, request: CreateJobRequest) -> CreateJobResponse: ...

    def get_job(self, request: GetJobRequest) -> GetJobResponse: ...

    def list_jobs(self, request: ListJobsRequest) -> ListJobsResponse: ...

    def watch_job(self, request: WatchJobRequest) -> Iterator[WatchJobResponse]: ...

    def cancel_job(self, request: CancelJobRequest) -> CancelJobResponse: ...

    def delete_job(self, request: DeleteJobRequest) -> DeleteJobResponse: ...

    def get_script(self, request: GetScriptRequest) -> GetScriptResponse: ...

    def update_script(self, request: UpdateScriptRequest) -> UpdateScriptResponse: ...

    def render_job(self, request: RenderJobRequest) -> RenderJobResponse: ...

    def download(self, request: DownloadRequest) -> Iterator[DownloadResponse]: ...

    def translate_image(self, request: TranslateImageRequest) -> TranslateImageResponse: ...
