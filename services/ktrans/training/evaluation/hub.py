"""Fetches the pretrained networks that the measures rest on."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

from ktrans.errors import ModelError


def hub_weights(model: str, device: torch.device) -> dict[str, torch.Tensor]:
    try:
        return load_file(hf_hub_download(model, "model.safetensors"), str(device))
    except OSError as error:
        raise ModelError(f"evaluation needs {model}, which the Hugging Face hub did not give") from error
