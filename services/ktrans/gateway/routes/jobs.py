"""Uploads, jobs and their files."""

import asyncio
from itertools import chain
from typing import Annotated, Literal

from fastapi import APIRouter, Header, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from ktrans.contracts import orchestrator, studio
from ktrans.contracts.style import Painter
from ktrans.errors import StateError
from ktrans.gateway import files
from ktrans.gateway.calling import Caller
from ktrans.gateway.shapes import Body, Name, shape

router = APIRouter(tags=["Jobs"])

LARGEST_PAGE = 500
JOB = shape(orchestrator.Job)


class NewJob(Body):
    upload_id: Name
    target_language: Name
    source_language: Name = ""
    translator: Name = "auto"
    painter: Literal["auto", "typeset", "generator"] = "auto"
    review: bool = True
    idempotency_key: Name = ""


@router.post(
    "/courses/{course_id}/uploads",
    status_code=201,
    response_model=shape(orchestrator.Upload),
    openapi_extra=files.TAKES_FILE,
)
async def upload_media(course_id: Name, name: Name, request: Request, calls: Caller) -> object:
    """Stream a video or an image to the store. The body is the file itself."""
    chunks = files.chunks_of(request, asyncio.get_running_loop())
    parts = (orchestrator.UploadMediaRequest(data=chunk) for chunk in chunks)
    requests = chain([orchestrator.UploadMediaRequest(course_id, name)], parts)
    return (await run_in_threadpool(calls.public.upload_media, requests)).upload


@router.post("/jobs", status_code=201, response_model=JOB)
def create_job(body: NewJob, calls: Caller) -> object:
    """Translate an upload into one language. With `review`, it waits before rendering."""
    painter = Painter[body.painter.upper()]
    options = orchestrator.JobOptions(body.target_language, body.source_language, body.translator, painter)
    asked = orchestrator.CreateJobRequest(body.upload_id, options, body.idempotency_key, body.review)
    return calls.public.create_job(asked).job


@router.get("/courses/{course_id}/jobs", response_model=shape(orchestrator.ListJobsResponse))
def list_jobs(course_id: Name, calls: Caller, page_token: Name = "") -> object:
    """Newest first, 500 to a page."""
    return calls.public.list_jobs(orchestrator.ListJobsRequest(course_id, LARGEST_PAGE, page_token))


@router.get("/courses/{course_id}/approved", response_class=Response, responses=files.GIVES_FILE)
def download_approved(course_id: Name, calls: Caller) -> Response:
    """A ZIP file of the outputs that are approved and up to date."""
    reviews = calls.studio.list_reviews(studio.ListReviewsRequest(course_id)).reviews
    jobs = [calls.public.get_job(orchestrator.GetJobRequest(each.job_id)).job for each in reviews if each.ready]
    if not jobs:
        raise StateError("no lecture is both approved and rendered")
    course = calls.public.get_course(orchestrator.GetCourseRequest(course_id)).course
    return files.archive(calls.public, course.name, jobs)


@router.get("/jobs/{job_id}", response_model=JOB)
def get_job(job_id: Name, calls: Caller) -> object:
    return calls.public.get_job(orchestrator.GetJobRequest(job_id)).job


@router.delete("/jobs/{job_id}", status_code=204)
def delete_job(job_id: Name, calls: Caller) -> None:
    calls.public.delete_job(orchestrator.DeleteJobRequest(job_id))


@router.post("/jobs/{job_id}/cancel", response_model=JOB)
def cancel_job(job_id: Name, calls: Caller) -> object:
    return calls.public.cancel_job(orchestrator.CancelJobRequest(job_id)).job


@router.post("/jobs/{job_id}/render", response_model=JOB)
def render_job(job_id: Name, calls: Caller) -> object:
    """Queue it again: after review, an edit, a failure or a cancellation. Finished steps are not repeated."""
    return calls.public.render_job(orchestrator.RenderJobRequest(job_id)).job


@router.get("/jobs/{job_id}/media/{which}", response_class=Response, responses=files.GIVES_FILE)
def download(
    job_id: Name,
    which: Literal["source", "output"],
    calls: Caller,
    part: Annotated[str | None, Header(alias="range")] = None,
    revision: Annotated[int | None, Query(description="Only tells a player's cache that the file is new.")] = None,
) -> Response:
    return files.media(calls.public, job_id, which == "source", part)
