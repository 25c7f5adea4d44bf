"""Converts a Transformers model for CTranslate2. Run as a program, so that torch's memory leaves with it."""

import sys

from ctranslate2.converters import TransformersConverter

if __name__ == "__main__":
    TransformersConverter(sys.argv[1]).convert(sys.argv[2], quantization="int8", force=True)
