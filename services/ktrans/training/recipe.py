"""What a training run does. It is saved in the run's checkpoint, so that the run can be resumed and rebuilt."""

from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict

from ktrans.training.choices import Ablation, Network, Preset


@dataclass(frozen=True)
class Scale:
    """What a preset fixes for the generator and for the baseline that it is compared with."""

    widths: tuple[int, ...]
    """The outputs of DS1 to DS5."""
    style_widths: tuple[int, ...]
    learning_rate: float
    betas: tuple[float, float]
    anneals: bool
    paper_loss_weight: float
    """The weight of equation 12 beside the loss against the paired target."""
    judging_period: int
    """The discriminator learns, and is listened to, in one step of this many."""
    steps: int


PAPER_WIDTHS = (64, 128, 256, 512, 1024)
SCALES = {
    # Table 1 and section 4.1: 50 epochs of 50,000 samples, 8 at a time.
    Preset.PAPER: Scale(PAPER_WIDTHS, PAPER_WIDTHS, 2e-4, (0.5, 0.999), False, 1.0, 1, 312_500),
    # In so short a run the discriminator is a poor judge, so its losses only nudge.
    Preset.COMPACT: Scale((8, 16, 16, 32, 32), (8, 24, 40, 64, 96), 1.5e-3, (0.9, 0.99), True, 0.01, 16, 21_000),
}
DEFAULT_STEPS = {Network.FACE_READER: 22_000, Network.SEGMENTER: 23_000, Network.JOINER: 8_000}


@dataclass(frozen=True)
class SegmenterScale:
    """What a preset fixes for the segmenter."""

    widths: tuple[int, int, int, int]
    """At a half, a quarter and an eighth of the strip's size, and along the line."""
    dilations: tuple[int, ...]
    """Along the line. Seeing several ems to each side is what tells a variable from an italic word."""
    batch_size: int
    strips_to_a_slide: int
    """Opening a slide costs more than cutting a strip from it."""
    repeats: int


SEGMENTER_SCALES = {
    Preset.COMPACT: SegmenterScale((32, 48, 64, 192), (1, 2, 4, 8, 1), 24, 4, 1),
    Preset.PAPER: SegmenterScale((32, 64, 96, 256), (1, 2, 4, 8, 4, 2, 1), 256, 32, 4),
}


class Recipe(BaseModel):
    model_config = ConfigDict(frozen=True)

    network: Network
    steps: int
    preset: Preset = Preset.COMPACT
    neutral: bool = False
    """The paper's setting: the content image is in one plain face, and equation 12 counts in full at every step."""
    ablation: Ablation | None = None
    seed: int = 256

    @property
    def scale(self) -> Scale:
        return SCALES[self.preset]

    @property
    def judging_period(self) -> int:
        return 1 if self.neutral else self.scale.judging_period

    @property
    def paper_loss_weight(self) -> float:
        return 1 if self.neutral else self.scale.paper_loss_weight
