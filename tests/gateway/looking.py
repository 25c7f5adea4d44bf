"""Reads what a picture or a video really shows."""

import io
from functools import cache

import numpy as np
from PIL import Image

from ktrans.contracts.ocr import ReadRequest
from ktrans.ocr.service import OcrService
from ktrans.settings import Settings
from lectures.filming import frames


@cache
def _ocr():
    return OcrService(Settings())


def texts_in(picture):
    """Each line's text, without spaces, and its box."""
    blocks = _ocr().read(ReadRequest(picture)).blocks
    return {line.text.replace(" ", ""): line.box for block in blocks for line in block.lines}


def picture_of(lecture, number, which="after"):
    response = lecture.browser.get(f"{lecture.keyframe(number)}/pictures/{which}")
    assert response.is_success, response.text
    return np.array(Image.open(io.BytesIO(response.content)))


def frames_of(lecture, folder):
    path = folder / "output.mp4"
    path.write_bytes(lecture.browser.get(f"{lecture.path}/media/output").content)
    return list(frames(path))
