"""`ktrans serve` on SQLite and a folder. Its keyframes stage is a process of its own, so that a test can hold a job."""

import secrets
import signal
from contextlib import ExitStack, contextmanager

import pytest
from PIL import Image

from ktrans.client import Client
from ktrans.contracts.orchestrator import CreateUserRequest, DescribeRequest
from lectures.slides import Slide
from tests.rpc.lecture import SIZE, TITLE, make_lecture
from tests.rpc.processes import Service, ktrans, settings, start_all

LIMITS = settings(max_upload_bytes=6 << 20, max_video_seconds=10, max_frame_pixels=1280 * 720, max_queued_jobs=30)


class Site:
    def __init__(self, folder, stack):
        self.store, self._stack = folder / "store", stack
        self.variables = settings(store=self.store, jobs_at_once=1, takeover_seconds=3) | LIMITS
        self.keyframes = Service("keyframes", folder, self.variables)
        self.server = Service("orchestrator", folder, self.variables | settings(keyframes=self.keyframes.address))
        self.token = ktrans("token", "create", variables=self.variables).stdout.strip()
        start_all(stack, [self.keyframes, self.server])
        self.admin = self.client(self.token)

    def client(self, token):
        return self._stack.enter_context(Client(self.server.address, token))

    def new_user(self):
        client = self.client(self.admin.api.create_user(CreateUserRequest(f"user-{secrets.token_hex(4)}")).secret)
        client.name = client.api.describe(DescribeRequest()).user.name
        return client

    @contextmanager
    def holding_videos(self):
        self.keyframes.signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.keyframes.signal(signal.SIGCONT)

    def blobs(self, course_id):
        return [path for path in (self.store / "courses" / course_id).rglob("*") if path.is_file()]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with ExitStack() as stack:
        yield Site(tmp_path_factory.mktemp("site"), stack)


@pytest.fixture
def client(site):
    return site.new_user()


@pytest.fixture(scope="module")
def lecture(tmp_path_factory):
    return make_lecture(tmp_path_factory.mktemp("lecture"))


@pytest.fixture(scope="module")
def slide(tmp_path_factory):
    Image.fromarray(Slide([TITLE], size=SIZE).picture()).save(path := tmp_path_factory.mktemp("slide") / "slide.png")
    return path


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    """The cheapest job there is."""
    Image.new("RGB", (64, 64), "white").save(path := tmp_path_factory.mktemp("blank") / "blank.png")
    return path
