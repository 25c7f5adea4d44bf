from datetime import UTC, datetime, timedelta

import pytest

from ktrans.contracts import orchestrator as api
from ktrans.contracts.translation import Pair, Wording
from ktrans.errors import (
    CredentialsError,
    ExistsError,
    ForbiddenError,
    InputError,
    NotFoundError,
    StateError,
    UsageError,
)
from tests.orchestrator.api.strangers import check_strangers
from tests.rpc.lecture import output, submit
from tests.rpc.processes import ktrans, until


def is_refused(client):
    try:
        client.api.describe(api.DescribeRequest())
    except CredentialsError:
        return True
    return False


def test_strangers_get_nothing_from_any_method(site, client, blank):
    job = client.wait(submit(client, blank).id)
    check_strangers(client, job, site.new_user(), [site.client(""), site.client("ktrans_guess")])


def test_an_administrator_sees_no_course_of_others(site, client):
    with pytest.raises(NotFoundError):
        site.admin.api.get_course(api.GetCourseRequest(client.course("Private")))


def test_a_member_shares_the_jobs_until_removed(site, client, blank):
    other, job = site.new_user(), submit(client, blank)
    client.api.add_member(api.AddMemberRequest(job.course_id, other.name.upper()))
    assert output(other, job) == output(client, job)
    for refused in (
        lambda: other.api.add_member(api.AddMemberRequest(job.course_id, other.name, owner=True)),
        lambda: other.api.remove_member(api.RemoveMemberRequest(job.course_id, client.name)),
        lambda: other.api.delete_course(api.DeleteCourseRequest(job.course_id)),
    ):
        with pytest.raises(ForbiddenError):
            refused()
    client.api.remove_member(api.RemoveMemberRequest(job.course_id, other.name))
    with pytest.raises(NotFoundError):
        other.api.get_job(api.GetJobRequest(job.id))


def test_a_course_always_has_an_owner(site, client):
    other, course = site.new_user(), client.course("Algorithms")
    with pytest.raises(StateError):
        client.api.remove_member(api.RemoveMemberRequest(course, client.name))
    with pytest.raises(StateError):
        client.api.add_member(api.AddMemberRequest(course, client.name, owner=False))
    client.api.add_member(api.AddMemberRequest(course, other.name, owner=True))
    client.api.remove_member(api.RemoveMemberRequest(course, client.name))
    assert [each.user.name for each in other.api.get_course(api.GetCourseRequest(course)).course.members] == [
        other.name
    ]


def test_deleting_a_course_deletes_its_jobs_and_blobs(site, client, blank):
    job = client.wait(submit(client, blank).id)
    assert site.blobs(job.course_id)
    client.api.delete_course(api.DeleteCourseRequest(job.course_id))
    assert not site.blobs(job.course_id) and not list(client.jobs())


def test_a_token_can_be_revoked_and_can_expire(site, client):
    made = client.api.create_token(api.CreateTokenRequest("build server"))
    assert not is_refused(site.client(made.secret))
    client.api.revoke_token(api.RevokeTokenRequest(made.token.id))
    assert is_refused(site.client(made.secret)) and not is_refused(client)
    end = datetime.now(UTC) + timedelta(seconds=3)
    brief = site.client(client.api.create_token(api.CreateTokenRequest(expire_time=end)).secret)
    until(lambda: is_refused(brief))
    assert datetime.now(UTC) >= end


def test_no_token_is_stored(site):
    files = list((site.store / ".database").iterdir())
    assert any(b"admin" in path.read_bytes() for path in files)
    assert not any(site.token.encode() in path.read_bytes() for path in files)


def test_the_command_issues_lists_and_revokes_tokens(site):
    second = site.client(ktrans("token", "create", "second", "--label=laptop", variables=site.variables).stdout.strip())
    assert [each.api.describe(api.DescribeRequest()).user.admin for each in (site.admin, second)] == [True, False]
    (line,) = (
        line for line in ktrans("token", "list", variables=site.variables).stdout.splitlines() if "laptop" in line
    )
    ktrans("token", "revoke", line.split()[0], variables=site.variables)
    assert is_refused(second)


def test_a_name_is_taken_in_any_case(site, client):
    with pytest.raises(ExistsError):
        site.admin.api.create_user(api.CreateUserRequest(client.name.upper()))


@pytest.mark.parametrize("name", ["", " ", "two\nlines", "nul\0", "x" * 256])
def test_a_bad_name_is_refused(site, client, name):
    with pytest.raises(InputError):
        client.api.create_course(api.CreateCourseRequest(name))
    with pytest.raises(InputError):
        site.admin.api.create_user(api.CreateUserRequest(name))


@pytest.mark.parametrize("translator", ["/etc", "google-t5/t5-small", "http://127.0.0.1:1/v1"])
def test_a_caller_cannot_name_a_path_or_a_url(client, blank, translator):
    assert client.api.describe(api.DescribeRequest()).translators == ["auto", "none"]
    options = api.JobOptions("zh", translator=translator)
    with pytest.raises(UsageError, match="not offered"):
        submit(client, blank, options=options)
    with pytest.raises(UsageError, match="not offered"):
        client.api.translate_image(api.TranslateImageRequest(client.course("Algorithms"), blank.read_bytes(), options))


def test_a_playlist_is_no_upload_and_a_name_is_no_path(client, lecture, blank, tmp_path):
    course = client.course("Algorithms")
    (playlist := tmp_path / "list.mp4").write_text(f"ffconcat version 1.0\nfile '{lecture}'\n")
    with pytest.raises(InputError, match="not a video"):
        client.upload(course, playlist)
    request = api.UploadMediaRequest(course, "../../slide.png", blank.read_bytes())
    assert client.api.upload_media(iter([request])).upload.name == "slide.png"


def test_wording_is_kept_by_course_and_language(client):
    course = client.course("Algorithms")
    put = Wording([Pair("Heap", "堆积"), Pair("Tree", "树")], [Pair("Heap", "Heap")])
    client.api.update_wording(api.UpdateWordingRequest(course, "Chinese", put))
    change = api.UpdateWordingRequest(course, "zh", Wording([Pair("Heap", "堆")]), Wording([Pair("Tree", "")]))
    client.api.update_wording(change)
    assert client.api.get_wording(api.GetWordingRequest(course, "zh-CN")).wording == Wording(
        [Pair("Heap", "堆")], put.glossary
    )
    for elsewhere in (api.GetWordingRequest(course, "de"), api.GetWordingRequest(client.course("Other"), "zh")):
        assert client.api.get_wording(elsewhere).wording == Wording()
