"""Writes a trained network as ONNX, and checks the file against torch."""

import logging
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import nn

from ktrans.errors import ModelError, UsageError
from ktrans.inference.networks import ANY, TRAINED, Signature
from ktrans.inference.onnx import OnnxSession
from ktrans.inference.weights import weights_in
from ktrans.training import runs

OPSET = 18  # The oldest that torch's exporter writes, and so the one that most Triton images read.
IR_VERSION = 8  # The file format of that opset.
TOLERANCE = 2e-3  # Half a level of 255.


class TorchSession:
    """A module behind the interface of a served network."""

    def __init__(self, network: nn.Module) -> None:
        self._network = network.eval()

    def run(self, inputs: Mapping[str, np.ndarray]) -> list[np.ndarray]:
        device = next(self._network.parameters()).device
        with torch.no_grad():
            outputs = self._network(**{name: torch.tensor(value, device=device) for name, value in inputs.items()})
        return [output.cpu().numpy() for output in (outputs if isinstance(outputs, tuple) else [outputs])]


def export(run: Path, repository: Path) -> tuple[Path, float]:
    """The file written, and its largest difference from torch. A file that fails the check is not kept."""
    recipe, network = runs.load_network(run)
    if recipe.network not in TRAINED:
        raise UsageError(f"{run} holds {recipe.network}, which is trained only for comparison and is not served")
    signature = TRAINED[recipe.network]
    weights = weights_in(repository, signature.name)
    weights.parent.mkdir(parents=True, exist_ok=True)
    partial = weights.with_suffix(".partial")
    try:
        model = _to_onnx(network, signature)
        onnx.helper.set_model_props(model, {"recipe": recipe.model_dump_json()})
        partial.write_bytes(model.SerializeToString())
        difference = _largest_difference(TorchSession(network), OnnxSession(partial, "cpu"), signature)
        if not difference <= TOLERANCE:
            raise ModelError(f"the ONNX form of {run} differs from torch by {difference:.2g}")
        partial.replace(weights)
    finally:
        partial.unlink(missing_ok=True)
    return weights, difference


def probe(signature: Signature, batch: int, width: int) -> dict[str, np.ndarray]:
    """Seeded inputs of the network's shapes."""
    random = np.random.default_rng(width)
    return {name: random.random((batch, *shape), np.float32) for name, shape in signature.shapes(width).items()}


def _to_onnx(network: nn.Module, signature: Signature) -> onnx.ModelProto:
    example = probe(signature, 2, max(signature.widths, default=0))
    axes = {
        name: {0: "batch"} | {axis: "width" for axis, size in enumerate(shape, 1) if size == ANY}
        for name, shape in signature.inputs.items()
    }
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network, tuple(map(torch.from_numpy, example.values())), dynamic_shapes=axes, opset_version=OPSET,
            input_names=list(signature.inputs), output_names=list(signature.outputs), verbose=False,
        )  # fmt: skip
    assert program is not None
    model = program.model_proto
    model.ir_version = IR_VERSION
    # The exporter's notes hold stack traces, with the paths of the machine that ran it.
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        part.ClearField("metadata_props")
    return model


def _largest_difference(reference: TorchSession, exported: OnnxSession, signature: Signature) -> float:
    probes = [probe(signature, batch, width) for width in signature.widths or (0,) for batch in (1, 3)]
    pairs = (pair for inputs in probes for pair in zip(reference.run(inputs), exported.run(inputs), strict=True))
    return float(np.max([np.abs(expected - found).max() for expected, found in pairs]))
