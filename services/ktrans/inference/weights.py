"""Where the networks that this project trains are kept."""

from pathlib import Path

from ktrans.errors import ModelError

_IN_WHEEL = Path(__file__).parents[1] / "model_repository"
_IN_CHECKOUT = Path(__file__).parents[3] / "model_repository"


def weights_in(repository: Path, name: str) -> Path:
    return repository / name / "1" / "model.onnx"


def shipped_repository() -> Path:
    return _IN_WHEEL if _IN_WHEEL.is_dir() else _IN_CHECKOUT


def shipped_weights(name: str) -> Path:
    weights = weights_in(shipped_repository(), name)
    if not weights.is_file():
        raise ModelError(f"this installation lacks the network {name} ({weights}); install it again")
    return weights
