"""A script's text as rows for translators, and their translations back as edits."""

from collections import defaultdict
from collections.abc import Iterable

from ktrans.contracts.script import Track
from ktrans.contracts.timing import SECOND, Nanos
from ktrans.contracts.translation import Origin, Pair
from ktrans.script.edits import translation_of, typed, with_translation, wording_of
from ktrans.wording.writing import TranslationRow


def rows_of(timed: Iterable[tuple[Nanos, Track]], lecture: str, start: Nanos) -> list[TranslationRow]:
    """One row for each distinct source and translation, with the first time given for it, counted from `start`."""
    rows: dict[tuple[str, str], TranslationRow] = {}
    for time, track in timed:
        texts = track.block.text, wording_of(track)
        rows.setdefault(texts, TranslationRow(*texts, lecture, (time - start) / SECOND))
    return list(rows.values())


def translatable(tracks: list[Track]) -> list[tuple[Nanos, Track]]:
    """The tracks that have or need a translation, in reading order, each with the time at which it first shows."""
    return [
        (track.appearances[0].span.start, track)
        for track in sorted(tracks, key=lambda track: (track.read_at, track.block.box.top, track.block.box.left))
        if track.appearances and track.translation and (track.translation.text or track.translation.doubts)
    ]


def imported(tracks: list[Track], pairs: list[Pair]) -> tuple[list[Track], list[str]]:
    """The tracks that the pairs change, and the sources that no track has."""
    targets: defaultdict[str, list[str]] = defaultdict(list)
    for pair in pairs:
        targets[typed(pair.source, "a source")].append(typed(pair.target, "a translation"))
    changed, matched = [], set()
    for track in tracks:
        matched.add(source := typed(track.block.text, "a source"))
        # One source may rightly have two translations, and then the file has a row for each.
        if source in targets and not any(_has(track, target) for target in targets[source]):
            changed.append(with_translation(track, targets[source][-1]))
    return changed, [source for source in targets if source not in matched]


def from_memory(tracks: list[Track], memory: list[Pair]) -> list[Track]:
    """The tracks that nobody has corrected, and for whose exact source the memory has another translation."""
    targets = {pair.source: pair.target for pair in memory}
    return [
        with_translation(track, targets[track.block.text], Origin.MEMORY)
        for track in tracks
        if not (track.translation and track.translation.origin is Origin.EDITOR)
        if track.block.text in targets and not _has(track, targets[track.block.text])
    ]


def _has(track: Track, target: str) -> bool:
    """A row may give a translation with its markup or without."""
    return typed(target, "a translation") in (
        typed(text, "a translation") for text in (wording_of(track), translation_of(track))
    )
