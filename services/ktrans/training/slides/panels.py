"""The things that fill a part of a slide: lists, paragraphs, tables, diagrams and code. Each `<p>` is one paragraph."""

from collections.abc import Callable

from ktrans.contracts.text import Label
from ktrans.training.slides.paragraphs import AWESOME, Author, atom
from ktrans.training.slides.theme import BLACK, WHITE, any_colour, brightness, css, mixed, pick_ground, standing_out

ITEMS = 9
"""More than fit most panels. Those that overflow are dropped."""

CODE_CELL = -1

type Panel = Callable[[Author, int, int], str]


def paragraph(html: str, style: str = "") -> str:
    return f'<p style="{style}">{html}</p>'


def _length(author: Author, typical: int) -> int:
    return max(1, round(author.random.lognormvariate(0, 0.55) * typical))


def heading(author: Author, style: str = "") -> str:
    random, theme = author.random, author.theme
    text = author.text(random.randint(1, 6), terse=True, case=random.choice(("", "title", "title", "upper")))
    if theme.language == "zh" and random.random() < 0.25:
        gap = f'<span style="padding-left:{random.choice((0.5, 1, 1, 2))}em"></span>'
        text = gap.join(atom(each, kind=theme.kinds["zh"]) for each in author.writer.noun("zh"))
    looks = [f"font-size:{random.choice((1, 1, 1.15, 1.3, 1.6))}em", f"font-weight:{random.choice((400, 700, 700))}"]
    looks += ["font-variant:small-caps"] * (random.random() < 0.03)
    looks += [f"color:{css(theme.accent)}"] * random.randrange(2) + ["letter-spacing:.12em"] * (random.random() < 0.1)
    html = paragraph(text, ";".join([*looks, style]))
    if random.random() < 0.3:
        return _on_bar(author, html)
    if theme.language == "zh" and random.random() < 0.15:
        words = (
            atom(word.title(), kind=theme.kinds["en"]) for word in author.writer.phrase("en", random.randint(1, 4))
        )
        html += paragraph(" ".join(words), f"{style};font-size:{random.choice((0.7, 1))}em")
    return html


def _on_bar(author: Author, html: str) -> str:
    """A title bar, a button or a pill, in colours of its own."""
    random, fill = author.random, any_colour(author.random)
    fill = random.choice((fill, mixed(BLACK, fill, 0.4), mixed(WHITE, fill, 0.3)))
    ink = random.choice((standing_out(fill, random), WHITE if brightness(fill) < 150 else BLACK))
    second = mixed(
        fill, random.choice((fill, author.theme.ground, any_colour(random), BLACK)), random.uniform(0.1, 0.45)
    )
    style = f"background:linear-gradient({random.choice((0, 90, 180))}deg,{css(fill)},{css(second)})"
    style += f";border-radius:{random.choice((0, 0, 0.3, 1))}em;line-height:{random.uniform(1.0, 1.7):.2f}"
    style += (
        f";padding:0 {random.uniform(0.25, 0.8):.2f}em;margin:.2em 0;width:{random.choice(('auto', 'fit-content'))}"
    )
    return f'<div style="{style};color:{css(ink)}">{html.replace(f"color:{css(author.theme.accent)}", "")}</div>'


def bullets(author: Author, width: int, height: int) -> str:
    random, theme = author.random, author.theme
    gap, typical = random.choice((0, 0, 0.2, 0.4, 0.8)), random.choice((3, 6, 9, 13))
    levels = [(author.markers(), random.uniform(1.1, 2.2), size) for size in (1, random.choice((1, 0.88, 0.8)))]
    hangs, level, items = random.random() < 0.7, 0, [heading(author)] * (random.random() < 0.35)
    space = "&nbsp;" * (hangs or random.random() < 0.4)
    for number in range(ITEMS):
        markers, tab, size = levels[level]
        marker = f'<span class=tab style="min-width:{tab if hangs else 0:.2f}em">{markers[number]}{space}</span>'
        text = _broken(author, _length(author, typical), theme.stops) if hangs else author.text(typical, stop=True)
        indent = f"padding-left:{1.5 * level + tab * hangs:.2f}em;text-indent:{-tab * hangs:.2f}em"
        items.append(paragraph(marker + text, f"margin-top:{gap}em;font-size:{size}em;{indent}"))
        if random.random() < 0.12:
            items.append(_aside(author, f"margin-top:{gap}em;padding-left:{random.choice((0, tab, 3))}em"))
        level = random.randrange(2) if random.random() < 0.35 else level
    return "".join(items)


def _broken(author: Author, count: int, stop: bool) -> str:
    """Some authors end a line by hand in the middle of a sentence."""
    words = author.words(count, stop=stop, terse=count < 4)
    if len(words) > 7 and author.random.random() < 0.08:
        words.insert(author.random.randrange(len(words) // 2, len(words) - 2), "<br>")
    return (" " if author.theme.language == "en" else "").join(words)


def _aside(author: Author, style: str) -> str:
    if (roll := author.random.random()) < 0.4:
        return paragraph(author.formula(author.random.randint(2, 5)), f"{style};text-align:center")
    return heading(author, style) if roll < 0.7 else paragraph(author.text(_length(author, 5)), style)


def prose(author: Author, width: int, height: int) -> str:
    random = author.random
    indent = 2 * (random.random() < (0.5 if author.theme.language == "zh" else 0.08))
    align = random.choices(("left", "justify", "center", "right"), (12, 4, 3, 1))[0]
    style = f"margin-top:{random.choice((0, 0, 0.3, 0.6, 1))}em;text-align:{align}"
    typical = random.choice((10, 16, 26))
    return "".join(
        _aside(author, style)
        if random.random() < 0.2
        else paragraph(
            _broken(author, _length(author, typical), random.random() < 0.85),
            f"{style};text-indent:{indent * (align in ('left', 'justify'))}em",
        )
        for _ in range(ITEMS)
    )


def plain_list(author: Author, width: int, height: int) -> str:
    """Items with no markers, which only their words and lengths tell apart."""
    random = author.random
    style = f"margin-top:{random.choice((0, 0, 0.2, 0.5))}em;text-align:{random.choice(('left',) * 3 + ('center',))}"
    typical, stepped = random.choice((2, 3, 5, 8)), random.random() < 0.25
    case = "upper" * (random.random() < 0.2)
    return "".join(
        paragraph(
            author.text(
                _length(author, typical), stop=author.theme.stops and typical > 3, terse=typical < 5, case=case
            ),
            f"{style};padding-left:{stepped * random.choice((0, 1.5))}em",
        )
        for _ in range(ITEMS)
    )


def blocks(author: Author, width: int, height: int) -> str:
    """Short headings, each over a sentence, in a column that may be narrow."""
    parts = (
        heading(author) + paragraph(author.text(_length(author, 9), stop=author.theme.stops)) for _ in range(ITEMS)
    )
    return f'<div style="max-width:{author.random.choice((6, 9, 14, 99, 99))}em">{"".join(parts)}</div>'


def entries(author: Author, width: int, height: int) -> str:
    """Items with no markers that each open with a term, as definitions and links do. Some fill their line."""
    random, theme = author.random, author.theme
    colon, typical = ": " if theme.language == "en" else "：", random.choice((2, 5, 8, 14))
    style, links = f"margin-top:{random.choice((0, 0, 0.3, 0.6))}em", random.random() < 0.25

    def entry() -> str:
        term = author.text(random.randint(1, 2), terse=True) + atom(colon, kind=theme.kinds[theme.language])
        if links:
            return f"{term} {atom(author.writer.address(), kind=theme.kinds['en'])}"
        return f"{term} {author.text(_length(author, typical), stop=theme.stops)}"

    return "".join(paragraph(entry(), style) for _ in range(ITEMS))


def columns(author: Author, width: int, height: int) -> str:
    gap = author.random.uniform(1, 2.5)
    fill = author.random.choice((prose, prose, plain_list, bullets))
    halves = "".join(f'<div style="flex:1;min-width:0">{fill(author, width // 2, height)}</div>' for _ in range(2))
    return f'<div style="display:flex;gap:{gap:.1f}em">{halves}</div>'


def table(author: Author, width: int, height: int) -> str:
    random, theme = author.random, author.theme
    count = max(2, round(width / theme.size / random.uniform(4, 11)))
    rule = f"{random.choice((1, 1, 2))}px solid {css(mixed(theme.ground, theme.ink, random.uniform(0.25, 1)))}"
    border = random.choice((f"border:{rule}", f"border:{rule}", f"border-bottom:{rule}", ""))
    across = random.uniform(0.1, 0.6) + 0.6 * ("border:" not in border)
    cell = f"{border};padding:{random.uniform(0, 0.4) + 0.2 * (not border):.2f}em {across:.2f}em"
    cell += f";text-align:{random.choice(('left', 'center'))}"
    band = css(mixed(theme.ground, theme.accent, random.choice((0, 0.15))))
    lengths, case = [random.choice((0, 1, 1, 2, 4, CODE_CELL)) for _ in range(count)], random.choice(("", "title"))

    def text(typical: int) -> str:
        if typical == CODE_CELL:
            return author.code(getattr(author.writer.code(inline=True), random.choice(("upper", "lower")))())
        if typical:
            return author.text(_length(author, typical), terse=True, case=case)
        return atom(author.writer.number(), kind=theme.kinds["en"])

    rows = (
        f'<tr style="background:{band if row % 2 else "none"};font-weight:{"inherit" if row else 700}">'
        + "".join(f'<td style="{cell}">{paragraph(text(typical if row else 1))}' for typical in lengths)
        for row in range(ITEMS)
    )
    return f'<table style="width:{random.choice(("100%", "auto"))};line-height:1.2">{"".join(rows)}</table>'


def diagram(author: Author, width: int, height: int) -> str:
    """Labels in shapes or free, with lines that run close by."""
    random, theme = author.random, author.theme
    across, down = max(1, int(width / theme.size / random.uniform(6, 11))), max(1, int(height / theme.size / 4))
    cell_width, cell_height, parts = width / across, height / down, []
    for x, y in ((x, y) for x in range(across) for y in range(down)):
        style = f"padding:{random.uniform(0.02, 0.5):.2f}em {random.uniform(0.15, 0.7):.2f}em;line-height:1.2"
        style += f";text-align:{random.choice(('center', 'center', 'left'))};font-size:{random.uniform(0.7, 1):.2f}em"
        style += f";border-radius:{random.choice(('0', '0', '.3em', '1em', '50%'))}"
        if random.random() < 0.45:
            fill = pick_ground(random) if random.random() < 0.4 else any_colour(random)
            style += f";background:{css(fill)};color:{css(standing_out(fill, random))}"
        if random.random() < 0.45:
            style += f";border:{random.randint(1, 3)}px {random.choice(('solid',) * 4 + ('dashed',))} {css(theme.ink)}"
        words = author.words(random.choice((1, 1, 2, 2, 3, 4)), terse=True, case=random.choice(("", "title", "lower")))
        text = ("<br>" if len(words) == 2 and random.random() < 0.3 else " " * (theme.language == "en")).join(words)
        text = author.formula(random.randint(1, 2)) if random.random() < 0.12 else text
        left, top = (x + random.uniform(0, 0.15)) * cell_width, (y + random.uniform(0, 0.25)) * cell_height
        place = f"position:absolute;left:{left:.0f}px;top:{top:.0f}px;max-width:{0.72 * cell_width:.0f}px"
        parts.append(f'<div style="{place};{style}">{paragraph(text)}</div>')
    return (
        _figure(author, width, height) * (random.random() < 0.4)
        + "".join(parts)
        + strokes(author, width, height, across * down // 2 + 1)
    )


def _figure(author: Author, width: int, height: int) -> str:
    """What charts and circuits are made of: ticks, bars, block arrows, hatching, dots and large icons."""
    random, theme, shapes = author.random, author.theme, []
    for _ in range(random.randint(2, 7)):
        x, y, size = random.uniform(0, width), random.uniform(0, height), theme.size * random.uniform(0.4, 1.6)
        colour, repeats = css(random.choice((theme.ink, theme.accent))), random.randint(3, 12)
        if random.random() < 0.25:
            style = f"font:{2 * theme.size + size:.0f}px FontAwesome"
            shapes.append(f'<text x={x} y={y} fill="{colour}" style="{style}">{chr(random.choice(AWESOME))}</text>')
            continue
        shape = random.choice((
            f"h{2 * size}v6v-6" * repeats, f"v{2 * size}h-6h6" * repeats,
            f"l{size},{-size}m{-size / 2},{size}" * repeats, f"h{size}v{-size}h{size}v{size}" * repeats,
            f"h{2 * size}v{-size / 2}l{size},{size}l{-size},{size}v{-size / 2}h{-2 * size}z",
            f"h{size}v{-size * repeats / 2}h{-size}z", f"l{size / 4},{-size / 2}l{size / 4},{size / 2}" * repeats,
            "".join(f"a3,3 0 1 0 0,-1m{random.gauss(0, size)},{random.gauss(0, size)}" for _ in range(2 * repeats)),
            f"q{size / 2},0 {size / 2},{size}t{size / 2},{size}q{-size / 2},0 {-size / 2},{size}t{-size / 2},{size}",
        ))  # fmt: skip
        fill = css(mixed(theme.ground, theme.accent, 0.3)) if shape.endswith("z") else "none"
        shapes.append(
            f'<path d="M{x},{y}{shape}" stroke="{colour}" stroke-width={random.randint(1, 3)} fill="{fill}" />'
        )
    return f'<svg width={width} height={height} style="z-index:-1">{"".join(shapes)}</svg>'


def boxes(author: Author, width: int, height: int) -> str:
    """Rows of boxes that their labels fill, with a picture's edge close above some."""
    random, theme = author.random, author.theme
    fill = random.choice((theme.ground, any_colour(random), pick_ground(random)))
    ink = random.choice((standing_out(fill, random), WHITE if brightness(fill) < 150 else BLACK))
    style = f"background:{css(fill)};color:{css(ink)};border:{random.uniform(0.03, 0.15):.2f}em solid "
    style += f"{css(random.choice((ink, any_colour(random))))};border-radius:{random.choice((0, 0.3, 0.6))}em"
    style += f";padding:0 {random.uniform(0, 0.4):.2f}em;line-height:{random.uniform(1.05, 1.5):.2f};text-align:center"
    style += f";max-width:{random.choice((4, 6, 20, 20))}em;min-width:min-content"
    labels = (paragraph(author.text(random.randint(1, 3), terse=True)) for _ in range(2 * ITEMS))
    gaps = f"{random.uniform(0.1, 1.5):.2f}em {random.uniform(0, 0.8):.2f}em"
    row = "".join(f'<div style="{style}">{label}</div>' for label in labels)
    picture = f'<div style="height:2em;background:{css(any_colour(random))}"></div>{paragraph(author.text(5))}'
    return (
        picture * random.randrange(2)
        + f'<div style="display:flex;flex-wrap:wrap;align-items:start;gap:{gaps}">{row}</div>'
    )


def strokes(author: Author, width: int, height: int, count: int) -> str:
    """Arrows, rings, curves and rules, in the text's colour as often as not."""
    random, theme, paths = author.random, author.theme, []
    for _ in range(count):
        x, y, size = random.uniform(0, width), random.uniform(0, height), theme.size
        dx, dy, rx, ry = (random.uniform(-8, 8) * size for _ in range(4))
        rx, ry = abs(rx) / 2 + size, abs(ry) / 8 + 0.7 * size
        shape = random.choice((
            f"l{dx},{dy}", f"h{abs(dx)}l-8,-5v10l8,-5", f"v{dy}", f"q{dx},{dy / 3} {dy},{dx / 2}",
            f"a{rx},{ry} 0 1 0 0,-1", f"h{2 * rx}v{2 * ry}h{-2 * rx}z", f"q{rx},{dy / 20} {2 * rx},{dx / 20}",
            "l0,17l4,-4l4,8l3,-1l-4,-8h6z",
        ))  # fmt: skip
        colour = css(random.choice((theme.ink, theme.accent, (225, 30, 30))))
        paths.append(f'<path d="M{x},{y}{shape}" stroke="{colour}" stroke-width="{random.uniform(1, 3.5):.1f}"/>')
    return f'<svg width={width} height={height} fill="none">{"".join(paths)}</svg>'


def listing(author: Author, width: int, height: int) -> str:
    random, theme, lines = author.random, author.theme, []
    colours = [css(theme.ink)] * 3 + [css(standing_out(theme.ground, random)) for _ in range(random.choice((0, 3)))]
    for _ in range(ITEMS):
        text = author.writer.code()
        if (commented := random.random() < 0.25) and theme.language == "en":
            text += f" {random.choice(('#', '//'))} {' '.join(author.writer.phrase('en', 3))}"
        html = " ".join(author.code(word, colour=random.choice(colours)) for word in text.split())
        if commented and theme.language == "zh":
            html += f" {author.code('//')} " + "".join(
                atom(c, kind=theme.kinds["zh"]) for c in author.writer.noun("zh")
            )
        style = f"padding-left:{random.choice((0, 0, 1.2, 2.4))}em;white-space:nowrap;font-family:'{theme.mono}'"
        lines.append(paragraph(html, style))
    return f'<div style="line-height:{random.uniform(1.1, 1.5):.2f};font-weight:400">{"".join(lines)}</div>'


def contents(author: Author, width: int, height: int) -> str:
    """Entries with dot leaders."""
    dots = author.random.choice((".", ".", ". ", "·", "…")) * 200
    leader = f"<s data-label={Label.LEADER.value}>{dots}</s>"
    return "".join(
        f'<div style="display:flex;gap:.2em;white-space:nowrap">{paragraph(author.text(count, terse=True))}{leader}'
        f"{paragraph(atom(str(author.random.randrange(1, 99)), kind=author.theme.kinds['en']))}</div>"
        for count in author.random.choices((1, 2, 3), k=ITEMS)
    )


PANELS: dict[Panel, float] = {
    bullets: 10, prose: 6, plain_list: 4, columns: 1.2, table: 2.5, diagram: 4, listing: 2, contents: 0.6, blocks: 5,
    boxes: 2.5, entries: 2.5,
}  # fmt: skip
