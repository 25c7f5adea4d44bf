import sqlite3

import httpx

from tests.gateway.studio import PASSWORD, Browser, Studio
from tests.rpc.processes import ktrans


def register(url, name, code="", password=PASSWORD):
    return Browser(url).post("/register", json={"name": name, "password": password, "code": code})


def log_in(browser, name, password=PASSWORD, **options):
    return browser.post("/login", json={"name": name, "password": password}, **options)


def test_the_first_account_needs_the_printed_code_even_where_sign_up_is_open(tmp_path):
    with Studio(tmp_path, open_sign_up=True) as studio:
        assert f"The studio is at {studio.url}" in studio.log.read_text()
        assert [register(studio.url, "early", code).status_code for code in ("", "0" * 32)] == [403, 403]
        assert Browser(studio.url).register("admin", studio.code).ok("GET", "/me")["user"]["admin"]
        assert register(studio.url, "second", studio.code).status_code == 403
        assert not Browser(studio.url).register("visitor").ok("GET", "/me")["user"]["admin"]
        assert register(studio.url, "admin").status_code == 409


def test_an_invitation_is_needed_and_works_once(studio, admin):
    assert "needs an invitation" in register(studio.url, "uninvited").json()["message"]
    code = admin.ok("POST", "/invitations", {"course_id": (course_id := admin.course())})["code"]
    assert "10 to 256" in register(studio.url, "invited", code, "short").json()["message"]
    assert register(studio.url, "admin", code).status_code == 409
    member = Browser(studio.url).register("invited", code)
    assert [course["id"] for course in member.ok("GET", "/courses")] == [course_id]
    assert register(studio.url, "another", code).status_code == 403
    assert [member.post("/invitations", json={"course_id": at}).status_code for at in ("", course_id)] == [403, 403]


def test_an_invitation_ends_with_its_senders_ownership(admin):
    owner, guest, course_id = admin.invite("owner"), admin.invite("guest"), admin.course()
    admin.ok("PUT", f"/courses/{course_id}/members/{owner.name}", {"owner": True})
    first, second = (owner.ok("POST", "/invitations", {"course_id": course_id})["code"] for _ in range(2))
    assert guest.ok("POST", "/invitations/acceptance", {"code": first}) == {"course_id": course_id}
    admin.ok("DELETE", f"/courses/{course_id}/members/{owner.name}")
    assert owner.post("/invitations/acceptance", json={"code": second}).status_code == 403


def test_the_cookie_is_out_of_reach_and_the_database_holds_no_secret(studio, admin):
    browser = Browser(studio.url)
    cookie = log_in(browser, "ADMIN", headers={"Origin": "https://localhost"}).headers["set-cookie"]
    assert {"httponly", "secure", "samesite=strict"} <= set(cookie.lower().split("; "))
    dump = "\n".join(sqlite3.connect(studio.store / ".database/records.sqlite").iterdump())
    assert "$argon2id$" in dump
    assert PASSWORD not in dump and cookie.split(";")[0].partition("=")[2] not in dump


def test_a_request_that_another_site_could_send_changes_nothing(studio, admin):
    user = admin.invite("user")
    with httpx.Client(base_url=user.base_url, cookies=user.cookies, trust_env=False) as forger:
        assert forger.post("/courses", json={"name": "Forged"}).status_code == 403
        assert forger.post("/courses", json={"name": "Forged"}, auth=("proxy", "secret")).status_code == 403
        assert (
            forger.post("/courses", json={"name": "Forged"}, headers={"Authorization": "Bearer x"}).status_code == 401
        )
        assert log_in(forger, "admin").status_code == 403
        asked = {"Origin": "http://localhost:1", "Access-Control-Request-Method": "POST"}
        assert "access-control-allow-origin" not in forger.options("/courses", headers=asked).headers
    assert user.ok("GET", "/courses") == []


def test_guessing_is_throttled_and_tells_no_names(studio, admin):
    user, guesser = admin.invite("user"), Browser(studio.url)
    assert log_in(guesser, "nobody", "a guess").json() == log_in(guesser, user.name, "a guess").json()
    assert [log_in(guesser, user.name, "a guess").status_code for _ in range(5)] == [401] * 4 + [429]
    assert log_in(guesser, user.name).status_code == 429
    elsewhere = httpx.HTTPTransport(local_address="127.0.0.2")
    with httpx.Client(base_url=user.base_url, headers=user.headers, transport=elsewhere, trust_env=False) as owner:
        assert log_in(owner, user.name).is_success


def test_a_new_password_ends_other_logins_but_no_token(studio, admin):
    user, other = admin.invite("user"), Browser(studio.url)
    log_in(other, user.name)
    token = user.ok("POST", "/tokens", {"label": "scripts"})
    as_program = {"headers": {"Authorization": f"Bearer {token['secret']}"}}
    assert user.put("/me/password", json={"password": "a guess", "new_password": "x" * 12}).status_code == 403
    user.ok("PUT", "/me/password", {"password": PASSWORD, "new_password": "一个足够长的新密码啊啊"})
    assert [each.status_code for each in (user.get("/me"), other.get("/me"), other.get("/me", **as_program))] == [
        200,
        401,
        200,
    ]
    assert [log_in(other, user.name, each).status_code for each in (PASSWORD, "一个足够长的新密码啊啊")] == [401, 204]
    user.ok("DELETE", f"/tokens/{token['token']['id']}")
    assert other.get("/me", **as_program).status_code == 401


def test_a_copy_of_the_cookie_is_useless_after_logging_out(admin):
    user = admin.invite("user")
    copy = dict(user.cookies)
    user.ok("POST", "/logout")
    user.cookies = copy
    assert user.get("/me").status_code == 401


def test_the_operator_can_reset_a_forgotten_password(studio, admin):
    user = admin.invite("user")
    code = ktrans("token", "reset", user.name, variables=studio.variables).stdout.strip()
    assert register(studio.url, "admin", code).status_code == 403
    assert register(studio.url, user.name, code, "another password").is_success
    assert user.get("/me").status_code == 401
    assert log_in(user, user.name, "another password").is_success


def test_deleting_an_account_takes_its_own_courses_and_leaves_the_shared(studio, admin, video):
    user = admin.invite("user")
    own, shared = user.course("Own"), user.course("Shared")
    user.ok("POST", f"/courses/{own}/uploads?name=lecture.mp4", content=video.read_bytes())
    user.ok("PUT", f"/courses/{shared}/members/admin", {})
    assert user.post("/me/deletion", json={"password": "a guess"}).status_code == 403
    assert "only owner of “Shared”" in user.post("/me/deletion", json={"password": PASSWORD}).json()["message"]
    assert (studio.store / "courses" / own).exists()
    user.ok("PUT", f"/courses/{shared}/members/admin", {"owner": True})
    user.ok("POST", "/me/deletion", {"password": PASSWORD})
    assert not (studio.store / "courses" / own).exists()
    assert [each["user"]["name"] for each in admin.ok("GET", f"/courses/{shared}")["members"]] == ["admin"]
    assert log_in(user, user.name).status_code == 401
