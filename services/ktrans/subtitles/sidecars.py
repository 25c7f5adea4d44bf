"""SRT and WebVTT files."""

import re
from pathlib import Path

from ktrans.contracts.timing import parse_clock
from ktrans.contracts.translation import TranslateRequest, TranslationStage
from ktrans.errors import InputError, UsageError
from ktrans.language.tags import find_language, same_language
from ktrans.storage.files import replacing
from ktrans.storage.text_files import read_text
from ktrans.subtitles.cues import Cue, TranslatedCue, translate_cues
from ktrans.subtitles.markup import SRT, VTT

MARKUPS = {".srt": SRT, ".vtt": VTT}
TIME = r"(?:\d{1,4}:)?\d{1,2}:\d{1,2}(?:[.,]\d{1,3})?"
TIMING = rf"[ \t]*({TIME})[ \t]*-->[ \t]*({TIME})(?!\S).*"
CUE = re.compile(rf"^{TIMING}((?:\n(?!(?:\d+[ \t]*\n)?[ \t]*{TIME}[ \t]*-->).*\S.*)*)", re.MULTILINE)
"""Its times, then its lines, up to an empty one or to the next cue where that was forgotten."""
BROKEN_TIMING = re.compile(rf"^(?!{TIMING}$)[ \t]*\d+:\d.*-->.*", re.MULTILINE)


def find_sidecars(video: Path, target: str) -> list[Path]:
    """The files beside `talk.mp4` named as `talk.srt` or `talk.en.vtt` are, unless named for the target language."""
    found = []
    for path in sorted(video.parent.iterdir()):
        if path.suffix.lower() in MARKUPS and f"{path.stem}.".startswith(f"{video.stem}."):
            label = path.stem[len(video.stem) + 1 :]
            language = find_language(label)
            if not label or (language and not same_language(language, target)):
                found.append(path)
    return found


def translate_file(path: Path, output: Path, stage: TranslationStage, request: TranslateRequest) -> list[TranslatedCue]:
    """Only the words are replaced, so times, positions, notes and styles stay. The output is UTF-8."""
    if (markup := MARKUPS.get(path.suffix.lower())) is None:
        raise InputError(f"{path} is not named as an SRT or VTT file")
    if output.exists() and path.exists() and output.samefile(path):
        raise UsageError(f"{output} is the input; name another output")
    text = re.sub(r"\r\n?", "\n", read_text(path))
    if broken := BROKEN_TIMING.search(text):
        line = text.count("\n", 0, broken.start()) + 1
        raise InputError(f"{path}: the times in line {line} cannot be read")
    cues = [Cue(_nanos(start), _nanos(end), markup.plain(marked)) for start, end, marked in CUE.findall(text)]
    if not cues and text.strip() and not text.startswith("WEBVTT"):
        raise InputError(f"{path} has no subtitle cues")
    translated = translate_cues(cues, stage, request)
    remaining = iter(translated)

    def rewrite(cue: re.Match[str]) -> str:
        words = next(remaining).text
        return f"{cue[0].removesuffix(cue[3])}\n{markup.rewrite(cue[3], words)}" if words else cue[0]

    with replacing(output) as temporary:
        temporary.write_bytes(CUE.sub(rewrite, text).encode())
    return translated


def write_srt(path: Path, cues: list[Cue]) -> None:
    shown = sorted((cue for cue in cues if cue.text.strip()), key=lambda cue: (cue.start, cue.end))
    entries = (
        f"{number}\n{_clock(cue.start)} --> {_clock(cue.end)}\n{SRT.escape(cue.text)}\n\n"
        for number, cue in enumerate(shown, 1)
    )
    with replacing(path) as temporary:
        temporary.write_bytes("".join(entries).encode())


def _nanos(clock: str) -> int:
    return parse_clock(clock.replace(",", "."))


def _clock(nanos: int) -> str:
    seconds, milliseconds = divmod(max(round(nanos / 1_000_000), 0), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},{milliseconds:03}"
