import csv
import io
import re
from urllib.parse import unquote

import pytest

from tests.gateway.studio import Browser
from tests.rpc.processes import KTRANS, Process, free_port, http_get, settings, until

NAME = '=1+1 "课";<script>.html'


@pytest.fixture(scope="module")
def named(admin, video):
    return admin.submit(admin.course(), video, NAME).settled()


def test_a_files_name_stays_text_and_never_makes_it_a_page(named):
    response = named.browser.get(f"{named.path}/media/source")
    disposition = re.fullmatch(r"attachment; filename\*=UTF-8''([\w%.]+)", response.headers["content-disposition"])
    assert named.job["upload"]["name"] == NAME
    assert unquote(disposition[1]) == "=1+1 _课_;_script_.html"
    assert response.headers["content-type"] == "application/octet-stream"
    assert response.headers["x-content-type-options"] == "nosniff"
    exported = named.browser.get(f"{named.path}/script?suffix=csv").content.decode("utf-8-sig")
    assert {row["lecture"] for row in csv.DictReader(io.StringIO(exported))} == {f"'{NAME}"}


@pytest.mark.parametrize(
    ("asked", "status", "part"),
    [
        ("bytes=10-19", 206, slice(10, 20)),
        ("bytes=100-", 206, slice(100, None)),
        ("bytes=-7", 206, slice(-7, None)),
        ("bytes=0-999999999", 206, slice(None)),
        ("lines=1-2", 200, slice(None)),
    ],
)
def test_a_player_gets_the_range_that_it_asks_for(named, video, asked, status, part):
    response = named.browser.get(f"{named.path}/media/source", headers={"Range": asked})
    assert (response.status_code, response.content) == (status, video.read_bytes()[part])


def test_a_range_past_the_end_is_refused(named):
    assert named.browser.get(f"{named.path}/media/source", headers={"Range": "bytes=999999999-"}).status_code == 416


def test_an_upload_reaches_the_store_while_it_is_sent_and_leaves_nothing_if_it_breaks(studio, admin):
    course_id = admin.course()

    def stored():
        return [path for path in (studio.store / "courses" / course_id).rglob("*") if path.is_file()]

    def chunks():
        yield bytes(1 << 20)
        until(lambda: sum(path.stat().st_size for path in stored()) > 1 << 19)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        admin.post(f"/courses/{course_id}/uploads?name=lecture.mp4", content=chunks())
    assert until(lambda: not stored())


def test_what_is_no_video_is_refused(admin):
    response = admin.post(f"/courses/{admin.course()}/uploads?name=notes.mp4", content=b"Some notes")
    assert (response.status_code, response.json()["kind"]) == (400, "InputError")


def test_a_huge_body_is_refused_before_it_is_parsed(studio):
    assert Browser(studio.url).post("/login", json={"name": "x" * (3 << 20), "password": ""}).status_code == 413


def test_the_page_and_the_docs_need_no_other_host(studio, admin):
    for page in ("/", "/api/docs"):
        response = admin.get(studio.url + page)
        links = re.findall(r'(?:src|href)="([^"]+)"', response.text)
        assert response.headers["content-security-policy"].startswith("default-src 'self'")
        assert len(links) > 2 and all(
            link.startswith("/") and admin.get(studio.url + link).is_success for link in links
        )


def test_a_gateway_on_its_own_says_when_the_orchestrator_is_away(tmp_path):
    address = f"127.0.0.1:{free_port()}"
    command = [KTRANS, "serve", "gateway", f"--listen={address}", "--metrics=127.0.0.1:0"]
    variables = settings(orchestrator=f"127.0.0.1:{free_port()}", store=tmp_path / "store")
    with Process(command, tmp_path / "log", lambda: http_get(address, "/"), variables) as gateway:
        gateway.wait_until_ready()
        response = Browser(f"http://{address}").get("/welcome")
    assert (response.status_code, response.json()["message"]) == (503, "the orchestrator does not answer")
    assert not (tmp_path / "store").exists()
