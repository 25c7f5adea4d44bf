"""Builds a corpus from Debian's packages, without installing them: `python -m ktrans.training.synthesis.gather`."""

import logging
import re
import shutil
import string
import subprocess
import tomllib
import zlib
from collections import Counter
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

import typer
from fontTools import subset
from fontTools.ttLib import TTCollection, TTFont
from PIL import Image, ImageFont

from ktrans.errors import ModelError
from ktrans.training.synthesis.corpus import (
    BOLD_WEIGHT,
    BULLETS,
    CIRCLED,
    INDEX,
    LANGUAGES,
    SPLITS,
    Face,
    Index,
    Language,
    Part,
    Split,
)

CATALOGUE = tomllib.loads(files(__package__).joinpath("catalogue.toml").read_text())
ASCII = string.ascii_letters + string.digits + " .,:;()-=_/"
SIGNS = "，。、；：？（）《》“”‘’…†−×±≤≥≈αβμλσΔ【】–—§·é\u00a0\u2060\u3000"
"""What synthetic slides are punctuated with."""
WORD_COUNT = 20_000
HAN_COUNT = 1500  # Enough for nine words in ten, and few enough for the discriminator's text head to learn.
TEST_WORD_PERIOD = 10  # One word in ten belongs to the test set alone.
PHOTO_PIXELS = 1280
COMMON_SHARE = 3.0
NEUTRAL_FAMILY = "Noto Sans CJK SC"
LIGHTEST_WEIGHT = 300  # Hairline faces do not survive a video codec, so lectures do not use them.
MEDIUM_WEIGHTS = range(401, BOLD_WEIGHT)  # Neither regular nor bold; kept only where a family has no regular.


def unpack(folder: Path) -> None:
    """Downloads the catalogue's packages and unpacks them under `folder`."""
    folder.mkdir(parents=True)
    subprocess.run(["apt-get", "download", *CATALOGUE["packages"].split()], cwd=folder, check=True)
    for package in folder.glob("*.deb"):
        subprocess.run(["dpkg", "-x", package, folder], check=True)
        package.unlink()


def gather(source: Path, folder: Path, *, small: bool = False) -> None:
    """Writes a corpus of the catalogue's files under `source`. With `small`, fonts keep only the glyphs in use."""
    folder.mkdir(parents=True, exist_ok=True)
    words, alphabet = _words()
    fonts: dict[str, list[tuple[Path, int, TTFont]]] = {}
    for path, index, font in _fonts(source):
        fonts.setdefault(font["name"].getBestFamilyName(), []).append((path, index, font))
    parts = {
        split: Part(
            faces=[_store(face, folder, alphabet, small) for face in _faces(split, fonts, alphabet)],
            words={language: [w for w in words[language] if _split_of(w) == split] for language in LANGUAGES},
            photos=[_store_photo(source, name, folder) for name in CATALOGUE[split]["photos"]],
        )
        for split in SPLITS
    }
    for path in (path for pattern in CATALOGUE["extras"] for path in source.rglob(pattern)):
        shutil.copyfile(path, folder / path.name)
    neutral = next(f for f in parts["train"].faces if (f.family, f.language, f.weight) == (NEUTRAL_FAMILY, "zh", 400))
    index_json = Index(train=parts["train"], test=parts["test"], neutral=neutral, alphabet=alphabet).model_dump_json()
    (folder / INDEX).write_text(index_json, encoding="utf-8")


def _words() -> tuple[dict[Language, list[str]], str]:
    from wordfreq import top_n_list

    english = [word for word in top_n_list("en", WORD_COUNT) if re.fullmatch("[a-z]{2,12}", word)]
    chinese = [word for word in top_n_list("zh", WORD_COUNT) if re.fullmatch("[\u4e00-\u9fff]{1,4}", word)]
    han = {character for character, _ in Counter("".join(chinese)).most_common(HAN_COUNT)}
    return {"en": english, "zh": [word for word in chinese if han >= set(word)]}, ASCII + "".join(sorted(han))


def _split_of(word: str) -> Split:
    return "test" if zlib.crc32(word.encode()) % TEST_WORD_PERIOD == 0 else "train"


def _fonts(source: Path) -> Iterator[tuple[Path, int, TTFont]]:
    for path in sorted(source.rglob("*")):
        if path.suffix.lower() in (".ttf", ".otf", ".ttc") and not path.is_symlink():
            members = TTCollection(path, lazy=True).fonts if path.suffix == ".ttc" else [TTFont(path, lazy=True)]
            yield from ((path, i, font) for i, font in enumerate(members) if "OS/2" in font and "fvar" not in font)


def _faces(split: Split, fonts: dict[str, list[tuple[Path, int, TTFont]]], alphabet: str) -> Iterator[Face]:
    for language in LANGUAGES:
        for kind, families in CATALOGUE[split][language].items():
            for family in families:
                if family not in fonts:
                    raise ModelError(f"the unpacked packages lack the font family {family}")
                cuts = _cuts(fonts[family], split)
                share = (COMMON_SHARE if family in CATALOGUE["common"] else 1) / len(cuts)
                for (weight, italic), (path, index, font) in cuts.items():
                    lacks = _lacking(path, index, font, alphabet if language == "zh" else ASCII)
                    yield Face(
                        file=str(path), index=index, family=family, language=language, kind=kind,
                        weight=weight, italic=italic, share=share, lacks=lacks,
                    )  # fmt: skip


def _lacking(path: Path, index: int, font: TTFont, characters: str) -> str:
    """Some fonts map characters that they cannot draw to blank glyphs."""
    mapped, face = font.getBestCmap(), ImageFont.truetype(path, 16, index, layout_engine=ImageFont.Layout.BASIC)
    return "".join(c for c in characters if ord(c) not in mapped or not (c.isspace() or face.getmask(c).getbbox()))


def _cuts(members: list[tuple[Path, int, TTFont]], split: Split) -> dict[tuple[int, bool], tuple[Path, int, TTFont]]:
    """A family's fonts by weight and slant, without the weights that have no clear label."""
    cuts = {(font["OS/2"].usWeightClass, bool(font["OS/2"].fsSelection & 1)): (p, i, font) for p, i, font in members}
    has_regular = any(weight == 400 for weight, _ in cuts)
    if split == "train" and any(weight > BOLD_WEIGHT for weight, _ in cuts):
        # One family's semibold is as heavy as another's regular, so it would teach the reader noise.
        cuts = {cut: member for cut, member in cuts.items() if cut[0] != BOLD_WEIGHT}
    return {
        (weight, italic): member
        for (weight, italic), member in sorted(cuts.items())
        if weight >= LIGHTEST_WEIGHT and not (has_regular and weight in MEDIUM_WEIGHTS)
    }


def _store(face: Face, folder: Path, alphabet: str, small: bool) -> Face:
    """A file that is already there is left alone: a training run may have it memory-mapped."""
    source = Path(face.file)
    if not small:
        if not (folder / source.name).exists():
            shutil.copyfile(source, folder / source.name)
        return face.model_copy(update={"file": source.name})
    name = f"{source.stem}-{face.index}.otf"
    if not (folder / name).exists():
        font = TTFont(source, fontNumber=face.index)
        options = subset.Options(layout_features=["kern", "liga"], name_IDs=["*"], notdef_outline=True)
        options.drop_tables += ["gasp"]  # FreeType does not need it, and some fonts have one that cannot be parsed.
        cutter = subset.Subsetter(options)
        cutter.populate(text=alphabet + BULLETS + CIRCLED + SIGNS, unicodes=range(0x20, 0x7F))
        cutter.subset(font)
        font.save(folder / name)
    return face.model_copy(update={"file": name, "index": 0})


def _store_photo(source: Path, name: str, folder: Path) -> str:
    with Image.open(next(source.rglob(f"{name}.jpg"))) as photo:
        photo.thumbnail((PHOTO_PIXELS, PHOTO_PIXELS))
        photo.convert("RGB").save(folder / f"{name}.jpg", quality=92)
    return f"{name}.jpg"


def main(packages: Path, folder: Path, small: bool = False) -> None:
    """Unpacks the packages into PACKAGES unless that exists, and writes the corpus into FOLDER."""
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    if not packages.exists():
        unpack(packages)
    gather(packages, folder, small=small)


if __name__ == "__main__":
    typer.run(main)
