"""What a job shows in the terminal: a progress bar, and a closing summary."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, TaskID, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.progress import Progress as Bars

from ktrans.contracts.orchestrator import Phase, Progress
from ktrans.contracts.script import Script, Subtitle, Track
from ktrans.contracts.style import Painter
from ktrans.contracts.timing import Nanos, clock
from ktrans.contracts.translation import Origin
from ktrans.pipeline.job import Report
from ktrans.subtitles.cues import TranslatedCue

LISTED_FLAGS = 20
QUOTED_CHARACTERS = 70
ORIGINS = {
    Origin.MEMORY: "from the memory",
    Origin.MODEL: "by {model}",
    Origin.EDITOR: "by an editor",
    Origin.NONE: "by an editor",
}


@contextmanager
def progress_bar() -> Iterator[Report]:
    columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    console = Console(stderr=True)
    with Bars(*columns, console=console, transient=True, disable=not console.is_terminal) as bars:
        tasks: dict[Phase, TaskID] = {}

        def report(progress: Progress) -> None:
            if progress.phase not in tasks:
                tasks[progress.phase] = bars.add_task(progress.phase.name.capitalize(), total=1)
            bars.update(tasks[progress.phase], completed=progress.done)

        yield report


def summary(script: Script, output: Path, start: Nanos) -> str:
    """Repeats of a block, such as a footer, count once."""
    tracks = [track for track in script.tracks if track.appearances]
    subtitles = [f"  Subtitles:  {subtitle_summary(script.subtitles)}"] if script.subtitles else []
    if not tracks:
        return "\n".join([printable(f"Wrote {output}. No text was found, so the picture is unchanged."), *subtitles])
    drawn = {track.block.text: track for track in tracks if track.painter}
    flagged = {track.block.text: track for track in reversed(tracks) if track.all_doubts}
    kept = {track.block.text for track in tracks} - set(drawn)
    origins = Counter(ORIGINS[t.translation.origin].format(model=script.model) for t in drawn.values() if t.translation)
    how = [f"{count} {origin}" for origin, count in origins.items()]
    if painted := len({track.block.text for track in tracks if track.painter is Painter.GENERATOR}):
        how.append(f"{painted} painted by the generator")
    lines = [
        f"Wrote {output}",
        f"  Translated: {len(drawn)} blocks" + (f" ({', '.join(how)})" if how else ""),
        f"  Kept:       {len(kept)} ({len(kept - set(flagged))} needed no translation)",
        *subtitles,
        f"  Flagged:    {len(flagged)}",
        *(_flag(track, start) for track in sorted(flagged.values(), key=lambda track: track.read_at)[:LISTED_FLAGS]),
    ]
    if len(flagged) > LISTED_FLAGS:
        lines.append(f"    and {len(flagged) - LISTED_FLAGS} more; --report and --script hold them all")
    return "\n".join(map(printable, lines))


def subtitle_summary(cues: Sequence[Subtitle | TranslatedCue]) -> str:
    translated, flagged = sum(bool(cue.text) for cue in cues), sum(bool(cue.doubts) for cue in cues)
    return f"{translated} of {len(cues)} cues translated, {flagged} flagged"


def printable(text: str) -> str:
    """A file name or a translation must not be able to send the terminal commands."""
    return "".join("�" if unicodedata.category(character) in ("Cc", "Cs") else character for character in text)


def _flag(track: Track, start: Nanos) -> str:
    text = track.block.text
    quoted = text if len(text) <= QUOTED_CHARACTERS else f"{text[: QUOTED_CHARACTERS - 1]}…"
    details = "; ".join(doubt.detail for doubt in track.all_doubts)
    return f"    {clock(track.appearances[0].span.start - start)} “{quoted}”: {details}"
