import pytest

from tests.gateway.studio import Browser, Studio, film_lecture


@pytest.fixture(scope="session")
def studio(tmp_path_factory):
    with Studio(tmp_path_factory.mktemp("studio")) as running:
        yield running


@pytest.fixture(scope="session")
def admin(studio):
    return Browser(studio.url).register("admin", studio.code)


@pytest.fixture(scope="session")
def video(tmp_path_factory):
    return film_lecture(tmp_path_factory.mktemp("video") / "lecture.mp4")


@pytest.fixture(scope="module")
def reviewed(admin, video):
    """Read once for a module, since reading is what takes the time."""
    owner = admin.invite("owner")
    return owner.submit(owner.course(), video).settled()


@pytest.fixture
def lecture(reviewed):
    """As it was read: each test's edits and approvals are taken back."""
    yield reviewed
    while reviewed.outline()["can_undo"]:
        reviewed.browser.post(f"{reviewed.path}/undo")
    reviewed.approve(picture=False, wording=False)
