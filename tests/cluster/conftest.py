"""`make test-cluster` installs the programs that these tests start."""

import shutil
from contextlib import ExitStack

import onnxruntime
import pytest
import yaml

from ktrans.ocr.networks import weights
from tests.cluster.cluster import Cluster
from tests.cluster.servers import Postgres, Prometheus, Seaweed, Triton
from tests.rpc.lecture import make_lecture, output, script_of, submit
from tests.rpc.processes import start_all


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("servers")
    with ExitStack() as stack:
        found = Postgres(folder, stack), Seaweed(folder), Triton(folder)
        start_all(stack, found)
        yield found


@pytest.fixture(scope="session")
def postgres(servers):
    return servers[0]


@pytest.fixture(scope="session")
def seaweed(servers):
    return servers[1]


@pytest.fixture(scope="session")
def triton(servers):
    return servers[2]


@pytest.fixture(scope="session")
def cluster(tmp_path_factory, postgres, seaweed, triton):
    with ExitStack() as stack:
        folder = tmp_path_factory.mktemp("cluster")
        made = Cluster(folder, stack, postgres, seaweed, triton=triton.address, takeover_seconds=4, scan_seconds=2)
        targets = {
            "ktrans": [each.metrics_address for each in made.services.values()],
            "triton": [triton.metrics_address],
        }
        made.prometheus = Prometheus(folder, targets)
        start_all(stack, [*made.services.values(), made.prometheus])
        yield made


@pytest.fixture(scope="session")
def lecture(tmp_path_factory):
    return make_lecture(tmp_path_factory.mktemp("lecture"))


@pytest.fixture(scope="session")
def first_job(cluster, lecture):
    return cluster.client.wait(submit(cluster.client, lecture).id)


@pytest.fixture(scope="session")
def undisturbed(cluster, first_job):
    """The bytes of the output, and the script."""
    return output(cluster.client, first_job), script_of(cluster.client, first_job)


@pytest.fixture
def paddle_models(tmp_path):
    """rapidocr's networks, in the folders that the paddleocr package reads."""
    characters = onnxruntime.InferenceSession(weights("rec")).get_modelmeta().custom_metadata_map["character"]
    scaling = {"NormalizeImage": {"mean": [0.5] * 3, "std": [0.5] * 3, "scale": 1 / 255, "order": "hwc"}}
    steps = {
        "det": (
            [{"DetResizeForTest": {}}, scaling, {"ToCHWImage": None}],
            {"name": "DBPostProcess", "box_thresh": 0.5},
        ),
        "rec": (
            [{"RecResizeImg": {"image_shape": [3, 48, 320]}}],
            {"name": "CTCLabelDecode", "character_dict": characters.splitlines()},
        ),
    }
    for network, (before, after) in steps.items():
        (tmp_path / network).mkdir()
        shutil.copyfile(weights(network), tmp_path / network / "inference.onnx")
        decoding = {"DecodeImage": {"channel_first": False, "img_mode": "BGR"}}
        config = {"Global": {"model_name": weights(network).stem.replace(f"{network}_small", f"small_{network}")}}
        config |= {"PreProcess": {"transform_ops": [decoding, *before]}, "PostProcess": after}
        (tmp_path / network / "inference.yml").write_text(yaml.safe_dump(config))
    return tmp_path
