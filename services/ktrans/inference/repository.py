"""Assembles a Triton repository with the OCR networks too: `python -m ktrans.inference.repository FOLDER`."""

import shutil
from importlib.util import find_spec
from pathlib import Path

import typer

from ktrans.inference.weights import shipped_repository, weights_in

CONFIG = "config.pbtxt"
OCR_WEIGHTS = {"ocr_detector": "PP-OCRv6_det_small.onnx", "ocr_recogniser": "PP-OCRv6_rec_small.onnx"}


def assemble(folder: Path) -> None:
    """Writes the shipped networks and PP-OCR's into FOLDER, for NVIDIA's Triton image."""
    shutil.copytree(shipped_repository(), folder, dirs_exist_ok=True)
    rapidocr = find_spec("rapidocr")
    assert rapidocr and rapidocr.origin
    for name, file in OCR_WEIGHTS.items():
        weights_in(folder, name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(Path(rapidocr.origin).with_name("models") / file, weights_in(folder, name))
        shutil.copyfile(Path(__file__).with_name("ocr_configs") / f"{name}.pbtxt", folder / name / CONFIG)


if __name__ == "__main__":
    typer.run(assemble)
