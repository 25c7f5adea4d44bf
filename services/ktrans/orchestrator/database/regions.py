"""The parts of the picture that a course ignores. They are applied on the way out, so no script loses anything."""

from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from ktrans.contracts.geometry import Box
from ktrans.contracts.script import Script
from ktrans.contracts.studio import Region
from ktrans.errors import InputError, LimitError
from ktrans.orchestrator.database.fields import known_id, missing
from ktrans.orchestrator.database.tables import JobRow, RegionRow, UploadRow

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


def zone_of(region: Region, upload: UploadRow) -> Box:
    width, height = upload.width, upload.height
    sides = region.left * width, region.top * height, region.right * width, region.bottom * height
    return Box(*map(round, sides))


def zones_for(session: Session, job: JobRow) -> list[Box]:
    return [zone_of(region, job.upload) for region in list_regions(session, job.course_id)]


def is_ignored(box: Box, zones: list[Box]) -> bool:
    """If most of it lies in one of them."""
    return any((zone & box).area > box.area / 2 for zone in zones)


def outside(script: Script, zones: list[Box]) -> Script:
    tracks = [replace(t, appearances=[]) if zones and is_ignored(t.block.box, zones) else t for t in script.tracks]
    return replace(script, tracks=tracks)


def _describe(row: RegionRow) -> Region:
    return Region(row.id, row.left, row.top, row.right, row.bottom)
