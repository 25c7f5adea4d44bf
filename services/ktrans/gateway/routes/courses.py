"""Courses, their members, their wording and the regions that they ignore."""

from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from ktrans.contracts import orchestrator, studio
from ktrans.contracts.translation import Pair, Wording
from ktrans.gateway import files
from ktrans.gateway.calling import Caller
from ktrans.gateway.shapes import Body, Name, Share, Suffix, Text, shape

router = APIRouter(prefix="/courses", tags=["Courses"])

Kind = Literal["memory", "glossary"]


class NewCourse(Body):
    name: Name


class Membership(Body):
    owner: bool = False


class NewPair(Body):
    source: Text
    target: Text


class PairChanges(Body):
    """The sources in `remove` go first. Each pair in `put` replaces the one with its source."""

    put: list[NewPair] = Field([])
    remove: list[Text] = Field([])


class NewRegion(Body):
    left: Share
    top: Share
    right: Share
    bottom: Share


@router.get("", response_model=shape(list[orchestrator.Course]))
def list_courses(calls: Caller) -> object:
    return calls.public.list_courses(orchestrator.ListCoursesRequest()).courses


@router.post("", status_code=201, response_model=shape(orchestrator.Course))
def create_course(body: NewCourse, calls: Caller) -> object:
    return calls.public.create_course(orchestrator.CreateCourseRequest(body.name)).course


@router.get("/{course_id}", response_model=shape(orchestrator.Course))
def get_course(course_id: Name, calls: Caller) -> object:
    return calls.public.get_course(orchestrator.GetCourseRequest(course_id)).course


@router.delete("/{course_id}", status_code=204)
def delete_course(course_id: Name, calls: Caller) -> None:
    """With all that it owns."""
    calls.public.delete_course(orchestrator.DeleteCourseRequest(course_id))


@router.put("/{course_id}/members/{name}", response_model=shape(orchestrator.Course))
def add_member(course_id: Name, name: Name, body: Membership, calls: Caller) -> object:
    """Add a user, or change whether a member is an owner."""
    return calls.public.add_member(orchestrator.AddMemberRequest(course_id, name, body.owner)).course


@router.delete("/{course_id}/members/{name}", status_code=204)
def remove_member(course_id: Name, name: Name, calls: Caller) -> None:
    calls.public.remove_member(orchestrator.RemoveMemberRequest(course_id, name))


@router.get("/{course_id}/wording/{language}", response_model=shape(Wording))
def get_wording(course_id: Name, language: Name, calls: Caller) -> object:
    """The memory and the glossary for one target language."""
    return calls.public.get_wording(orchestrator.GetWordingRequest(course_id, language)).wording


@router.patch("/{course_id}/wording/{language}/{kind}", status_code=204)
def update_wording(course_id: Name, language: Name, kind: Kind, body: PairChanges, calls: Caller) -> None:
    put = Wording(**{kind: [Pair(pair.source, pair.target) for pair in body.put]})
    remove = Wording(**{kind: [Pair(source, "") for source in body.remove]})
    calls.public.update_wording(orchestrator.UpdateWordingRequest(course_id, language, put, remove))


@router.get("/{course_id}/wording/{language}/{kind}/file", response_class=Response, responses=files.GIVES_FILE)
def export_wording(course_id: Name, language: Name, kind: Kind, calls: Caller, suffix: Suffix = "tmx") -> Response:
    asked = studio.ExportWordingRequest(course_id, language, kind == "glossary", f".{suffix}")
    return files.attachment(calls.studio.export_wording(asked).file)


@router.post(
    "/{course_id}/wording/{language}/{kind}/file",
    response_model=shape(studio.ImportWordingResponse),
    openapi_extra=files.TAKES_FILE,
)
async def import_wording(
    course_id: Name, language: Name, kind: Kind, name: Name, request: Request, calls: Caller
) -> object:
    """Add the pairs of a CSV, TSV, xlsx, TMX or XLIFF file. The suffix of `name` tells which."""
    file = studio.NamedFile(name, await request.body())
    asked = studio.ImportWordingRequest(course_id, language, kind == "glossary", file)
    return await run_in_threadpool(calls.studio.import_wording, asked)


@router.get("/{course_id}/regions", response_model=shape(list[studio.Region]))
def list_regions(course_id: Name, calls: Caller) -> object:
    return calls.studio.list_regions(studio.ListRegionsRequest(course_id)).regions


@router.post("/{course_id}/regions", status_code=201, response_model=shape(studio.Region))
def add_region(course_id: Name, body: NewRegion, calls: Caller) -> object:
    """Leave the text in this part of the picture as it is, in all of the course's jobs."""
    return calls.studio.add_region(studio.AddRegionRequest(course_id, studio.Region("", **body.model_dump()))).region


@router.delete("/{course_id}/regions/{region_id}", status_code=204)
def remove_region(course_id: Name, region_id: Name, calls: Caller) -> None:
    calls.studio.remove_region(studio.RemoveRegionRequest(course_id, region_id))
