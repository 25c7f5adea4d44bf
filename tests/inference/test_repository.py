import onnxruntime
import pytest
from google.protobuf import text_format
from tritonclient.grpc.model_config_pb2 import ModelConfig

from ktrans.inference.networks import ANY, TRAINED
from ktrans.inference.repository import CONFIG, OCR_WEIGHTS, assemble
from ktrans.inference.weights import shipped_repository, weights_in


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository")
    assemble(folder)
    return folder


def config_of(repository, name):
    return text_format.Parse((repository / name / CONFIG).read_text(), ModelConfig())


@pytest.mark.parametrize("name", [*TRAINED, *OCR_WEIGHTS])
def test_a_config_declares_the_tensors_of_its_weights(repository, name):
    config, session = config_of(repository, name), onnxruntime.InferenceSession(weights_in(repository, name))
    declared = [(tensor.name, [ANY, *tensor.dims]) for tensor in (*config.input, *config.output)]
    tensors = (*session.get_inputs(), *session.get_outputs())
    assert declared == [(t.name, [size if isinstance(size, int) else ANY for size in t.shape]) for t in tensors]
    assert (config.name, config.backend) == (name, "onnxruntime")


@pytest.mark.parametrize("signature", TRAINED.values(), ids=TRAINED)
def test_every_shape_that_callers_send_is_warmed_and_in_the_tensorrt_profile(repository, signature):
    config = config_of(repository, signature.name)
    shapes = [signature.shapes(width) for width in signature.widths or (0,)]
    assert [{name: tuple(value.dims) for name, value in warm.inputs.items()} for warm in config.model_warmup] == shapes
    (tensorrt,) = config.optimization.execution_accelerators.gpu_execution_accelerator
    for bound, batch, inputs in (("min", 1, shapes[0]), ("max", config.max_batch_size, shapes[-1])):
        profile = ",".join(f"{name}:{'x'.join(map(str, (batch, *shape)))}" for name, shape in inputs.items())
        assert tensorrt.parameters[f"trt_profile_{bound}_shapes"] == profile


def test_the_shipped_weights_stay_under_25_megabytes():
    assert 0 < sum(file.stat().st_size for file in shipped_repository().rglob("*.onnx")) < 25e6
