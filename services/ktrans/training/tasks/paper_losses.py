"""The paper's equations 7 to 11. Their sums, equations 12 and 13, are taken by the generator's task."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ktrans.training.networks.discriminator import Verdict
from ktrans.training.recipe import Ablation
from ktrans.training.tasks.task import Batch, Losses

NO_LABEL = -100  # Past the end of the text. `cross_entropy` skips this value.


def character_losses(verdict: Verdict, batch: Batch, ablation: Ablation | None) -> Losses:
    """Equations 7, 8 and 9: each character's text, colour and font."""
    heads = {
        "text": verdict.text,
        "colour": None if ablation is Ablation.NO_COLOUR else verdict.colour,
        "font": None if ablation is Ablation.NO_STYLE else verdict.font,
    }
    return {
        name: functional.cross_entropy(logits.float(), batch[name][:, : logits.shape[2]])
        for name, logits in heads.items()
        if logits is not None
    }


def content_loss(encoder: nn.Module, fill: Tensor, content: Tensor) -> Tensor:
    """Equation 10. The encoder is held still, or it would meet the loss by ignoring its input."""
    held = {name: parameter.detach() for name, parameter in encoder.named_parameters()}
    painted, typeset = (
        torch.func.functional_call(encoder, held, image)[-1]
        for image in (torch.cat([fill, content[:, 1:]], 1), content)
    )
    return functional.l1_loss(painted, typeset)


def adversarial_loss(logits: Tensor, *, real: bool) -> Tensor:
    """A term of equation 11. The generator maximises log D, whose gradient does not vanish when D is ahead."""
    return functional.softplus(-logits.float() if real else logits.float()).mean()
