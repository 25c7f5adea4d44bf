"""Joins a clean background and drawn text into a patch."""

import numpy as np

from ktrans.contracts.fusion import FuseRequest, Patch
from ktrans.errors import InputError
from ktrans.imaging.lines import reading_order


def fuse(request: FuseRequest) -> Patch:
    box, erased, ink = request.box, request.erased, request.ink
    if request.crop.shape != (box.height, box.width, 3) or any(part != part & box for part in (erased.box, ink.box)):
        raise InputError("the crop must fill its box, and hold both the erased area and the ink")
    background, rgba = request.crop.copy(), np.zeros((box.height, box.width, 4), np.uint8)
    strokes, ink_order = np.zeros((2, box.height, box.width), np.uint8)
    place = erased.box.within(box).slices
    background[place], strokes[place] = erased.background, erased.strokes
    place = ink.box.within(box).slices
    rgba[place], ink_order[place] = ink.rgba, ink.order
    line_height = float(np.median([line.height for line in request.lines]))
    return Patch(
        box, request.crop, background, strokes, reading_order(request.lines, box), rgba, ink_order, line_height
    )
