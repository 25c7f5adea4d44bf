"""A course's memory and glossary."""

from collections.abc import Iterator

from sqlalchemy import delete, func, insert, select
from sqlalchemy.orm import Session

from ktrans.contracts.translation import Pair, Wording
from ktrans.errors import InputError, LimitError
from ktrans.orchestrator.database.tables import PairRow
from ktrans.storage.files import short_digest

KINDS = ("memory", "glossary")
LONGEST_TEXT = 10_000
"""In characters, as for a translation in a script."""
MOST_PAIRS = 200_000
"""For one course and language. They travel in one message, and the translator holds them in memory."""
BATCH = 1000
"""Values in one statement, far under either database's limit."""


def get_wording(session: Session, course_id: str, language: str) -> Wording:
    query = select(PairRow.kind, PairRow.source, PairRow.target).filter_by(course_id=course_id, language=language)
    rows = sorted(session.execute(query))
    return Wording(*([Pair(row.source, row.target) for row in rows if row.kind == kind] for kind in KINDS))


def update_wording(session: Session, course_id: str, language: str, put: Wording, remove: Wording) -> None:
    """The course's row must be locked."""
    check_wording(put)
    for kind in KINDS:
        place = {"course_id": course_id, "language": language, "kind": kind}
        added = {_digest(pair): pair for pair in getattr(put, kind)}
        for digests in _batches([*added, *map(_digest, getattr(remove, kind))]):
            session.execute(delete(PairRow).filter_by(**place).where(PairRow.digest.in_(digests)))
        if added:
            session.execute(insert(PairRow), [place | vars(pair) | {"digest": at} for at, pair in added.items()])
    count = select(func.count()).select_from(PairRow).filter_by(course_id=course_id, language=language)
    _check_count(session.scalar(count) or 0)


def check_wording(wording: Wording) -> None:
    _check_count(len(wording.memory) + len(wording.glossary))
    for text in (text for pair in wording.memory + wording.glossary for text in (pair.source, pair.target)):
        if not text.strip() or len(text) > LONGEST_TEXT or "\0" in text:
            raise InputError(f"each side of a pair needs 1 to {LONGEST_TEXT:,} characters, none of them NUL")


def overlaid(base: Wording, top: Wording) -> Wording:
    """The pairs of both. Of two with one source, the top's is kept."""
    return Wording(
        *(list({pair.source: pair for pair in getattr(base, kind) + getattr(top, kind)}.values()) for kind in KINDS)
    )


def _check_count(count: int) -> None:
    if count > MOST_PAIRS:
        raise LimitError(f"a memory and a glossary may hold {MOST_PAIRS:,} pairs together")


def _digest(pair: Pair) -> str:
    return short_digest(pair.source.encode())


def _batches(values: list[str]) -> Iterator[list[str]]:
    return (values[start : start + BATCH] for start in range(0, len(values), BATCH))
