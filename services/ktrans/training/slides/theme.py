"""The faces, colours and habits of one part of a slide."""

from dataclasses import dataclass
from random import Random

import numpy as np

from ktrans.imaging.pixels import LUMA
from ktrans.training.synthesis.corpus import Language, Part

KAI = ("AR PL KaitiM GB", "AR PL UKai CN", "LXGW WenKai", "Klee One", "cwTeXKai", "AR PL KaitiM Big5", "cwTeXFangSong")
"""Formal faces that look brushed. The catalogue counts them as hand or serif."""
KIND_SHARES = {"sans": 0.5, "serif": 0.3, "hand": 0.2}
COMPLETE = {"sans": "Noto Sans CJK SC", "serif": "Noto Serif CJK SC", "hand": "LXGW WenKai"}
"""For the characters that a face lacks."""
MATHS_FACES = (
    "TeX Gyre Termes Math", "STIX Math", "STIX Two Math", "TeX Gyre Pagella Math", "TeX Gyre DejaVu Math", "Fira Math",
    "XCharter Math",
)  # fmt: skip
WHITE, BLACK = (255, 255, 255), (0, 0, 0)
LEGIBLE = 60
"""Levels. Paler text is an item that is yet to be shown, and can be seen only on a flat colour."""

type Rgb = tuple[int, ...]


@dataclass(frozen=True)
class Theme:
    language: Language
    families: str
    """As CSS lists them: the Latin face, then the Chinese."""
    kinds: dict[Language, str]
    mono: str
    maths: str
    """`tex`; `text` or `upright`, for formulas in the text's face; or a MathML face."""
    ground: Rgb
    ink: Rgb
    accent: Rgb
    size: float
    pitch: float
    bold: bool
    regular: int
    heavy: str
    """The CSS of its bold."""
    formulas: float
    """The chance that a word is a formula."""
    code: float
    chips: bool
    stops: bool
    """Items end with a full stop."""
    lower_case: bool


def pick_theme(part: Part, language: Language, ground: Rgb, random: Random, kind: str = "") -> Theme:
    dimmed = not kind and random.random() < 0.05
    kind = kind or random.choices(list(KIND_SHARES), list(KIND_SHARES.values()))[0]
    wide = _family(part, "zh", kind, random)
    wide_kind = "kai" if wide in KAI else kind
    latin_kind = kind if language == "en" or wide_kind == "hand" else random.choice(("sans", "serif"))
    latin = _family(part, "en", latin_kind, random)
    if language == "zh" and random.random() < 0.3:
        latin, latin_kind = wide, "serif" if wide_kind == "kai" else kind
    light = brightness(ground) > 128
    plain = random.choice((BLACK, (40, 40, 45), (85, 85, 85)) if light else (WHITE, (225, 225, 230)))
    ink = plain if random.random() < 0.7 and contrast(plain, ground) > 70 else standing_out(ground, random)
    return Theme(
        language,
        f"'{latin}','{wide}','{COMPLETE[kind]}'",
        {"en": latin_kind, "zh": wide_kind},
        _family(part, "en", "mono", random),
        random.choice(
            ("tex", "tex", "text", "text", "upright", random.choice(MATHS_FACES), random.choice(MATHS_FACES))
        ),
        ground,
        mixed(ground, ink, random.uniform(25, 55) / contrast(ink, ground)) if dimmed else ink,
        standing_out(ground, random),
        float(np.exp(random.uniform(np.log(12), np.log(38)))),
        random.choice(
            (1.0, 1.1, 1.2, 1.2, 1.25, 1.35, 1.5, 1.6) if language == "en" else (1.08, 1.15, 1.2, 1.3, 1.5, 1.8, 2.2)
        ),
        random.random() < (0.2 if language == "en" else 0.4),
        random.choice((400,) * 5 + (300,)),
        _heavy(language, random),
        random.choice((0, 0, 0.04, 0.12, 0.25)),
        random.choice((0, 0, 0.05, 0.15)),
        random.random() < 0.45,
        random.random() < 0.4,
        random.random() < 0.12,
    )


def _heavy(language: Language, random: Random) -> str:
    """Office programs embolden a Chinese face that has no bold by stroking it."""
    if language == "zh" and random.random() < 0.3:
        return (
            f"font-weight:700;font-synthesis-weight:none;-webkit-text-stroke-width:{random.uniform(0.02, 0.04):.3f}em"
        )
    return f"font-weight:{random.choice((700, 700, 700, 900))}"


def _family(part: Part, language: Language, kind: str, random: Random) -> str:
    faces = [face for face in part.faces if (face.language, face.kind) == (language, kind)]
    return random.choices(faces, [face.share / (1 + len(face.lacks) / 200) for face in faces])[0].family


def any_colour(random: Random) -> Rgb:
    return tuple(random.choice((random.randrange(256), random.randrange(256), 0, 255)) for _ in range(3))


def pick_ground(random: Random) -> Rgb:
    colour = any_colour(random)
    return random.choices((WHITE, mixed(WHITE, colour, 0.15), mixed(BLACK, colour, 0.25), colour), (5, 2, 2, 1))[0]


def standing_out(ground: Rgb, random: Random) -> Rgb:
    while contrast(colour := any_colour(random), ground) < LEGIBLE:
        pass
    return colour


def brightness(colour: Rgb) -> float:
    return float(LUMA @ colour)


def contrast(first: Rgb, second: Rgb) -> float:
    return abs(brightness(first) - brightness(second))


def mixed(first: Rgb, second: Rgb, share: float) -> Rgb:
    return tuple(round(a + (b - a) * share) for a, b in zip(first, second, strict=True))


def css(colour: Rgb) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)
