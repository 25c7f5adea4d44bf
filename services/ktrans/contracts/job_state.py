"""The methods of the generated `JobState`."""

from enum import Enum


class JobStateBase(Enum):
    @property
    def active(self) -> bool:
        return self.name in ("QUEUED", "RUNNING")
