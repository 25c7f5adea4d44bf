"""Every operation in the OpenAPI description is tried, so a new route cannot be forgotten."""

import re

import pytest

from tests.gateway.studio import TITLE, Browser

OPEN = {"get_welcome", "register", "log_in"}
BOX = {"left": 400, "top": 250, "right": 600, "bottom": 290}
REGION = {"left": 0.9, "top": 0.9, "right": 1, "bottom": 1}


@pytest.fixture(scope="module")
def requests(reviewed, video):
    """A well-formed request for each operation, about the owner's own things."""
    owner, course_id = reviewed.rendered().browser, reviewed.course_id
    keyframe, block = reviewed.outline()["keyframes"][0], reviewed.blocks(0)[TITLE]
    values = {
        "course_id": course_id,
        "job_id": reviewed.id,
        "time": keyframe["time"],
        "track_id": block["track_id"],
        "name": owner.name,
        "language": "zh",
        "kind": "memory",
        "region_id": owner.ok("POST", f"/courses/{course_id}/regions", REGION)["id"],
        "token_id": owner.ok("POST", "/tokens", {})["token"]["id"],
    }
    bodies = {
        "create_invitation": {"course_id": course_id},
        "create_job": {"upload_id": reviewed.job["upload"]["id"], "target_language": "zh"},
        "add_region": REGION,
        "edit_block": {"version": block["version"], "translation": "改了"},
        "add_block": {"box": BOX, "source": "Added"},
        "approve": {"keyframes": [{"time": keyframe["time"], "version": keyframe["version"]}], "wording": True},
    }
    found = []
    for path, methods in owner.ok("GET", "/openapi.json")["paths"].items():
        for method, operation in methods.items():
            name, takes = operation["operationId"], operation.get("requestBody", {}).get("content", {})
            file = video.read_bytes() if name == "upload_media" else f"en,zh\n{TITLE},改了\n".encode()
            body = {"json": bodies.get(name, {})} if "application/json" in takes else {"content": file} if takes else {}
            for which in (
                ("before", "after") if "pictures" in path else ("source", "output") if "media" in path else [""]
            ):
                url = path.removeprefix("/api").format(**values, which=which) + "?name=file.csv"
                found.append((name, bool(re.search(r"_id\b", path)) or name in bodies, method, url, body))
    return found


@pytest.mark.parametrize("role", ["stranger", "administrator", "former member"])
def test_nothing_of_a_course_is_reached_from_outside(requests, reviewed, admin, role):
    outsider = admin if role == "administrator" else admin.invite("outsider")
    if role == "former member":
        path = f"/courses/{reviewed.course_id}/members/{outsider.name}"
        reviewed.browser.ok("PUT", path, {"owner": True})
        assert outsider.get(reviewed.path).is_success
        reviewed.browser.ok("DELETE", path)
    before = reviewed.outline()
    owned = [each for each in requests if each[1]]
    statuses = {(name, url): outsider.request(method, url, **body).status_code for name, _, method, url, body in owned}
    assert len(owned) > 30
    assert {where: status for where, status in statuses.items() if status != 404} == {}
    assert reviewed.course_id not in outsider.get("/courses").text
    assert reviewed.outline() == before


def test_a_region_is_not_reached_through_another_course(requests, reviewed, admin):
    (region,) = reviewed.browser.ok("GET", f"/courses/{reviewed.course_id}/regions")
    assert admin.delete(f"/courses/{admin.course()}/regions/{region['id']}").status_code == 404


def test_all_but_the_entrance_needs_a_login(requests, studio):
    visitor = Browser(studio.url)
    statuses = {name: visitor.request(method, url, **body).status_code for name, _, method, url, body in requests}
    assert {name for name, status in statuses.items() if status != 401} == OPEN
