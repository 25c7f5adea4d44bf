import numpy as np
import pytest

from ktrans.settings import Settings
from ktrans.style.face_reader import FaceReader
from tests.inference.lettering import crop, outlined, typeset


@pytest.fixture(scope="module")
def reader():
    return FaceReader(Settings())


@pytest.mark.parametrize("em", [20, 90])
@pytest.mark.parametrize(("colour", "background"), [((0, 0, 0), (255, 255, 255)), ((255, 220, 90), (10, 30, 90))])
def test_kind_weight_and_slant_are_named_at_any_size_and_colour(reader, em, colour, background):
    faces = {
        "DejaVuSans": ("sans", False, False),
        "DejaVuSans-BoldOblique": ("sans", True, True),
        "DejaVuSansMono": ("mono", False, False),
        "STIXGeneral": ("serif", False, False),
        "STIXGeneralBol": ("serif", True, False),
        "STIXGeneralItalic": ("serif", False, True),
    }
    readings = reader.read([crop(typeset("Finding the shortest path", em, face, colour), background) for face in faces])
    assert [(r.kind, r.bold > 0.5, r.italic > 0.5) for r in readings] == list(faces.values())
    assert max(belief for reading in readings for belief in reading.effects.values()) < 0.5


def test_an_outline_and_a_gradient_are_seen(reader):
    graded = typeset("Graph theory")
    graded[..., :3] = np.linspace((255, 90, 0), (0, 0, 200), len(graded))[:, None]
    outline, gradient = reader.read([outlined(), crop(graded)])
    assert outline.effects["outline"] > 0.5 and gradient.effects["gradient"] > 0.5


def test_blank_tiny_and_absent_crops_are_read_without_failing(reader):
    readings = reader.read([np.zeros((1, 1, 3), np.uint8), np.full((300, 2, 3), 255, np.uint8)])
    assert [sum(reading.kinds.values()) for reading in readings] == pytest.approx([1, 1])
    assert reader.read([]) == []
