"""Turns the paths on the command line into lectures, each with the files that are made from it."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ktrans.errors import InputError, UsageError
from ktrans.imaging.images import FORMATS as IMAGE_FORMATS
from ktrans.imaging.images import is_image
from ktrans.subtitles.sidecars import find_sidecars
from ktrans.video.join import FORMATS as VIDEO_FORMATS
from ktrans.video.join import output_suffix

SUFFIXES = {
    *VIDEO_FORMATS,
    *IMAGE_FORMATS,
    *[".webm", ".avi", ".ts", ".mts", ".m2ts", ".mpg", ".mpeg", ".flv", ".wmv", ".asf", ".ogv", ".mxf", ".3gp"],
}
"""What is taken from a folder. A file that is named on its own is judged by its content."""


@dataclass(frozen=True)
class Outputs:
    media: Path
    script: Path | None = None
    report: Path | None = None
    captions: Path | None = None

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.media, self.script, self.report, self.captions) if path]


@dataclass(frozen=True)
class Lecture:
    source: Path
    name: Path
    """Its path within the folder that was given."""


def find_lectures(inputs: list[Path], language: str, skipped: Path | None = None) -> list[Lecture]:
    """A folder gives all the media in and under it, but for earlier outputs."""
    lectures = []
    for path in inputs:
        if not path.is_dir():
            lectures.append(Lecture(path, Path(path.name)))
            continue
        inner = (
            skipped
            if skipped and skipped.resolve() != path.resolve() and skipped.resolve().is_relative_to(path.resolve())
            else None
        )
        files = [
            file
            for file in sorted(path.rglob("*"))
            if file.suffix.lower() in SUFFIXES
            and file.is_file()
            and not any(part.startswith(".") for part in file.relative_to(path).parts)
            and not (inner and file.resolve().is_relative_to(inner.resolve()))
        ]
        originals = {file.with_suffix("") for file in files} | set(files)
        files = [
            file
            for file in files
            if not (file.stem.endswith(f".{language}") and file.with_suffix("").with_suffix("") in originals)
        ]
        if not files:
            raise InputError(f"{path} holds no video or image")
        lectures += [Lecture(file, file.relative_to(path)) for file in files]
    return list({lecture.source.resolve(): lecture for lecture in lectures}.values())


def plan(inputs: list[Path], language: str, output: Path | None, extras: Outputs) -> dict[Path, Outputs]:
    """For one file, each option names a file. For a course, each names a folder."""
    if len(inputs) == 1 and not inputs[0].is_dir():
        (source,) = inputs
        if output is None or output.is_dir() or not output.suffix:
            output = (output or source.parent) / _output_name(source, source.stem, language)
        return {source: Outputs(output, extras.script, extras.report, extras.captions)}
    for folder in (output, extras.script, extras.report, extras.captions):
        if folder and (folder.is_file() or folder.suffix.lower() in {*SUFFIXES, ".json", ".html", ".srt"}):
            raise UsageError(f"{folder} must be a folder, as there are several lectures")
    lectures = find_lectures(inputs, language, output)
    places = [(output / each.name if output else each.source).with_suffix("") for each in lectures]
    planned, claims = {}, Counter(places)
    for lecture, place in zip(lectures, places, strict=True):
        # `talk.avi` and `talk.webm` would both become `talk.zh.mkv`.
        stem = lecture.source.name if claims[place] > 1 else lecture.source.stem
        planned[lecture.source] = Outputs(
            place.with_name(_output_name(lecture.source, stem, language)),
            *(
                folder and (folder / lecture.name).with_name(f"{stem}.{language}{suffix}")
                for folder, suffix in (
                    (extras.script, ".json"),
                    (extras.report, ".html"),
                    (extras.captions, ".captions.srt"),
                )
            ),
        )
    return planned


def sidecars(source: Path, media: Path, language: str) -> dict[Path, Path]:
    """The subtitle files beside a lecture, each with its translation's place beside the output."""
    found = find_sidecars(source, language) if source.is_file() else []
    stem = media.stem if media.stem.endswith(f".{language}") else f"{media.stem}.{language}"
    # Of several in one format, the one that names no language is the lecture's own.
    by_suffix = {path.suffix.lower(): path for path in sorted(found, key=lambda path: -len(path.name))}
    return {path: media.with_name(stem + suffix) for suffix, path in by_suffix.items()}


def _output_name(source: Path, stem: str, language: str) -> str:
    if is_image(source):
        return f"{stem}.{language}{source.suffix if source.suffix.lower() in IMAGE_FORMATS else '.png'}"
    return f"{stem}.{language}{output_suffix(source)}"
