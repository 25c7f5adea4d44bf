"""One JSON object a line, each with its service and, where there is one, its job."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

job_id: ContextVar[str] = ContextVar("job_id", default="")


@contextmanager
def about_job(job: str) -> Iterator[None]:
    """Lines that this thread logs, and calls that it makes to other services, carry the id."""
    before = job_id.get()
    job_id.set(job)
    try:
        yield
    finally:
        job_id.set(before)


def log_as_json(service: str) -> None:
    from pythonjsonlogger.json import JsonFormatter

    handler = logging.StreamHandler()
    handler.addFilter(_add_job)
    handler.setFormatter(
        JsonFormatter(
            ["levelname", "name", "message"],
            rename_fields={"levelname": "level", "name": "logger"},
            static_fields={"service": service},
            timestamp="time",
        )
    )
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("ktrans").setLevel(logging.INFO)
    # DBOS adds a handler of its own, for plain text, to a logger that has none.
    logging.getLogger("dbos").addHandler(logging.NullHandler())


def _add_job(record: logging.LogRecord) -> bool:
    if job := job_id.get():
        record.job_id = job
    return True
