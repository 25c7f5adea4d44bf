"""What stands beside a slide's text or crosses it, and must not be taken for text: strokes, figures and emblems."""

from ktrans.training.slides.paragraphs import AWESOME, Author
from ktrans.training.slides.theme import any_colour, css, mixed

BRACE = "M9,0q-4,0 -4,6v38q0,6 -5,6q5,0 5,6v38q0,6 4,6"
"""Ten units wide and a hundred high."""


def _colour(author: Author) -> str:
    """The text's own as often as not, and now and then a template's pale one."""
    theme, random = author.theme, author.random
    pale = mixed(theme.ground, theme.accent, random.uniform(0.25, 0.6))
    return css(random.choice((theme.ink, theme.ink, theme.accent, (225, 30, 30), pale)))


def _pen(author: Author) -> str:
    random = author.random
    width = random.uniform(0.8, 3.5) if random.random() < 0.88 else random.uniform(4, 11)
    dashes = f' stroke-dasharray="{random.choice((1, 3, 5)) * width:.1f} {2 * width:.1f}"' * (random.random() < 0.15)
    return f'stroke="{_colour(author)}" stroke-width="{width:.1f}"{dashes}'


def strokes(author: Author, width: int, height: int, count: int) -> str:
    """Arrows, rings, curves, rules and mouse pointers."""
    random, size, paths = author.random, author.theme.size, []
    for _ in range(count):
        x, y = random.uniform(0, width), random.uniform(0, height)
        dx, dy, rx, ry = (random.uniform(-8, 8) * size for _ in range(4))
        rx, ry = abs(rx) / 2 + size, abs(ry) / 8 + 0.7 * size
        shape = random.choice((
            f"l{dx},{dy}", f"h{abs(dx)}l-8,-5v10l8,-5", f"h{-abs(dx)}l8,-5m0,10l-8,-5", f"v{abs(dy)}l-5,-8h10l-5,8",
            f"v{dy}", f"q{dx},{dy / 3} {dy},{dx / 2}", f"a{rx},{ry} 0 1 0 0,-1", f"h{2 * rx}v{2 * ry}h{-2 * rx}z",
            f"q{rx},{dy / 20} {2 * rx},{dx / 20}", "l0,17l4,-4l4,8l3,-1l-4,-8h6z", f"h{dx / 2}v{dy / 3}h{dx / 2}",
        ))  # fmt: skip
        paths.append(f'<path d="M{x},{y}{shape}" {_pen(author)} />')
    return f'<svg class="drawing over" width={width} height={height} fill="none">{"".join(paths)}</svg>'


def figure(author: Author, width: int, height: int) -> str:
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
            f"a{size / 2},{size / 2} 0 1 0 0,-1m{-size},0h{3 * size}m{-1.5 * size},{-size}v{4 * size}",
        ))  # fmt: skip
        fill = css(mixed(theme.ground, theme.accent, 0.3)) if shape.endswith("z") else "none"
        shapes.append(
            f'<path d="M{x},{y}{shape}" stroke="{colour}" stroke-width={random.randint(1, 3)} fill="{fill}" />'
        )
    return f'<svg class="drawing over" width={width} height={height} style="z-index:-1">{"".join(shapes)}</svg>'


def emblem(author: Author) -> str:
    """A seal or a large icon, to stand in a row with text. It is taller than any marker."""
    random, colour = author.random, css(any_colour(author.random)) if author.random.random() < 0.3 else _colour(author)
    sealed = random.random() < 0.6
    parts = (
        f'<text x=50 y=52 fill="{colour}" style="font:{46 if sealed else 92}px FontAwesome" text-anchor=middle '
        f"dominant-baseline=middle>{chr(random.choice(AWESOME))}</text>"
    )
    for radius, width, dashes in ((47, 3, "none"), (39, 8, "2 2 4 3"), (31, 2, "none")) if sealed else ():
        ring = f"M{50 - radius},50a{radius},{radius} 0 1 0 0,-1"
        parts += f'<path d="{ring}" fill=none stroke="{colour}" stroke-width={width} stroke-dasharray="{dashes}" />'
    return f'<svg class=drawing viewBox="0 0 100 100" style="width:{random.uniform(1.9, 3):.1f}em">{parts}</svg>'


def connector(author: Author) -> str:
    """An arrow, a rule, a thick bar or a legend's key, to stand in a row with text."""
    random = author.random
    length = round(random.uniform(1.8, 6) * author.theme.size)
    head = random.choice(("", "l-9,-5v10l9,-5", "l-9,-6m0,12l9,-6"))
    head = f"m{-length / 2},0l3,-3l3,3l-3,3z" if random.random() < 0.25 else head
    path = f'<path d="M1,{random.randint(8, 22)}h{length - 3}{head}" fill=none {_pen(author)} />'
    return f"<svg class=drawing width={length} height=30>{path}</svg>"


def brace(author: Author) -> str:
    """As high as the row that it stands in."""
    path = f'<path d="{BRACE}" fill=none stroke="{_colour(author)}" stroke-width=2 vector-effect=non-scaling-stroke />'
    style = f"position:absolute;width:100%;height:100%;scale:{author.random.choice((1, 1, -1))} 1"
    svg = f'<svg class=drawing viewBox="0 0 10 100" preserveAspectRatio=none style="{style}">{path}</svg>'
    return (
        f'<div style="position:relative;align-self:stretch;flex:0 0 {author.random.uniform(0.4, 1):.1f}em">{svg}</div>'
    )
