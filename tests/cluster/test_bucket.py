"""The blob store on a real S3 server."""

import os
import time

import pytest

from ktrans.errors import InputError, ServiceError, UsageError
from ktrans.storage.bucket import CREDENTIALS, IDLE_SECONDS, BucketStore


@pytest.fixture
def replicas(seaweed, tmp_path, monkeypatch):
    for name, value in seaweed.access.items():
        monkeypatch.setenv(name, value)
    return [BucketStore(f"s3://ktrans/{tmp_path.name}", tmp_path / name) for name in ("one", "two")]


def test_what_one_replica_writes_another_reads(replicas):
    one, two = replicas
    data = os.urandom(12 << 20)  # Large enough to go up in parts.
    with one.writing("job/large") as path:
        path.write_bytes(data)
        assert not two.has("job/large")
    assert two.file("job/large").read_bytes() == two.get("job/large") == data
    chunks = list(two.stream("job/large", 5, 9 << 20))
    assert b"".join(chunks) == data[5 : 9 << 20] and max(map(len, chunks)) <= 1 << 20


def test_a_failed_write_leaves_nothing(replicas):
    with pytest.raises(RuntimeError), replicas[0].writing("job/half") as path:
        path.write_bytes(b"half")
        raise RuntimeError
    for read in (replicas[0].file, replicas[1].get):
        with pytest.raises(InputError, match="has no blob"):
            read("job/half")


def test_deleting_a_prefix_spares_its_namesakes(replicas):
    for key in ("job/a", "job/b/c", "job2/a"):
        replicas[0].put(key, b"data")
    replicas[1].delete("job")
    assert [replicas[0].has(key) for key in ("job/a", "job/b/c", "job2/a")] == [False, False, True]


def test_an_idle_copy_goes_and_comes_back(replicas):
    store = replicas[0]
    for key in ("idle", "busy"):
        store.put(key, b"data")
        os.utime(store.file(key), (time.time() - 2 * IDLE_SECONDS,) * 2)
    busy = store.file("busy")
    store.tidy()
    assert list(busy.parent.iterdir()) == [busy] and store.file("idle").read_bytes() == b"data"


def test_a_key_cannot_climb(replicas):
    with pytest.raises(InputError, match="not a blob key"):
        replicas[0].get("../ready")


def test_wrong_keys_are_refused(replicas, monkeypatch, tmp_path):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "another")
    with pytest.raises(ServiceError, match="refuses"):
        BucketStore("s3://ktrans", tmp_path).get("ready")


def test_a_bucket_needs_keys(monkeypatch, tmp_path):
    for name in CREDENTIALS:
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(UsageError, match="AWS_ACCESS_KEY_ID"):
        BucketStore("s3://ktrans", tmp_path)
