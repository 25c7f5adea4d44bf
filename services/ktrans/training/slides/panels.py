"""The things that fill a part of a slide: lists, paragraphs, tables, diagrams and code. Each `<p>` is one paragraph."""

from collections.abc import Callable

from ktrans.contracts.text import Label
from ktrans.training.slides.drawings import brace, connector, emblem, figure, strokes
from ktrans.training.slides.paragraphs import Author, atom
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
    if random.random() < 0.2:
        text = f"{author.numbering()} {text}"
    weight = random.choice((f"font-weight:{theme.regular}", theme.heavy, theme.heavy))
    looks = [f"font-size:{random.choice((1, 1, 1.15, 1.3, 1.6))}em", weight]
    looks += [author.underline()] * (random.random() < 0.06)
    looks += ["font-variant:small-caps"] * (random.random() < 0.03)
    looks += [f"color:{css(theme.accent)}"] * random.randrange(2) + ["letter-spacing:.12em"] * (random.random() < 0.1)
    html = paragraph(text, ";".join([*looks, style]))
    if (roll := random.random()) < 0.25:
        return _on_bar(author, html)
    if roll < 0.4:
        parts = [emblem(author), html, connector(author)]
        return _in_a_row(random.choice((parts, parts[:2], parts[1:])), random.uniform(0, 0.6))
    if roll < 0.46:
        return _in_a_row([html, _tag(author)], random.uniform(0.25, 0.9))
    if roll < 0.56:
        side, pad = random.choice((("left", random.uniform(0.2, 0.7)), ("bottom", random.uniform(0, 0.25))))
        rule = f"border-{side}:{random.randint(1, 8)}px solid {css(theme.accent)};padding-{side}:{pad:.2f}em"
        return f'<div style="{rule}">{html}</div>'
    if theme.language == "zh" and random.random() < 0.15:
        words = (
            atom(word.title(), kind=theme.kinds["en"]) for word in author.writer.phrase("en", random.randint(1, 4))
        )
        html += paragraph(" ".join(words), f"{style};font-size:{random.choice((0.7, 1))}em")
    return html


def _tag(author: Author) -> str:
    """A badge or a note in small type, beside a larger line."""
    random = author.random
    html = paragraph(author.text(random.randint(1, 2), terse=True))
    place = f"font-size:{random.uniform(0.5, 0.7):.2f}em;align-self:{random.choice(('start', 'center', 'end'))}"
    return f'<div style="{place}">{random.choice((html, _on_bar(author, html)))}</div>'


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


def credits(author: Author, width: int, height: int) -> str:
    """A title slide's names, places and dates, or the key to a figure's symbols: one to a line."""
    random, writer, latin = author.random, author.writer, author.theme.kinds["en"]
    keyed = random.random() < 0.35
    style = f"text-align:{'left' if keyed else random.choice(('left', 'center', 'center', 'right'))}"

    def line() -> str:
        words = author.text(random.randint(1, 4), terse=True, case="" if keyed else "title")
        if keyed:
            return f"{author.formula(random.randrange(2))} {words}"
        other = random.choice((writer.date(author.theme.language), writer.address()))
        return words if random.random() < 0.7 else atom(other, kind=latin)

    return "".join(paragraph(line(), style) for _ in range(ITEMS))


def blocks(author: Author, width: int, height: int) -> str:
    """Short headings, each over a sentence, in a column that may be narrow."""
    parts = (
        heading(author) + paragraph(author.text(_length(author, 9), stop=author.theme.stops)) for _ in range(ITEMS)
    )
    return f'<div style="max-width:{author.random.choice((6, 9, 14, 99, 99))}em">{"".join(parts)}</div>'


def entries(author: Author, width: int, height: int) -> str:
    """Items with no markers that each open with a term, as definitions and links do. Some fill their line."""
    random, theme = author.random, author.theme
    colon = random.choice((": ", ": ", " –", " —") if theme.language == "en" else ("：", "：", "：", "——", "\u3000"))
    typical, look = random.choice((2, 5, 8, 14)), random.choice(("", theme.heavy, f"color:{css(theme.accent)}"))
    style, links = f"margin-top:{random.choice((0, 0, 0.3, 0.6))}em", random.random() < 0.25
    link = f"color:{css(theme.accent)};{author.underline()}" * random.randrange(2)

    def entry() -> str:
        term = author.text(random.randint(1, 2), terse=True) + atom(colon, kind=theme.kinds[theme.language])
        term = f'<span style="{look}">{term}</span>'
        if links:
            return f"{term} {atom(author.writer.address(), style=link, kind=theme.kinds['en'])}"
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
    rule = f"{random.choice((1, 1, 2))}px solid {css(mixed(theme.ground, theme.ink, random.choice((0, 0.25, 0.5, 1))))}"
    border = random.choice((f"border:{rule}", f"border:{rule}", f"border-bottom:{rule}", ""))
    across = random.uniform(0.1, 0.6) + 0.6 * ("border:" not in border)
    cell = f"{border};padding:{random.uniform(0, 0.4) + 0.2 * (not border):.2f}em {across:.2f}em"
    cell += f";text-align:{random.choice(('left', 'center'))}"
    bands = [css(mixed(theme.ground, theme.accent, share)) for share in random.choice(((0, 0), (0, 0.15), (0.1, 0.3)))]
    head = random.choice((theme.heavy, f"{theme.heavy};background:{css(theme.accent)};color:{css(theme.ground)}", ""))
    lengths, case = [random.choice((0, 1, 1, 2, 4, CODE_CELL)) for _ in range(count)], random.choice(("", "title"))

    def text(typical: int) -> str:
        if typical == CODE_CELL:
            return author.code(getattr(author.writer.code(inline=True), random.choice(("upper", "lower")))())
        if typical:
            return author.text(_length(author, typical), terse=True, case=case)
        return atom(author.writer.number(), kind=theme.kinds["en"])

    rows = (
        f'<tr style="{f"background:{bands[row % 2]}" if row else head}">'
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
        figure(author, width, height) * (random.random() < 0.4)
        + "".join(parts)
        + strokes(author, width, height, across * down // 2 + 1)
    )


def boxes(author: Author, width: int, height: int) -> str:
    """Rows of boxes that their labels fill, with a picture's edge close above some."""
    random, theme = author.random, author.theme
    fill = random.choice((theme.ground, any_colour(random), pick_ground(random)))
    ink = random.choice((standing_out(fill, random), WHITE if brightness(fill) < 150 else BLACK))
    style = f"background:{css(fill)};color:{css(ink)};border:{random.uniform(0.03, 0.15):.2f}em solid "
    style += f"{css(random.choice((ink, any_colour(random))))};border-radius:{random.choice((0, 0.3, 0.6))}em"
    style += f";padding:0 {random.uniform(0, 0.4):.2f}em;line-height:{random.uniform(1.05, 1.5):.2f};text-align:center"
    widest, most = random.choice(((4, 3), (4.5, 7), (6, 4), (8, 6), (20, 3), (20, 3)))
    style += f";max-width:{widest}em;min-width:min-content"
    labels = (paragraph(author.text(random.randint(1, most), terse=True)) for _ in range(2 * ITEMS))
    gaps = f"{random.uniform(0.1, 1.5):.2f}em {random.uniform(0, 0.8):.2f}em"
    row = "".join(f'<div style="{style}">{label}</div>' for label in labels)
    picture = f'<div style="height:2em;background:{css(any_colour(random))}"></div>{paragraph(author.text(5))}'
    return (
        picture * random.randrange(2)
        + f'<div style="display:flex;flex-wrap:wrap;align-items:start;gap:{gaps}">{row}</div>'
    )


def flow_chart(author: Author, width: int, height: int) -> str:
    """Free labels in rows, as legends, ticks and menus are, or with arrows and braces between them."""
    random = author.random

    def label() -> str:
        if random.random() < 0.15:
            return paragraph(author.formula(random.randint(0, 2)))
        return paragraph(author.text(random.choice((1, 1, 2, 3)), terse=True))

    def row() -> str:
        gap, count = random.uniform(0.05, 0.6), random.randint(2, 5)
        if (roll := random.random()) < 0.35:
            return _in_a_row([label() for _ in range(count)], random.uniform(1.3, 3.5))
        if roll < 0.6:
            pairs = [(connector(author), label()) for _ in range(count)]
            return _in_a_row([part for pair in pairs for part in pair][random.randrange(2) :], gap)
        if roll < 0.8:
            return _in_a_row([label(), brace(author), f"<div>{''.join(label() for _ in range(count))}</div>"], gap)
        bar = f'<div style="border-top:{random.randint(1, 2)}px solid">{label()}</div>'
        fraction = f'<div style="text-align:center">{label()}{bar}</div>'
        return _in_a_row([paragraph(author.formula(1, "=")), fraction, paragraph(author.formula(0))], 0.3)

    return f'<div style="line-height:1.25;white-space:nowrap">{"".join(row() for _ in range(ITEMS))}</div>'


def _in_a_row(parts: list[str], gap: float) -> str:
    return f'<div style="display:flex;align-items:center;gap:{gap:.2f}em;margin-bottom:.3em">{"".join(parts)}</div>'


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
    panel = f"background:{css(mixed(theme.ground, theme.ink, random.choice((0, 0.04, 0.1))))};padding:.2em .4em"
    return f'<div style="line-height:{random.uniform(1.1, 1.5):.2f};font-weight:400;{panel}">{"".join(lines)}</div>'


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
    bullets: 10, prose: 6, plain_list: 4, columns: 1.2, table: 3.5, diagram: 4, listing: 2, contents: 0.6, blocks: 5,
    boxes: 2.5, entries: 2.5, flow_chart: 3, credits: 2,
}  # fmt: skip
