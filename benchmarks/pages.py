"""Translates the synthetic test slides, and holds each against its truth: `make bench-quality`."""

import sys
from collections import defaultdict
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
from rapidfuzz.distance import Levenshtein

from ktrans.command.workspace import Workspace
from ktrans.contracts.geometry import Box
from ktrans.contracts.script import Track
from ktrans.contracts.text import DoubtKind, Label, Role
from ktrans.language.patterns import words
from ktrans.language.writing import is_wide
from ktrans.settings import Settings
from ktrans.training.slides import truth
from ktrans.training.slides.words import Writer
from ktrans.training.synthesis.corpus import Corpus
from tests.pipeline.rig import Rig, differs, letters

LETTERS_PER_HAN = 3.6
OTHER = {"en": "zh", "zh": "en"}

type Shares = dict[str, list[float]]


def main(folder: Path) -> None:
    corpus, shares = Corpus(folder), {language: defaultdict(list) for language in OTHER}
    with Workspace(Settings()) as workspace, TemporaryDirectory() as name:
        rig = Rig(workspace, Path(name))
        for path in truth.slide_files(corpus.slides("test")):
            slide = truth.load(path)
            language = "zh" if any(is_wide(_prose([line])) for line in slide.lines) else "en"
            _score(rig, slide, language, Writer(corpus.parts["test"], Random(path.name)), shares[language])
    print("| Figure | en→zh | zh→en |\n| --- | --- | --- |")
    for figure in shares["en"]:
        print(f"| {figure} |", " | ".join(f"{np.mean(each[figure]):.3f}" for each in shares.values()), "|")
    print("Paragraphs:", {language: len(each["Paragraphs read as one block"]) for language, each in shares.items()})


def _score(rig: Rig, slide: truth.TrueSlide, language: str, writer: Writer, shares: Shares) -> None:
    blocks = [block for block in rig.blocks(slide.picture) if block.role is Role.PROSE]
    memory = {
        block.text: " ".join([_filler(writer, block.text), *(block.text[at.start : at.end] for at in block.objects)])
        for block in blocks
        if is_wide(block.text) == (language == "zh")
    }
    out = rig.still(slide.picture, memory, OTHER[language], source_language=language)
    tracks = [_track_at(line, out.script.tracks) for line in slide.lines]
    for number in {line.paragraph for line in slide.lines}:
        lines, own = zip(
            *(pair for pair in zip(slide.lines, tracks, strict=True) if pair[0].paragraph == number), strict=True
        )
        if len(words(text := _prose(lines))) < 2 or is_wide(text) != (language == "zh"):
            continue
        whole = own[0] is not None and own.count(own[0]) == len(own) == tracks.count(own[0])
        shares["Paragraphs read as one block"].append(whole)
        shares["Paragraphs translated"].append(drawn := all(track and track.painter for track in own))
        if whole:
            shares["Their letters read rightly"].append(_read_share(text, own[0]))
        if drawn:
            shrunken = any(doubt.kind is DoubtKind.SHRUNKEN for track in own for doubt in track.doubts)
            shares["Of those, at 65% of their size or more"].append(not shrunken)
        else:
            shares["Of the rest, flagged"].append(any(track and track.all_doubts for track in own))
    if (drawings := (slide.labels == Label.OTHER.value) & (slide.coverage > 128)).any():
        shares["Pixels of drawings left as they were"].append(1 - differs(out.before, out.after)[drawings].mean())


def _prose(lines: list[truth.TrueLine]) -> str:
    return " ".join(atom.text for line in lines for atom in line.body if atom.label is Label.PROSE)


def _filler(writer: Writer, text: str) -> str:
    """Meaningless words, as long as a translation would be."""
    count = sum(map(len, words(text)))
    length, space = (count * LETTERS_PER_HAN, " ") if is_wide(text) else (count / LETTERS_PER_HAN, "")
    filler = writer.noun("en" if space else "zh")
    while len(filler) < length - 2:
        filler += space + writer.noun("en" if space else "zh")
    return filler


def _track_at(line: truth.TrueLine, tracks: list[Track]) -> Track | None:
    atom = max(line.body, key=lambda atom: (atom.label is Label.PROSE, atom.right - atom.left))
    middle = Box(0, 0, 1, 1).moved(round((atom.left + atom.right) / 2), round(line.baseline - 0.3 * line.em))
    return next((track for track in tracks if any(each.box.touches(middle) for each in track.block.lines)), None)


def _read_share(text: str, track: Track) -> float:
    """The reading may hold more, since it has the objects too."""
    true = letters(text)
    return 1 - Levenshtein.distance(true, letters(track.block.text), weights=(0, 1, 1)) / len(true)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
