"""When and how a track shows. Times are nanoseconds on the video stream's own clock."""

from dataclasses import dataclass, field
from decimal import Decimal

from ktrans.contracts.geometry import IDENTITY, Transform

Nanos = int
SECOND: Nanos = 1_000_000_000


@dataclass(frozen=True)
class Span:
    """A half-open stretch of time."""

    start: Nanos
    end: Nanos

    def overlaps(self, other: Span) -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True)
class Sample:
    """How a track shows from `time` until the next sample."""

    time: Nanos
    opacity: float = 1.0
    transform: Transform = IDENTITY
    """From where the block was read to where it is now."""
    parts: list[float] = field(default_factory=list)
    """While text is typed or wiped: the opacity of equal parts of it, in reading order."""


@dataclass(frozen=True)
class Appearance:
    span: Span
    samples: list[Sample]
    """In time order. The first is at the start of the span."""


def clock(elapsed: Nanos) -> str:
    """As a player shows it: `1:05`, or `1:02:05`."""
    minutes, seconds = divmod(max(0, elapsed) // SECOND, 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def parse_clock(text: str) -> Nanos:
    """Seconds, with minutes and hours before them if it has colons."""
    return int(sum(Decimal(part) * 60**power for power, part in enumerate(reversed(text.split(":")))) * SECOND)
