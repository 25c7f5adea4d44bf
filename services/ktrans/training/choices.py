"""What the training commands offer. It imports nothing heavy, since `ktrans --help` loads it."""

from enum import StrEnum


class Network(StrEnum):
    GENERATOR = "generator"
    FACE_READER = "face_reader"
    SEGMENTER = "segmenter"
    JOINER = "joiner"
    SRNET = "srnet"


class Preset(StrEnum):
    COMPACT = "compact"
    PAPER = "paper"


class Ablation(StrEnum):
    """The rows of the paper's Table 5."""

    NO_ATTENTION = "no-attention"
    NO_COLOUR = "no-colour"
    NO_STYLE = "no-style"
    NO_TEXT = "no-text"
