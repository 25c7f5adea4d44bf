from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from ktrans.errors import ModelError, ServiceError
from ktrans.inference.networks import TRAINED
from ktrans.inference.repository import OCR_WEIGHTS
from ktrans.inference.session import open_session
from ktrans.inference.triton import TritonSession
from ktrans.inference.weights import shipped_weights
from ktrans.settings import Settings
from ktrans.style.generator import Generator
from tests.inference.job import make_lecture, pixels, translate
from tests.inference.lettering import outlined, typeset
from tests.inference.triton_server import cpu_triton, free_ports

INK = np.random.default_rng(0).random((70, 2, 48, 128), np.float32)


@pytest.fixture(scope="module")
def triton(tmp_path_factory):
    with cpu_triton(tmp_path_factory.mktemp("triton")) as server:
        yield server


def reader(name="face_reader", **settings):
    return open_session(name, shipped_weights("face_reader"), Settings(**settings))


def test_the_main_job_gives_the_same_video_through_triton_in_batches(triton, tmp_path):
    lecture, networks = make_lecture(tmp_path), [*TRAINED, *OCR_WEIGHTS]
    before = np.array([triton.counts(name) for name in networks])
    served, local = translate(lecture, "served", triton=triton.address), translate(lecture, "local", triton="")
    requests, samples, batches = (np.array([triton.counts(name) for name in networks]) - before).T
    assert all(requests > 0) and any(samples > batches)
    assert np.abs(local - pixels(lecture)).mean() > 2
    assert np.abs(served - local).mean() < 0.1


def test_callers_share_batches_and_each_gets_its_own_answer(triton):
    lines = [typeset(word) for word in ("one", "two", "six", "ten", "red", "sky")]
    served, local, source = Generator(Settings(triton=triton.address)), Generator(Settings()), outlined()
    before = triton.counts("generator")
    with ThreadPoolExecutor(len(lines)) as pool:
        painted = list(pool.map(lambda line: served.paint(source, line), lines))
    requests, _, batches = np.subtract(triton.counts("generator"), before)
    assert batches < requests == len(lines)
    for line, image in zip(lines, painted, strict=True):
        np.testing.assert_allclose(image[..., 3].astype(int), local.paint(source, line)[..., 3], atol=1)


def test_a_batch_past_the_server_s_limit_is_split(triton):
    served, local = reader(triton=triton.address).run({"ink": INK}), reader().run({"ink": INK})
    np.testing.assert_allclose(served[0], local[0], atol=1e-3)


def test_a_borrowed_network_that_the_server_lacks_runs_in_process(triton, caplog):
    (logits,) = reader("borrowed", triton=triton.address).run({"ink": INK[:1]})
    assert np.array_equal(logits, reader().run({"ink": INK[:1]})[0])
    assert "does not hold borrowed" in caplog.text


def test_each_failure_names_the_server_and_the_network(triton):
    with pytest.raises(ModelError, match=f"{triton.address} does not hold the network absent"):
        TritonSession("absent", triton.address, 60).run({"ink": INK})
    with pytest.raises(ServiceError, match=r"did not run face_reader: .*shape"):
        reader(triton=triton.address).run({"ink": INK[..., :5]})
    address = f"127.0.0.1:{free_ports(1)[0]}"
    with pytest.raises(ServiceError, match=f"{address} did not run borrowed"):
        reader("borrowed", triton=address).run({"ink": INK})
