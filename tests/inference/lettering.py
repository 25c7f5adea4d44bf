"""Lines of text for the shipped networks, drawn by Pillow and so not by the synthesiser that taught them."""

from importlib.resources import files

import numpy as np
from PIL import Image, ImageDraw, ImageFont


def typeset(text, em=48, face="DejaVuSans-Bold", colour=(0, 0, 0), **options):
    """Straight RGBA, with a margin of a quarter of the ink's height."""
    font = ImageFont.truetype(files("matplotlib") / f"mpl-data/fonts/ttf/{face}.ttf", em)
    left, top, right, bottom = font.getbbox(text)
    margin = (bottom - top) // 4
    image = Image.new("RGBA", (right - left + 2 * margin, bottom - top + 2 * margin), (*colour, 0))
    ImageDraw.Draw(image).text((margin - left, margin - top), text, colour, font, **options)
    return np.array(image)


def crop(rgba, background=(255, 255, 255)):
    ink = Image.fromarray(rgba)
    slide = Image.new("RGBA", ink.size, background)
    return np.array(Image.alpha_composite(slide, ink).convert("RGB"))


def outlined():
    """Yellow with a red outline, on pale blue."""
    ink = typeset("Graph theory", colour=(255, 230, 40), stroke_width=3, stroke_fill=(170, 0, 0))
    return crop(ink, (190, 220, 255))
