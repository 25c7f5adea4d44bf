"""Needs CUDA builds of torch and ONNX Runtime, and TensorRT. Without them these tests fail; they do not skip."""

import numpy as np
import onnxruntime
import pytest
from google.protobuf import text_format
from tritonclient.grpc.model_config_pb2 import ModelConfig

from ktrans.inference.networks import TRAINED
from ktrans.inference.repository import CONFIG
from ktrans.inference.weights import shipped_repository, shipped_weights
from ktrans.training import export, runs

# The CPU is the control: if it fails too, the accelerator is not at fault. CUDA convolves in TF32, TensorRT in FP16.
TOLERANCES = {"CPU": 2e-3, "CUDA": 1e-2, "Tensorrt": 4e-2}


@pytest.fixture(scope="module", params=TRAINED)
def trained(request, ktrans, drawn, tmp_path_factory):
    """A short run on the best device there is, and its export."""
    run = tmp_path_factory.mktemp(request.param)
    ktrans("train", request.param, "--steps", 20, "--run", run, "--corpus", drawn.folder)
    return TRAINED[request.param], export.TorchSession(runs.load_network(run)[1]), export.export(run, run)[0]


def session_on(provider, weights, name):
    """TensorRT gets the profiles that Triton would give it."""
    options = {}
    if provider == "Tensorrt":
        config = text_format.Parse((shipped_repository() / name / CONFIG).read_text(), ModelConfig())
        parameters = config.optimization.execution_accelerators.gpu_execution_accelerator[0].parameters
        options = {key: value for key, value in parameters.items() if "profile" in key} | {"trt_fp16_enable": True}
    session = onnxruntime.InferenceSession(weights, providers=[(f"{provider}ExecutionProvider", options)])
    assert session.get_providers()[0] == f"{provider}ExecutionProvider"
    return session


def assert_agrees(session, reference, signature, tolerance):
    for width in signature.widths or (0,):
        inputs = export.probe(signature, 3, width)
        for found, expected in zip(session.run(None, inputs), reference(inputs), strict=True):
            np.testing.assert_allclose(found, expected, atol=tolerance, rtol=tolerance)


@pytest.mark.parametrize("provider", TOLERANCES)
def test_a_fresh_export_matches_torch(trained, provider):
    signature, torch_session, weights = trained
    assert_agrees(session_on(provider, weights, signature.name), torch_session.run, signature, TOLERANCES[provider])


@pytest.mark.parametrize("name", TRAINED)
@pytest.mark.parametrize("provider", ["CUDA", "Tensorrt"])
def test_the_shipped_weights_give_what_they_give_on_the_cpu(name, provider):
    session, control = (session_on(device, shipped_weights(name), name) for device in (provider, "CPU"))
    assert_agrees(session, lambda inputs: control.run(None, inputs), TRAINED[name], TOLERANCES[provider])
