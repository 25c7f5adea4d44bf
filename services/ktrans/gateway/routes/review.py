"""Reviewing a job's script."""

from typing import Annotated, Literal

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from ktrans.contracts import studio
from ktrans.contracts.geometry import Box
from ktrans.contracts.style import Alignment, Colour, FaceKind
from ktrans.gateway import files
from ktrans.gateway.calling import Caller
from ktrans.gateway.shapes import LARGEST_INT, Body, Level, Name, Pixel, Suffix, Text, Time, shape

router = APIRouter(tags=["Review"])

KEPT = {"cache-control": "private, max-age=3600", "vary": "cookie"}
"""By the login, so that the next user of a browser is not shown them."""


class NewBox(Body):
    """In pixels of the picture. The right and bottom sides are outside it."""

    left: Pixel
    top: Pixel
    right: Pixel
    bottom: Pixel


class NewColour(Body):
    red: Level
    green: Level
    blue: Level


class NewLook(Body):
    kind: Literal["sans", "serif", "kai", "hand", "mono"]
    size: float
    colour: NewColour
    bold: bool
    italic: bool
    alignment: Literal["left", "centre", "right"]

    def as_look(self) -> studio.Look:
        kind, alignment = FaceKind[self.kind.upper()], Alignment[self.alignment.upper()]
        return studio.Look(kind, self.size, Colour(**self.colour.model_dump()), self.bold, self.italic, alignment)


class BlockEdit(Body):
    """What is left out stays as it is."""

    version: Name = Field(description="The block's. If it has changed since, the answer is 409.")
    source: Text | None = Field(None, description="If it comes without a translation, it is translated.")
    translation: Text | None = Field(None, description="Empty keeps the original.")
    look: NewLook | None = None
    frame: NewBox | None = Field(None, description="Where to set the translation. Empty leaves it to the layout.")
    everywhere: bool = Field(False, description="Also correct the job's other blocks that have the same source.")


class NewBlock(Body):
    box: NewBox
    source: Text = Field("", description="Empty to have it read.")


class Seen(Body):
    time: Time
    version: Name


class Approval(Body):
    """True approves, false withdraws, and what is left out stays."""

    keyframes: list[Seen]
    picture: bool | None = None
    wording: bool | None = None


@router.get("/courses/{course_id}/reviews", response_model=shape(list[studio.Review]))
def list_reviews(course_id: Name, calls: Caller) -> object:
    """Each job's open flags and approvals."""
    return calls.studio.list_reviews(studio.ListReviewsRequest(course_id)).reviews


@router.get("/jobs/{job_id}/outline", response_model=shape(studio.Outline))
def get_outline(job_id: Name, calls: Caller) -> object:
    return calls.studio.get_outline(studio.GetOutlineRequest(job_id)).outline


@router.get("/jobs/{job_id}/keyframes/{time}", response_model=shape(studio.KeyframeView))
def get_keyframe(job_id: Name, time: Time, calls: Caller) -> object:
    return calls.studio.get_keyframe(studio.GetKeyframeRequest(job_id, time)).keyframe


@router.get("/jobs/{job_id}/keyframes/{time}/pictures/{which}", response_class=Response, responses=files.GIVES_FILE)
def get_picture(
    job_id: Name,
    time: Time,
    which: Literal["before", "after"],
    calls: Caller,
    width: Annotated[int, Query(ge=0, le=LARGEST_INT, description="Scale it down to this.")] = 0,
    revision: Annotated[int | None, Query(description="The script's, so that a browser may keep the picture.")] = None,
) -> Response:
    """A JPEG image."""
    jpeg = calls.studio.get_picture(studio.GetPictureRequest(job_id, time, which == "after", width)).jpeg
    headers = KEPT if which == "before" or revision else None
    return Response(jpeg, media_type="image/jpeg", headers=headers)


@router.patch("/jobs/{job_id}/keyframes/{time}/blocks/{track_id}", response_model=shape(studio.EditBlockResponse))
def edit_block(
    job_id: Name, time: Time, track_id: Annotated[int, Path(ge=0, le=LARGEST_INT)], body: BlockEdit, calls: Caller
) -> object:
    """Change a block, and draw its slide again."""
    look = body.look.as_look() if body.look else None
    frame = Box(**body.frame.model_dump()) if body.frame else None
    return calls.studio.edit_block(
        studio.EditBlockRequest(
            job_id, time, track_id, body.version, body.source, body.translation, look, frame, body.everywhere
        )
    )


@router.post("/jobs/{job_id}/keyframes/{time}/blocks", status_code=201, response_model=shape(studio.AddBlockResponse))
def add_block(job_id: Name, time: Time, body: NewBlock, calls: Caller) -> object:
    """Translate text that OCR missed."""
    return calls.studio.add_block(studio.AddBlockRequest(job_id, time, Box(**body.box.model_dump()), body.source))


@router.post("/jobs/{job_id}/undo", response_model=shape(studio.UndoEditResponse))
def undo_edit(job_id: Name, calls: Caller) -> object:
    """Take back the caller's latest edit, addition or import."""
    return calls.studio.undo_edit(studio.UndoEditRequest(job_id))


@router.post("/jobs/{job_id}/approvals", response_model=shape(studio.ApproveResponse))
def approve(job_id: Name, body: Approval, calls: Caller) -> object:
    """Approving the wording also puts its corrections into the course's memory."""
    keyframes = [studio.SeenKeyframe(each.time, each.version) for each in body.keyframes]
    return calls.studio.approve(studio.ApproveRequest(job_id, keyframes, body.picture, body.wording))


@router.post("/jobs/{job_id}/memory", response_model=shape(studio.ApplyMemoryResponse))
def apply_memory(job_id: Name, calls: Caller) -> object:
    """Take what the course's memory has learned since the job was read. Corrected blocks stay as they are."""
    return calls.studio.apply_memory(studio.ApplyMemoryRequest(job_id))


@router.get("/jobs/{job_id}/script", response_class=Response, responses=files.GIVES_FILE)
def export_script(job_id: Name, calls: Caller, suffix: Suffix = "xlf") -> Response:
    """The job's text, for a translator."""
    return files.attachment(calls.studio.export_script(studio.ExportScriptRequest(job_id, f".{suffix}")).file)


@router.post("/jobs/{job_id}/script", response_model=shape(studio.ImportScriptResponse), openapi_extra=files.TAKES_FILE)
async def import_script(job_id: Name, name: Name, request: Request, calls: Caller) -> object:
    """Take the translations of an XLIFF, CSV, TSV, xlsx or TMX file. The suffix of `name` tells which."""
    asked = studio.ImportScriptRequest(job_id, studio.NamedFile(name, await request.body()))
    return await run_in_threadpool(calls.studio.import_script, asked)
