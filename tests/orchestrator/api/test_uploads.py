"""The files that users bring, through an upload."""

import numpy as np
import pytest

from ktrans.contracts.translation import Pair, Wording
from ktrans.errors import InputError
from tests.pipeline.media import MEMORY, VARIANTS, broken_files, frame_times, lecture, probe
from tests.rpc.lecture import script_of, submit, translations


@pytest.fixture(scope="module")
def master(tmp_path_factory):
    return lecture(tmp_path_factory.mktemp("master"))


@pytest.mark.parametrize("name", VARIANTS)
def test_each_kind_of_video_comes_back_translated_with_its_streams_and_times(client, master, tmp_path, name):
    source = VARIANTS[name](master, tmp_path)
    job = client.wait(submit(client, source, wording=Wording([Pair(*pair) for pair in MEMORY.items()])).id)
    client.download(job.id, output := tmp_path / job.output_name)
    assert translations(script_of(client, job)) == MEMORY
    before, after = ([stream["codec_type"] for stream in probe(path)["streams"]] for path in (source, output))
    assert before == after
    assert np.allclose(np.diff(sorted(frame_times(source))), np.diff(frame_times(output)), atol=0.0021)


def test_a_bad_file_is_refused_at_its_upload_by_its_cause(site, client, master, tmp_path):
    course = client.course("Files")
    for path, cause in broken_files(master, tmp_path).items():
        with pytest.raises(InputError, match=cause):
            client.upload(course, path)
    assert not site.blobs(course)
