"""The parts of the picture that a course ignores. They apply to views and renders; the stored script stays whole."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from ktrans.contracts.geometry import Box
from ktrans.contracts.studio import Region
from ktrans.errors import InputError, LimitError
from ktrans.orchestrator.database.fields import known_id, missing
from ktrans.orchestrator.database.tables import JobRow, RegionRow, UploadRow
from ktrans.script.ignoring import Ignored

MOST_REGIONS = 100


def list_regions(session: Session, course_id: str) -> list[Region]:
    query = select(RegionRow).filter_by(course_id=course_id).order_by(RegionRow.created_at)
    return [*map(_describe, session.scalars(query))]


def check_region(region: Region) -> None:
    if not (0 <= region.left < region.right <= 1 and 0 <= region.top < region.bottom <= 1):
        raise InputError("a region's sides are shares of the picture from 0 to 1, and it cannot be empty")


def add_region(session: Session, course_id: str, region: Region) -> Region:
    if len(list_regions(session, course_id)) >= MOST_REGIONS:
        raise LimitError(f"a course may ignore {MOST_REGIONS} regions")
    row = RegionRow(course_id=course_id, left=region.left, top=region.top, right=region.right, bottom=region.bottom)
    session.add(row)
    session.flush()
    return _describe(row)


def remove_region(session: Session, course_id: str, region_id: str) -> Region:
    row = session.get(RegionRow, known_id(region_id, "region"))
    if row is None or row.course_id != course_id:
        raise missing("region")
    session.delete(row)
    return _describe(row)


def ignored_for(session: Session, job: JobRow) -> Ignored:
    return as_ignored(list_regions(session, job.course_id), job.upload)


def as_ignored(regions: list[Region], upload: UploadRow) -> Ignored:
    return Ignored.always([_box_of(region, upload) for region in regions])


def _box_of(region: Region, upload: UploadRow) -> Box:
    width, height = upload.width, upload.height
    sides = region.left * width, region.top * height, region.right * width, region.bottom * height
    return Box(*map(round, sides))


def _describe(row: RegionRow) -> Region:
    return Region(row.id, row.left, row.top, row.right, row.bottom)
