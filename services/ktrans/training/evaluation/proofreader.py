"""Reads a line back with PP-OCR's recogniser."""

import numpy as np
import torch
from rapidocr import RapidOCR


class Proofreader:
    def __init__(self) -> None:
        threads = torch.get_num_threads()
        self._engine = RapidOCR(
            params={"Global.log_level": "error", "EngineConfig.onnxruntime.intra_op_num_threads": threads}
        )

    def read(self, image: np.ndarray) -> str:
        result = self._engine(np.ascontiguousarray(image[..., ::-1]), use_det=False, use_cls=False)
        return "".join(getattr(result, "txts", None) or ())

    def confirms(self, image: np.ndarray, text: str) -> bool:
        """Is every character right? Spaces and case do not count."""
        return "".join(self.read(image).casefold().split()) == "".join(text.casefold().split())
