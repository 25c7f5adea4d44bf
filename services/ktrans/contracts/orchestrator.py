"""Generated from `proto/ktrans/v1/orchestrator.proto` by `make protos`. Do not edit."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum
from typing import Protocol

from ktrans.contracts.job_state import JobStateBase
from ktrans.contracts.script import Script
from ktrans.contracts.style import Painter
from ktrans.contracts.timing import Nanos, Span
from ktrans.contracts.translation import Wording


class Phase(Enum):
    """The part of a job that is under way."""

    READING = 1
    """Scanning, reading, translating and drawing."""
    COMPOSING = 2
    """Drawing the tracks of a script again."""
    RENDERING = 3
    """Writing the output."""


class JobState(JobStateBase):
    """The state of a job."""

    QUEUED = 1
    """It waits for its turn."""
    RUNNING = 2
    """It is under way. A job whose service has died stays so until it is taken up again."""
    IN_REVIEW = 3
    """Its script is ready, and it waits for RenderJob."""
    DONE = 4
    """Its output can be downloaded."""
    FAILED = 5
    """It stopped with an error. RenderJob tries again."""
    CANCELLED = 6
    """A member stopped it. RenderJob takes it up again."""


@dataclass(frozen=True)
class Progress:
    """How far a job has come."""

    phase: Phase
    """Always set."""
    done: float
    """Of this phase, 0 to 1."""


@dataclass(frozen=True)
class User:
    """Someone who may call the API."""

    id: str
    """Given by the server."""
    name: str
    """Unique, in lower case: 1 to 64 letters, digits and . _ - + @."""
    admin: bool
    """May create users. An administrator sees no more courses than anyone else."""


@dataclass(frozen=True)
class Token:
    """A key to the API. The server keeps only a hash of its secret."""

    id: str
    """Given by the server."""
    label: str
    """What it is for."""
    create_time: datetime
    """Given by the server."""
    expire_time: datetime | None = None
    """Optional. Unset if it lasts until it is revoked."""


@dataclass(frozen=True)
class Member:
    """A user's place in a course."""

    user: User
    """Always set."""
    owner: bool
    """May add and remove members, and delete the course."""


@dataclass(frozen=True)
class Course:
    """Owns its uploads, jobs, glossary and memory. Only its members can tell that it exists."""

    id: str
    """Given by the server."""
    name: str
    """1 to 255 characters."""
    members: list[Member]
    """By name."""


@dataclass(frozen=True)
class Upload:
    """A video or an image in the store. It goes with its last job, or after a day if no job uses it."""

    id: str
    """Given by the server."""
    name: str
    """The file's name."""
    size: int
    """In bytes."""
    width: int
    """In pixels, upright."""
    height: int
    """In pixels, upright."""
    span: Span | None = None
    """Optional. On the video's own clock, as the script's times are. Unset for an image."""


@dataclass(frozen=True)
class JobOptions:
    """How to translate."""

    target_language: str
    """A BCP-47 tag. Required."""
    source_language: str = ""
    """Optional. A BCP-47 tag. Detected if empty."""
    translator: str = "auto"
    """Optional. One of those that Describe lists. Defaults to "auto"."""
    painter: Painter = Painter.AUTO
    """Optional. Defaults to "auto"."""
    ignore: list[str] = field(default_factory=list)
    """Optional. What to leave alone: X,Y,WIDTH,HEIGHT or FROM-TO, or both joined by @. At most 100."""


@dataclass(frozen=True)
class Failure:
    """Why a job failed."""

    kind: str
    """The class of the error, such as InputError or ModelError."""
    message: str
    """One line that names the cause."""


@dataclass(frozen=True)
class Job:
    """The translation of one upload into one language."""

    id: str
    """Given by the server."""
    course_id: str
    """The course that owns it."""
    upload: Upload
    """The source."""
    options: JobOptions
    """As given, with the languages as tags."""
    state: JobState
    """Always set."""
    create_time: datetime
    """Given by the server."""
    output_name: str
    """A file name for the output."""
    revision: int
    """Of the script: 0 until there is one, and one more after each edit."""
    rendered_revision: int
    """The revision that the output shows; 0 if there is no output."""
    tracks: int
    """In the script."""
    flagged_tracks: int
    """Those with a doubt."""
    progress: Progress | None = None
    """Optional. Set while it runs."""
    failure: Failure | None = None
    """Optional. Set if it failed."""


@dataclass(frozen=True)
class Limits:
    """What the operator allows."""

    upload_bytes: int
    """Of one upload."""
    duration: Nanos
    """Of one video."""
    pixels: int
    """Of one frame or image."""
    queued_jobs: int
    """Of one user, waiting or running."""


@dataclass(frozen=True)
class DescribeRequest:
    pass


@dataclass(frozen=True)
class DescribeResponse:
    user: User
    """The caller."""
    translators: list[str]
    """The values that JobOptions.translator takes."""
    limits: Limits
    """Always set."""


@dataclass(frozen=True)
class CreateUserRequest:
    name: str
    """See User.name. Required."""
    admin: bool = False
    """Optional. Defaults to false."""


@dataclass(frozen=True)
class CreateUserResponse:
    user: User
    """The new user."""
    secret: str
    """Of the first token. It cannot be had again."""


@dataclass(frozen=True)
class CreateTokenRequest:
    label: str = ""
    """Optional. At most 255 characters."""
    expire_time: datetime | None = None
    """Optional. Unset for a token that lasts until it is revoked."""


@dataclass(frozen=True)
class CreateTokenResponse:
    token: Token
    """The new token."""
    secret: str
    """It cannot be had again."""


@dataclass(frozen=True)
class ListTokensRequest:
    pass


@dataclass(frozen=True)
class ListTokensResponse:
    tokens: list[Token]
    """Oldest first."""


@dataclass(frozen=True)
class RevokeTokenRequest:
    token_id: str
    """Required."""


@dataclass(frozen=True)
class RevokeTokenResponse:
    pass


@dataclass(frozen=True)
class CreateCourseRequest:
    name: str
    """1 to 255 characters."""


@dataclass(frozen=True)
class CreateCourseResponse:
    course: Course
    """The new course."""


@dataclass(frozen=True)
class GetCourseRequest:
    course_id: str
    """Required."""


@dataclass(frozen=True)
class GetCourseResponse:
    course: Course
    """Always set."""


@dataclass(frozen=True)
class ListCoursesRequest:
    pass


@dataclass(frozen=True)
class ListCoursesResponse:
    courses: list[Course]
    """By name."""


@dataclass(frozen=True)
class DeleteCourseRequest:
    course_id: str
    """Required."""


@dataclass(frozen=True)
class DeleteCourseResponse:
    pass


@dataclass(frozen=True)
class AddMemberRequest:
    course_id: str
    """Required."""
    user_name: str
    """Required."""
    owner: bool = False
    """Optional. Defaults to false."""


@dataclass(frozen=True)
class AddMemberResponse:
    course: Course
    """With the member."""


@dataclass(frozen=True)
class RemoveMemberRequest:
    course_id: str
    """Required."""
    user_name: str
    """Required."""


@dataclass(frozen=True)
class RemoveMemberResponse:
    pass


@dataclass(frozen=True)
class GetWordingRequest:
    course_id: str
    """Required."""
    target_language: str
    """A BCP-47 tag. Required."""


@dataclass(frozen=True)
class GetWordingResponse:
    wording: Wording
    """By source."""


@dataclass(frozen=True)
class UpdateWordingRequest:
    course_id: str
    """Required."""
    target_language: str
    """A BCP-47 tag. Required."""
    put: Wording | None = None
    """Optional. Pairs to add. Each replaces the pair with its source."""
    remove: Wording | None = None
    """Optional. Pairs to remove first. Only their sources count."""


@dataclass(frozen=True)
class UpdateWordingResponse:
    pass


@dataclass(frozen=True)
class UploadMediaRequest:
    course_id: str = ""
    """Optional after the first message. The course that will own it."""
    name: str = ""
    """Optional after the first message. The file's name."""
    data: bytes = b""
    """Optional. The next chunk."""


@dataclass(frozen=True)
class UploadMediaResponse:
    upload: Upload
    """For CreateJob."""


@dataclass(frozen=True)
class CreateJobRequest:
    upload_id: str
    """Required."""
    options: JobOptions
    """Required."""
    idempotency_key: str = ""
    """Optional. Up to 255 characters. The same request with the same key gives the same job."""
    review: bool = False
    """Optional. Pause before rendering."""
    wording: Wording | None = None
    """Optional. For this job alone. It wins over the course's."""
    output_suffix: str = ""
    """Optional. Such as .mkv or .png. By default the source's own, if that can be written."""


@dataclass(frozen=True)
class CreateJobResponse:
    job: Job
    """The new job, or the one that the key made before."""


@dataclass(frozen=True)
class GetJobRequest:
    job_id: str
    """Required."""


@dataclass(frozen=True)
class GetJobResponse:
    job: Job
    """Always set."""


@dataclass(frozen=True)
class ListJobsRequest:
    course_id: str = ""
    """Optional. Empty for all of the caller's courses."""
    page_size: int = 0
    """Optional. Defaults to 50; at most 500."""
    page_token: str = ""
    """Optional. From the page before."""


@dataclass(frozen=True)
class ListJobsResponse:
    jobs: list[Job]
    """One page."""
    next_page_token: str
    """Empty on the last page."""


@dataclass(frozen=True)
class WatchJobRequest:
    job_id: str
    """Required."""


@dataclass(frozen=True)
class WatchJobResponse:
    job: Job
    """Always set."""


@dataclass(frozen=True)
class CancelJobRequest:
    job_id: str
    """Required."""


@dataclass(frozen=True)
class CancelJobResponse:
    job: Job
    """Cancelled."""


@dataclass(frozen=True)
class DeleteJobRequest:
    job_id: str
    """Required."""


@dataclass(frozen=True)
class DeleteJobResponse:
    pass


@dataclass(frozen=True)
class GetScriptRequest:
    job_id: str
    """Required."""


@dataclass(frozen=True)
class GetScriptResponse:
    script: Script
    """Always set."""
    revision: int
    """For UpdateScript."""


@dataclass(frozen=True)
class UpdateScriptRequest:
    job_id: str
    """Required."""
    script: Script
    """Required. It must be for the same source and target language."""
    revision: int
    """The revision that was edited."""


@dataclass(frozen=True)
class UpdateScriptResponse:
    revision: int
    """The new revision."""


@dataclass(frozen=True)
class RenderJobRequest:
    job_id: str
    """Required."""


@dataclass(frozen=True)
class RenderJobResponse:
    job: Job
    """Queued."""


@dataclass(frozen=True)
class DownloadRequest:
    job_id: str
    """Required."""
    source: bool = False
    """Optional. Give the upload, not the output."""
    offset: int = 0
    """Optional. The first byte. Defaults to 0."""
    length: int = 0
    """Optional. In bytes; 0 for the rest."""


@dataclass(frozen=True)
class DownloadResponse:
    data: bytes
    """The next chunk."""
    size: int
    """Of the whole file, in bytes."""
    name: str
    """A name for the file."""
    revision: int
    """The revision of the script that it shows; 0 for the source."""


@dataclass(frozen=True)
class TranslateImageRequest:
    course_id: str
    """The course whose memory and glossary apply. Required."""
    image: bytes
    """A PNG, JPEG, WebP, BMP or TIFF file of up to 32 MiB."""
    options: JobOptions
    """Required."""


@dataclass(frozen=True)
class TranslateImageResponse:
    png: bytes
    """The result."""
    script: Script
    """What was read, and how it was translated."""


class OrchestratorApi(Protocol):
    """The public API. Every call needs the metadata `authorization: Bearer TOKEN`. Whatever belongs to a course that
    the caller is not in is NOT_FOUND."""

    def describe(self, request: DescribeRequest) -> DescribeResponse:
        """Tells who the caller is, and what the operator offers."""
        ...

    def create_user(self, request: CreateUserRequest) -> CreateUserResponse:
        """Adds a user, with a first token. For administrators."""
        ...

    def create_token(self, request: CreateTokenRequest) -> CreateTokenResponse:
        """Issues another token for the caller."""
        ...

    def list_tokens(self, request: ListTokensRequest) -> ListTokensResponse:
        """Lists the caller's tokens."""
        ...

    def revoke_token(self, request: RevokeTokenRequest) -> RevokeTokenResponse:
        """Revokes one of the caller's tokens, at once."""
        ...

    def create_course(self, request: CreateCourseRequest) -> CreateCourseResponse:
        """Creates a course that the caller owns."""
        ...

    def get_course(self, request: GetCourseRequest) -> GetCourseResponse:
        """Gives a course and its members."""
        ...

    def list_courses(self, request: ListCoursesRequest) -> ListCoursesResponse:
        """Lists the caller's courses."""
        ...

    def delete_course(self, request: DeleteCourseRequest) -> DeleteCourseResponse:
        """Deletes a course and all that it owns. For its owners."""
        ...

    def add_member(self, request: AddMemberRequest) -> AddMemberResponse:
        """Adds a member, or changes whether one is an owner. For owners."""
        ...

    def remove_member(self, request: RemoveMemberRequest) -> RemoveMemberResponse:
        """Removes a member. Owners remove anyone, and anyone may leave, but one owner must stay."""
        ...

    def get_wording(self, request: GetWordingRequest) -> GetWordingResponse:
        """Gives a course's memory and glossary for one language."""
        ...

    def update_wording(self, request: UpdateWordingRequest) -> UpdateWordingResponse:
        """Changes a course's memory and glossary for one language. Jobs that start later use them."""
        ...

    def upload_media(self, requests: Iterator[UploadMediaRequest]) -> UploadMediaResponse:
        """Stores a video or an image, sent in chunks of up to 4 MiB."""
        ...

    def create_job(self, request: CreateJobRequest) -> CreateJobResponse:
        """Queues a job in the upload's course."""
        ...

    def get_job(self, request: GetJobRequest) -> GetJobResponse:
        """Gives a job."""
        ...

    def list_jobs(self, request: ListJobsRequest) -> ListJobsResponse:
        """Lists jobs, newest first."""
        ...

    def watch_job(self, request: WatchJobRequest) -> Iterator[WatchJobResponse]:
        """Gives a job at once, at each change and every few seconds, until it is neither queued nor running."""
        ...

    def cancel_job(self, request: CancelJobRequest) -> CancelJobResponse:
        """Stops a job that is queued, running or in review. What it has done is kept."""
        ...

    def delete_job(self, request: DeleteJobRequest) -> DeleteJobResponse:
        """Stops a job, and deletes it and its blobs."""
        ...

    def get_script(self, request: GetScriptRequest) -> GetScriptResponse:
        """Gives a job's script."""
        ...

    def update_script(self, request: UpdateScriptRequest) -> UpdateScriptResponse:
        """Replaces a job's script. It fails with ABORTED if the script has changed since it was read."""
        ...

    def render_job(self, request: RenderJobRequest) -> RenderJobResponse:
        """Queues a job again: after review, an edit, a failure or a cancellation. Finished steps are not repeated."""
        ...

    def download(self, request: DownloadRequest) -> Iterator[DownloadResponse]:
        """Gives a job's output or source, or a range of either, in chunks."""
        ...

    def translate_image(self, request: TranslateImageRequest) -> TranslateImageResponse:
        """Translates one image at once, with no queue and no job."""
        ...
