from dataclasses import replace

import cv2
import numpy as np

from ktrans.contracts.fusion import EraseRequest
from ktrans.contracts.geometry import Box, Point
from ktrans.contracts.ocr import SegmentRequest
from ktrans.contracts.text import Line
from ktrans.fusion.erase import erase
from ktrans.ocr.service import OcrService
from ktrans.settings import Settings
from lectures.slides import NAVY, WHITE, Slide, Text


def test_a_bold_character_whose_strokes_have_run_together_is_erased_whole():
    text = Text("看一看重叠的通道", 40, 90, 48, WHITE, bold=True)
    slide = Slide([text], NAVY, (480, 140))
    picture = slide.picture()
    picture[54:90, 190:226] = WHITE
    picture, corners = cv2.GaussianBlur(picture, (0, 0), 0.8), text.box(slide.size).grown(8).corners
    line = Line([Point(*corner) for corner in corners], text.words, 1.0)
    (segmentation,) = OcrService(Settings()).segment(SegmentRequest(picture, [line])).segmentations
    line = replace(line, segmentation=segmentation)
    erased = erase(EraseRequest(Box.of(picture), picture, [line]))
    assert np.abs(erased.background.astype(int) - NAVY).max() < 8
