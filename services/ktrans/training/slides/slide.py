"""One random slide, as HTML."""

from itertools import pairwise
from random import Random

from ktrans.training.slides.drawings import strokes
from ktrans.training.slides.panels import PANELS, heading, paragraph
from ktrans.training.slides.paragraphs import Author
from ktrans.training.slides.theme import (
    BLACK,
    LEGIBLE,
    WHITE,
    Rgb,
    Theme,
    any_colour,
    contrast,
    css,
    mixed,
    pick_ground,
    pick_theme,
)
from ktrans.training.slides.words import Writer
from ktrans.training.synthesis.corpus import LANGUAGES, Corpus, Split

WIDTH, HEIGHT = 1280, 720
BOARDS = ((33, 61, 46), (30, 33, 36), (228, 228, 222), (190, 196, 196))


def make_slide(corpus: Corpus, split: Split, random: Random) -> str:
    """Each part has a theme of its own, so that one drawing teaches as much as several."""
    part, language, ground = corpus.parts[split], random.choice(LANGUAGES), pick_ground(random)
    writer = Writer(part, random)

    def section(left: int, top: int, width: int, height: int, role: str) -> str:
        own = ground if random.random() < 0.55 else pick_ground(random)
        on_board = role == "body" and random.random() < 0.13
        own = random.choice(BOARDS) if on_board else own
        theme = pick_theme(part, language, own, random, "hand" * on_board)
        photo = (corpus.folder / random.choice(part.photos)).resolve().as_uri()
        author, pad = Author(writer, theme, random), random.randint(4, 30)
        size, inner = theme.size, (width - 2 * pad, height - pad)
        if role == "title":
            size = min(random.choice((0.35, 0.55)) * height, random.uniform(28, 60))
            text = heading(author, f"font-size:1em;line-height:1.15;text-align:{random.choice(('left', 'center'))}")
        elif role == "footer":
            size, pad = random.uniform(0.55, 0.85) * height, 0
            cells = (paragraph(author.text(random.randint(1, 5), terse=True, case="title")) for _ in range(3))
            text = (
                f'<div style="display:flex;justify-content:space-around;line-height:{height}px">{"".join(cells)}</div>'
            )
        else:
            text = random.choices(list(PANELS), list(PANELS.values()))[0](author, *inner)
        style = (
            f"left:{left}px;top:{top}px;width:{width}px;height:{height}px;padding:{pad // 2}px {pad}px;"
            f"font:{theme.regular} {size:.1f}px/{theme.pitch} {theme.families};{theme.heavy * theme.bold}"
        )
        backdrop = _backdrop(own, photo, on_board, random) if contrast(theme.ink, own) >= LEGIBLE else css(own)
        style += f";background:{backdrop};color:{css(theme.ink)}"
        if on_board or random.random() < 0.15:
            style += f";word-spacing:{random.uniform(0, 0.5):.2f}em;letter-spacing:{random.uniform(-0.02, 0.07):.2f}em"
        style += ";font-style:italic" * (random.random() < (0.12 if language == "en" else 0.02))
        if on_board:
            style += f";line-height:{random.uniform(0.95, 1.5):.2f}"
        looks = ["written"] * on_board + ["sideways"] * (language == "zh" and random.random() < 0.025)
        dressed = 0.3 if role == "title" or ("url" in backdrop and not on_board) else 0.1
        effect = _text_effect(theme, random) if random.random() < dressed else ""
        marks = strokes(author, width, height, random.choice((0, 0, 0, 1, 3)))
        watermark = f"<aside>{writer.acronym()} {writer.noun(language)}</aside>" * (random.random() < 0.05)
        body = f'<main class="{" ".join(looks)}" style="{effect}">{text}</main>'
        return f'<section style="{style}">{watermark}{body}{marks}</section>'

    top, bottom = random.randint(56, 125), HEIGHT - random.randint(14, 30)
    sections = [section(0, 0, WIDTH, top, "title"), section(0, bottom, WIDTH, HEIGHT - bottom, "footer")]
    middle = random.randint(top + 200, bottom - 200)
    for start, end in ((top, middle), (middle, bottom)):
        cuts = [0, *[random.randint(380, WIDTH - 380)] * (random.random() < 0.75), WIDTH]
        sections += [section(a, start, b - a, end - start, "body") for a, b in pairwise(cuts)]
    return "".join(sections)


def _backdrop(ground: Rgb, photo: str, on_board: bool, random: Random) -> str:
    other = css(mixed(ground, any_colour(random), random.uniform(0.05, 0.35)))
    if on_board or (roll := random.random()) < 0.1:
        veil = f"{css(ground)}{random.randint(225, 240) if on_board else random.randint(70, 210):02x}"
        return f"linear-gradient({veil},{veil}),url({photo}) {random.randrange(100)}% {random.randrange(100)}%"
    if roll < 0.2:
        return f"linear-gradient({random.randrange(360)}deg,{css(ground)},{other})"
    if roll < 0.26:
        edge = random.randrange(20, 70)
        return f"radial-gradient(circle at {random.randrange(100)}% 0,{other} {edge}%,{css(ground)} {edge}.2%)"
    if roll < 0.28:
        edge = random.randrange(10, 90)
        return f"linear-gradient({random.choice((0, 90, 60, 120))}deg,{other} {edge}%,{css(ground)} {edge}.1%)"
    if roll < 0.3:
        return (
            f"radial-gradient({other} 1.5px,{css(ground)} 2px) 0 0/{random.randint(6, 30)}px {random.randint(6, 30)}px"
        )
    if roll < 0.33:
        grid = f"{other} 1px,transparent 1px {random.randint(15, 50)}px"
        return f"repeating-linear-gradient({grid}),repeating-linear-gradient(90deg,{grid}),{css(ground)}"
    return css(ground)


def _text_effect(theme: Theme, random: Random) -> str:
    """The effect's colour is a variable, which the truth's layers set."""
    colour = css(random.choice((BLACK, BLACK, WHITE, (150, 150, 150), (195, 195, 195), theme.accent)))
    colour = css(theme.accent) if colour == css(theme.ink) else colour
    if random.random() < 0.4:
        width = random.uniform(0.05, 0.3)
        return f"--effect:{colour};-webkit-text-stroke:{width:.2f}em var(--effect);paint-order:stroke fill"
    offset, blur = random.uniform(0.03, 0.11), random.choice((0, 0, 0.03, 0.08))
    opacity = random.randint(120, 255)
    return f"--effect:{colour}{opacity:02x};text-shadow:{offset:.2f}em {offset:.2f}em {blur}em var(--effect)"
