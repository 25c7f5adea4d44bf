"""Generated from `proto/ktrans/v1/studio.proto` by `make protos`. Do not edit."""

from dataclasses import dataclass, field
from typing import Protocol

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import Alignment, Colour, FaceKind
from ktrans.contracts.text import Doubt, Role
from ktrans.contracts.timing import Nanos
from ktrans.contracts.translation import Origin


@dataclass(frozen=True)
class Review:
    """How far a job's review has come."""

    job_id: str
    """The job."""
    keyframes: int
    """How many the job has."""
    approved_keyframes: int
    """Those whose picture and wording are both approved."""
    open_flags: int
    """Tracks with a doubt that no edit or approval has settled."""
    ready: bool
    """Every keyframe is approved, and the output shows the latest revision."""


@dataclass(frozen=True)
class KeyframeSummary:
    """A keyframe's place in the review."""

    time: Nanos
    """The keyframe's time."""
    version: str
    """Changes whenever one of its blocks does."""
    track_ids: list[int]
    """The tracks that no earlier keyframe shows."""
    flagged_track_ids: list[int]
    """Those of them with an open flag."""
    picture_approved: bool
    """Someone has approved how it looks."""
    wording_approved: bool
    """Someone has approved what it says."""


@dataclass(frozen=True)
class Outline:
    """A job's keyframes, at one revision of its script."""

    review: Review
    """The totals."""
    revision: int
    """Of the script."""
    keyframes: list[KeyframeSummary]
    """The keyframes."""
    can_undo: bool
    """The caller has made an edit that is not undone yet."""


@dataclass(frozen=True)
class Look:
    """The part of a style that an editor can choose."""

    kind: FaceKind
    """The kind of face."""
    size: float
    """The em, in pixels. Text that does not fit is still drawn smaller."""
    colour: Colour
    """Of all but the emphasised words."""
    bold: bool
    """Whether the face is bold."""
    italic: bool
    """Whether the face is italic."""
    alignment: Alignment
    """Of its lines."""


@dataclass(frozen=True)
class BlockView:
    """A track, as a reviewer sees it."""

    track_id: int
    """The track."""
    version: str
    """An edit names this, and is refused if it has changed."""
    box: Box
    """Round the source."""
    role: Role
    """What the source was taken for."""
    source: str
    """The source's text."""
    translation: str
    """Empty, or equal to the source, if the source stays as it was. It may hold `<1>emphasis</1>`, an object `{1}` and
    line breaks."""
    origin: Origin
    """Where the translation came from."""
    doubts: list[Doubt]
    """The open ones."""
    twins: int
    """The job's other tracks with the same source."""
    look: Look | None = None
    """Optional. How the translation is drawn."""
    frame: Box | None = None
    """Optional. Where an editor has put the translation."""
    emphasised: list[str] = field(default_factory=list)
    """Optional. The source's emphasised phrases, in the order of their numbers."""
    objects: list[str] = field(default_factory=list)
    """Optional. The text of each of its objects, in the order of their numbers."""


@dataclass(frozen=True)
class Region:
    """A part of the picture in which a course's text stays as it was. Each side is a share of the picture, 0 to 1."""

    id: str
    """Unique on the server."""
    left: float
    """From the left edge."""
    top: float
    """From the top edge."""
    right: float
    """From the left edge, and past `left`."""
    bottom: float
    """From the top edge, and past `top`."""


@dataclass(frozen=True)
class KeyframeView:
    """A keyframe's blocks."""

    time: Nanos
    """The keyframe's time."""
    revision: int
    """Of the script."""
    version: str
    """As in its summary."""
    blocks: list[BlockView]
    """In reading order."""


@dataclass(frozen=True)
class SeenKeyframe:
    """A keyframe as the caller last saw it."""

    time: Nanos
    """The keyframe's time."""
    version: str
    """From its summary or its view."""


@dataclass(frozen=True)
class NamedFile:
    """A file for translators."""

    name: str
    """Its suffix names the format."""
    data: bytes
    """The file's content."""


@dataclass(frozen=True)
class ListReviewsRequest:
    course_id: str
    """The course."""


@dataclass(frozen=True)
class ListReviewsResponse:
    reviews: list[Review]
    """One for each job that has a script."""


@dataclass(frozen=True)
class GetOutlineRequest:
    job_id: str
    """The job."""


@dataclass(frozen=True)
class GetOutlineResponse:
    outline: Outline
    """The job's keyframes, as they now are."""


@dataclass(frozen=True)
class GetKeyframeRequest:
    job_id: str
    """The job."""
    time: Nanos
    """The keyframe's time."""


@dataclass(frozen=True)
class GetKeyframeResponse:
    keyframe: KeyframeView
    """The keyframe, as it now is."""


@dataclass(frozen=True)
class GetPictureRequest:
    job_id: str
    """The job."""
    time: Nanos
    """The keyframe's time."""
    translated: bool = False
    """Optional. With the translations drawn in."""
    width: int = 0
    """Optional. Scale it down to this many pixels; 0 for its own size."""


@dataclass(frozen=True)
class GetPictureResponse:
    jpeg: bytes
    """The picture."""


@dataclass(frozen=True)
class EditBlockRequest:
    """What is unset stays as it is."""

    job_id: str
    """The job."""
    time: Nanos
    """The keyframe's time."""
    track_id: int
    """The track."""
    version: str
    """The block's, as it was edited."""
    source: str | None = None
    """If it comes without a translation, it is translated."""
    translation: str | None = None
    """Empty keeps the original."""
    look: Look | None = None
    """Optional. How the translation is drawn."""
    frame: Box | None = None
    """Optional. Set the translation inside this. An empty box gives the choice back to the layout."""
    everywhere: bool = False
    """Optional. Give the source and translation to the block's twins too."""


@dataclass(frozen=True)
class EditBlockResponse:
    outline: Outline
    """The job's keyframes, as they now are."""
    keyframe: KeyframeView
    """The keyframe, as it now is."""


@dataclass(frozen=True)
class AddBlockRequest:
    job_id: str
    """The job."""
    time: Nanos
    """The keyframe's time."""
    box: Box
    """Round the text that was missed."""
    source: str = ""
    """Optional. What it says; empty to have it read."""


@dataclass(frozen=True)
class AddBlockResponse:
    outline: Outline
    """The job's keyframes, as they now are."""
    keyframe: KeyframeView
    """The keyframe, as it now is."""
    track_id: int
    """The track."""


@dataclass(frozen=True)
class UndoEditRequest:
    job_id: str
    """The job."""


@dataclass(frozen=True)
class UndoEditResponse:
    outline: Outline
    """The job's keyframes, as they now are."""
    time: Nanos
    """The keyframe's time."""
    track_id: int
    """The first track that the edit had changed."""


@dataclass(frozen=True)
class ApproveRequest:
    job_id: str
    """The job."""
    keyframes: list[SeenKeyframe]
    """The keyframes."""
    picture: bool | None = None
    """False withdraws the approval, and unset leaves it."""
    wording: bool | None = None
    """Likewise. True also puts the keyframes' corrections into the course's memory."""


@dataclass(frozen=True)
class ApproveResponse:
    outline: Outline
    """The job's keyframes, as they now are."""
    learned: int
    """The corrections that went into the memory."""


@dataclass(frozen=True)
class ListRegionsRequest:
    course_id: str
    """The course."""


@dataclass(frozen=True)
class ListRegionsResponse:
    regions: list[Region]
    """Oldest first."""


@dataclass(frozen=True)
class AddRegionRequest:
    course_id: str
    """The course."""
    region: Region
    """Its id is ignored."""


@dataclass(frozen=True)
class AddRegionResponse:
    region: Region
    """The region."""


@dataclass(frozen=True)
class RemoveRegionRequest:
    course_id: str
    """The course."""
    region_id: str
    """The region."""


@dataclass(frozen=True)
class RemoveRegionResponse:
    pass


@dataclass(frozen=True)
class ExportScriptRequest:
    job_id: str
    """The job."""
    suffix: str
    """One of .csv, .tsv, .xlsx, .xlf, .xliff and .tmx."""


@dataclass(frozen=True)
class ExportScriptResponse:
    file: NamedFile
    """The file."""


@dataclass(frozen=True)
class ImportScriptRequest:
    job_id: str
    """The job."""
    file: NamedFile
    """The file."""


@dataclass(frozen=True)
class ImportScriptResponse:
    outline: Outline
    """The job's keyframes, as they now are."""
    changed: int
    """Tracks that got another translation."""
    unmatched: list[str]
    """Sources in the file that no track has."""


@dataclass(frozen=True)
class ApplyMemoryRequest:
    job_id: str
    """The job."""


@dataclass(frozen=True)
class ApplyMemoryResponse:
    changed: int
    """Tracks that got another translation."""


@dataclass(frozen=True)
class ExportWordingRequest:
    course_id: str
    """The course."""
    target_language: str
    """A BCP-47 tag."""
    glossary: bool
    """The glossary, not the memory."""
    suffix: str
    """One of .csv, .tsv, .xlsx, .xlf, .xliff and .tmx."""


@dataclass(frozen=True)
class ExportWordingResponse:
    file: NamedFile
    """The file."""


@dataclass(frozen=True)
class ImportWordingRequest:
    course_id: str
    """The course."""
    target_language: str
    """A BCP-47 tag."""
    glossary: bool
    """The glossary, not the memory."""
    file: NamedFile
    """The file."""


@dataclass(frozen=True)
class ImportWordingResponse:
    pairs: int
    """Those that the file held."""


class StudioApi(Protocol):
    """Reviewing a job's script. Calls need a token, and reach only the caller's courses, as in OrchestratorService."""

    def list_reviews(self, request: ListReviewsRequest) -> ListReviewsResponse:
        """Tells how far each of a course's reviews has come."""
        ...

    def get_outline(self, request: GetOutlineRequest) -> GetOutlineResponse:
        """Lists a job's keyframes."""
        ...

    def get_keyframe(self, request: GetKeyframeRequest) -> GetKeyframeResponse:
        """Gives a keyframe's blocks."""
        ...

    def get_picture(self, request: GetPictureRequest) -> GetPictureResponse:
        """Gives a keyframe's picture, before or after translation."""
        ...

    def edit_block(self, request: EditBlockRequest) -> EditBlockResponse:
        """Changes a block and draws its slide again. It fails with ABORTED if the block has changed since it was
        read."""
        ...

    def add_block(self, request: AddBlockRequest) -> AddBlockResponse:
        """Makes a track of text that OCR missed."""
        ...

    def undo_edit(self, request: UndoEditRequest) -> UndoEditResponse:
        """Takes back the caller's latest edit, addition or import."""
        ...

    def approve(self, request: ApproveRequest) -> ApproveResponse:
        """Approves keyframes. An approval lapses when one of the keyframe's blocks changes."""
        ...

    def list_regions(self, request: ListRegionsRequest) -> ListRegionsResponse:
        """Lists the regions that a course ignores."""
        ...

    def add_region(self, request: AddRegionRequest) -> AddRegionResponse:
        """Ignores a region in all of a course's jobs, present and future."""
        ...

    def remove_region(self, request: RemoveRegionRequest) -> RemoveRegionResponse:
        """Stops ignoring a region."""
        ...

    def export_script(self, request: ExportScriptRequest) -> ExportScriptResponse:
        """Writes a job's text for a translator."""
        ...

    def import_script(self, request: ImportScriptRequest) -> ImportScriptResponse:
        """Gives each track the translation that a file has for its source."""
        ...

    def apply_memory(self, request: ApplyMemoryRequest) -> ApplyMemoryResponse:
        """Gives a job what the course's memory has learned since it was read. Corrected tracks stay as they are."""
        ...

    def export_wording(self, request: ExportWordingRequest) -> ExportWordingResponse:
        """Writes a course's memory or glossary."""
        ...

    def import_wording(self, request: ImportWordingRequest) -> ImportWordingResponse:
        """Adds a file's pairs to a course's memory or glossary."""
        ...
