"""Reviewing a job's script. `proto/ktrans/v1/studio.proto` describes every call and field."""

from dataclasses import dataclass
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
    keyframes: int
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
    version: str
    """Changes whenever one of its blocks does."""
    track_ids: list[int]
    """The tracks that no earlier keyframe shows."""
    flagged_track_ids: list[int]
    """Those of them with an open flag."""
    picture_approved: bool
    wording_approved: bool


@dataclass(frozen=True)
class Outline:
    """A job's keyframes, at one revision of its script."""

    review: Review
    revision: int
    keyframes: list[KeyframeSummary]
    can_undo: bool
    """The caller has made an edit that is not undone yet."""


@dataclass(frozen=True)
class Look:
    """The part of a style that an editor can choose."""

    kind: FaceKind
    size: float
    """The em, in pixels. Text that does not fit is still drawn smaller."""
    colour: Colour
    bold: bool
    italic: bool
    alignment: Alignment


@dataclass(frozen=True)
class BlockView:
    """A track, as a reviewer sees it."""

    track_id: int
    version: str
    """An edit names this, and is refused if it has changed."""
    box: Box
    """Round the source."""
    role: Role
    source: str
    translation: str
    """Empty, or equal to the source, if the source stays as it was."""
    origin: Origin
    doubts: list[Doubt]
    """The open ones."""
    twins: int
    """The job's other tracks with the same source."""
    look: Look | None = None
    frame: Box | None = None
    """Where an editor has put the translation."""


@dataclass(frozen=True)
class Region:
    """A part of the picture in which a course's text stays as it was. Each side is a share of the picture, 0 to 1."""

    id: str
    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True)
class KeyframeView:
    """A keyframe's blocks."""

    time: Nanos
    revision: int
    version: str
    """As in its summary."""
    blocks: list[BlockView]
    """In reading order."""


@dataclass(frozen=True)
class SeenKeyframe:
    """A keyframe as the caller last saw it."""

    time: Nanos
    version: str
    """From its summary or its view."""


@dataclass(frozen=True)
class NamedFile:
    """A file for translators."""

    name: str
    """Its suffix names the format."""
    data: bytes


@dataclass(frozen=True)
class ListReviewsRequest:
    course_id: str


@dataclass(frozen=True)
class ListReviewsResponse:
    reviews: list[Review]
    """One for each job that has a script."""


@dataclass(frozen=True)
class GetOutlineRequest:
    job_id: str


@dataclass(frozen=True)
class GetOutlineResponse:
    outline: Outline


@dataclass(frozen=True)
class GetKeyframeRequest:
    job_id: str
    time: Nanos


@dataclass(frozen=True)
class GetKeyframeResponse:
    keyframe: KeyframeView


@dataclass(frozen=True)
class GetPictureRequest:
    job_id: str
    time: Nanos
    translated: bool = False
    width: int = 0
    """Scale it down to this many pixels; 0 for its own size."""


@dataclass(frozen=True)
class GetPictureResponse:
    jpeg: bytes


@dataclass(frozen=True)
class EditBlockRequest:
    """What is unset stays as it is."""

    job_id: str
    time: Nanos
    track_id: int
    version: str
    """The block's, as it was edited."""
    source: str | None = None
    """If it comes without a translation, it is translated."""
    translation: str | None = None
    """Empty keeps the original."""
    look: Look | None = None
    frame: Box | None = None
    """Set the translation inside this. An empty box gives the choice back to the layout."""
    everywhere: bool = False
    """Give the source and translation to the block's twins too."""


@dataclass(frozen=True)
class EditBlockResponse:
    outline: Outline
    keyframe: KeyframeView


@dataclass(frozen=True)
class AddBlockRequest:
    job_id: str
    time: Nanos
    box: Box
    """Round the text that was missed."""
    source: str = ""
    """What it says; empty to have it read."""


@dataclass(frozen=True)
class AddBlockResponse:
    outline: Outline
    keyframe: KeyframeView
    track_id: int


@dataclass(frozen=True)
class UndoEditRequest:
    job_id: str


@dataclass(frozen=True)
class UndoEditResponse:
    outline: Outline
    time: Nanos
    track_id: int
    """The first track that the edit had changed."""


@dataclass(frozen=True)
class ApproveRequest:
    job_id: str
    keyframes: list[SeenKeyframe]
    picture: bool | None = None
    """False withdraws the approval, and unset leaves it."""
    wording: bool | None = None
    """Likewise. True also puts the keyframes' corrections into the course's memory."""


@dataclass(frozen=True)
class ApproveResponse:
    outline: Outline
    learned: int
    """The corrections that went into the memory."""


@dataclass(frozen=True)
class ListRegionsRequest:
    course_id: str


@dataclass(frozen=True)
class ListRegionsResponse:
    regions: list[Region]


@dataclass(frozen=True)
class AddRegionRequest:
    course_id: str
    region: Region
    """Its id is ignored."""


@dataclass(frozen=True)
class AddRegionResponse:
    region: Region


@dataclass(frozen=True)
class RemoveRegionRequest:
    course_id: str
    region_id: str


@dataclass(frozen=True)
class RemoveRegionResponse:
    pass


@dataclass(frozen=True)
class ExportScriptRequest:
    job_id: str
    suffix: str


@dataclass(frozen=True)
class ExportScriptResponse:
    file: NamedFile


@dataclass(frozen=True)
class ImportScriptRequest:
    job_id: str
    file: NamedFile


@dataclass(frozen=True)
class ImportScriptResponse:
    outline: Outline
    changed: int
    """Tracks that got another translation."""
    unmatched: list[str]
    """Sources in the file that no track has."""


@dataclass(frozen=True)
class ApplyMemoryRequest:
    job_id: str


@dataclass(frozen=True)
class ApplyMemoryResponse:
    changed: int
    """Tracks that got another translation."""


@dataclass(frozen=True)
class ExportWordingRequest:
    course_id: str
    target_language: str
    glossary: bool
    """The glossary, not the memory."""
    suffix: str


@dataclass(frozen=True)
class ExportWordingResponse:
    file: NamedFile


@dataclass(frozen=True)
class ImportWordingRequest:
    course_id: str
    target_language: str
    glossary: bool
    """The glossary, not the memory."""
    file: NamedFile


@dataclass(frozen=True)
class ImportWordingResponse:
    pairs: int
    """Those that the file held."""


class StudioApi(Protocol):
    def list_reviews(self, request: ListReviewsRequest) -> ListReviewsResponse: ...

    def get_outline(self, request: GetOutlineRequest) -> GetOutlineResponse: ...

    def get_keyframe(self, request: GetKeyframeRequest) -> GetKeyframeResponse: ...

    def get_picture(self, request: GetPictureRequest) -> GetPictureResponse: ...

    def edit_block(self, request: EditBlockRequest) -> EditBlockResponse: ...

    def add_block(self, request: AddBlockRequest) -> AddBlockResponse: ...

    def undo_edit(self, request: UndoEditRequest) -> UndoEditResponse: ...

    def approve(self, request: ApproveRequest) -> ApproveResponse: ...

    def list_regions(self, request: ListRegionsRequest) -> ListRegionsResponse: ...

    def add_region(self, request: AddRegionRequest) -> AddRegionResponse: ...

    def remove_region(self, request: RemoveRegionRequest) -> RemoveRegionResponse: ...

    def export_script(self, request: ExportScriptRequest) -> ExportScriptResponse: ...

    def import_script(self, request: ImportScriptRequest) -> ImportScriptResponse: ...

    def apply_memory(self, request: ApplyMemoryRequest) -> ApplyMemoryResponse: ...

    def export_wording(self, request: ExportWordingRequest) -> ExportWordingResponse: ...

    def import_wording(self, request: ImportWordingRequest) -> ImportWordingResponse: ...
