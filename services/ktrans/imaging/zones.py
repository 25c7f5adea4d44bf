"""The parts of a slide that every deck has: a head for its title, and a foot for its small print."""

from ktrans.contracts.geometry import Box

HEAD, FOOT = 0.2, 0.9
"""Of the picture's height: where the body starts and ends."""


def in_head(box: Box, picture: Box) -> bool:
    return box.centre.y < HEAD * picture.height


def in_foot(box: Box, picture: Box) -> bool:
    return box.centre.y > FOOT * picture.height
