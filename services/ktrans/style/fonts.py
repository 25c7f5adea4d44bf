"""The fonts on this machine, and the choice among them for each glyph."""

import hashlib
import json
import os
from collections.abc import Iterator
from dataclasses import astuple, dataclass
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock

import noto_cjk
from PIL import ImageFont

from ktrans.contracts.style import FaceKind
from ktrans.language.writing import UNSPACED, WIDE
from ktrans.storage.files import replacing

FOLDERS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.local/share/fonts",
    "~/.fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
    "~/Library/Fonts",
    os.path.expandvars("$WINDIR/Fonts"),
)
SUFFIXES = {".ttf", ".otf", ".ttc"}
LATIN = {
    FaceKind.SANS: (
        "Liberation Sans",
        "Arial",
        "Carlito",
        "Calibri",
        "Open Sans",
        "Segoe UI",
        "DejaVu Sans",
        "Verdana",
        "Lato",
        "Roboto",
    ),
    FaceKind.SERIF: (
        "Liberation Serif",
        "Times New Roman",
        "Caladea",
        "Cambria",
        "Georgia",
        "DejaVu Serif",
        "CMU Serif",
    ),
    FaceKind.HAND: ("Comic Neue", "Comic Sans MS", "LXGW WenKai"),
    FaceKind.KAI: ("Caladea", "Cambria", "Liberation Serif", "Times New Roman", "DejaVu Serif"),
    FaceKind.MONO: ("DejaVu Sans Mono", "Liberation Mono", "Consolas", "Courier New"),
}
"""The faces that slides are set in, and their free twins. The first that is installed is its kind's default."""
WIDE_FAMILIES = {
    FaceKind.SANS: ("Noto Sans CJK {region}", "Source Han Sans {region}"),
    FaceKind.SERIF: ("Noto Serif CJK {region}", "Source Han Serif {region}", "Songti {region}", "SimSun"),
    FaceKind.HAND: ("LXGW WenKai", "Kaiti {region}", "KaiTi", "AR PL UKai CN"),
    FaceKind.KAI: ("LXGW WenKai", "Kaiti {region}", "KaiTi", "AR PL UKai CN", "Noto Serif CJK {region}"),
    FaceKind.MONO: ("Noto Sans CJK {region}",),
}
REGIONS = {"zh-Hant": "TC", "ja": "JP", "ko": "KR"}
"""Each region draws some shared characters in its own way."""
LIGHT_ENOUGH = 50
NO_SUCH_CHARACTER = "\U0010fffd"
FREETYPE = Lock()
"""A FreeType face must not be used by two threads at once."""


@dataclass(frozen=True)
class Face:
    family: str
    weight: int
    italic: bool
    path: str
    index: int

    def at(self, size: float) -> ImageFont.FreeTypeFont:
        return _load(self, size)

    def has(self, character: str) -> bool:
        return character.isspace() or _shape(self, character) != _shape(self, NO_SUCH_CHARACTER)


@lru_cache(maxsize=64)
def _load(face: Face, size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(face.path, size, face.index)


@lru_cache(maxsize=1 << 15)
def _shape(face: Face, character: str) -> int:
    """A missing character is drawn as the font's empty box. Asking this way spares parsing a CJK character map."""
    with FREETYPE:
        return hash(bytes(face.at(16).getmask(character)))


class Fonts:
    def __init__(self, cache_folder: Path, folders: tuple[str, ...] = FOLDERS) -> None:
        self._families: dict[str, list[Face]] = {}
        for face in _index(cache_folder, folders):
            self._families.setdefault(face.family, []).append(face)
        self.choose = lru_cache(maxsize=1 << 15)(self._choose)

    @property
    def families(self) -> list[str]:
        return sorted(self._families)

    def candidates(self, kind: FaceKind, wide: bool, language: str = "zh") -> list[str]:
        names = (name.format(region=REGIONS.get(language, "SC")) for name in (WIDE_FAMILIES if wide else LATIN)[kind])
        return [name for name in names if name in self._families]

    def _choose(
        self, character: str, family: str, kind: FaceKind, weight: int, italic: bool, language: str
    ) -> Face | None:
        """The nearest face that has the character; None if no font has it."""
        faces = (self._nearest(name, weight, italic) for name in self._order(character, family, kind, weight, language))
        return next((face for face in faces if face.has(character)), None)

    def _order(self, character: str, family: str, kind: FaceKind, weight: int, language: str) -> Iterator[str]:
        wide = bool(WIDE.match(character) or UNSPACED.match(character))
        wide = wide or (character in "“”‘’…—" and language.startswith(("zh", "ja")))
        if family in self._families and not (wide and any(family in names for names in LATIN.values())):
            yield family
        own = self.candidates(kind, wide, language)
        if weight < 400:
            yield from (name for name in own if abs(self._nearest(name, weight, False).weight - weight) <= LIGHT_ENOUGH)
        yield from own
        yield from self.candidates(FaceKind.SANS, wide, language)
        yield from self.candidates(FaceKind.SANS, not wide, language)
        yield from self._families

    def _nearest(self, family: str, weight: int, italic: bool) -> Face:
        return min(self._families[family], key=lambda face: (face.italic != italic, abs(face.weight - weight)))


@cache
def _index(cache_folder: Path, folders: tuple[str, ...]) -> list[Face]:
    found = (path for folder in folders for path in Path(folder).expanduser().rglob("*"))
    paths = [*sorted(path for path in found if path.suffix.lower() in SUFFIXES), noto_cjk.otc_path("sans")]
    saved = cache_folder / f"fonts-{hashlib.sha256(repr(paths).encode()).hexdigest()[:16]}.json"
    if not saved.is_file():
        cache_folder.mkdir(parents=True, exist_ok=True)
        with replacing(saved) as draft:
            draft.write_text(json.dumps([astuple(face) for path in paths for face in _faces_in(path)]))
    return [Face(*fields) for fields in json.loads(saved.read_text())]


def _faces_in(path: Path) -> list[Face]:
    from fontTools.ttLib import TTCollection, TTFont, TTLibError

    try:
        with path.open("rb") as file:
            fonts = TTCollection(file, lazy=True).fonts if path.suffix.lower() == ".ttc" else [TTFont(file, lazy=True)]
            return [
                Face(
                    font["name"].getBestFamilyName(),
                    font["OS/2"].usWeightClass,
                    bool(font["OS/2"].fsSelection & 1),
                    str(path),
                    index,
                )
                for index, font in enumerate(fonts)
                if font["OS/2"].usWidthClass == 5 and ("glyf" in font or "CFF " in font) and "COLR" not in font
            ]
    except OSError, KeyError, TTLibError:
        return []  # One broken font among hundreds must not stop a job.
