"""Calls every public method as someone who must get nothing. The cluster's tests do so too."""

import pytest

from ktrans.contracts import orchestrator as api
from ktrans.errors import CredentialsError, ForbiddenError, NotFoundError
from ktrans.rpc.methods import methods
from tests.rpc.lecture import OPTIONS, WORDING, script_of

OWN = {"describe", "create_token", "list_tokens", "create_course", "list_courses"}
"""These name nothing of anyone else's."""


def check_strangers(member, job, outsider, nobodies):
    """`job` is done, and is the member's. The outsider has a token and no course; the nobodies have no good token."""
    requests = _requests(member, job)
    assert set(requests) == {method.attribute for method in methods("orchestrator", api.OrchestratorApi)}
    before = _seen(member, job)
    for name, request in requests.items():
        for nobody in nobodies:
            with pytest.raises(CredentialsError):
                _call(nobody, name, request)
        if name not in OWN:
            with pytest.raises(ForbiddenError if name == "create_user" else NotFoundError):
                _call(outsider, name, request)
    assert not list(outsider.jobs()) and not outsider.api.list_courses(api.ListCoursesRequest()).courses
    tokens = outsider.api.list_tokens(api.ListTokensRequest()).tokens
    assert requests["revoke_token"].token_id not in [token.id for token in tokens]
    assert _seen(member, job) == before


def _requests(member, job):
    course, name = job.course_id, member.api.describe(api.DescribeRequest()).user.name
    token = member.api.list_tokens(api.ListTokensRequest()).tokens[0]
    return {
        "describe": api.DescribeRequest(),
        "create_user": api.CreateUserRequest("intruder", admin=True),
        "create_token": api.CreateTokenRequest(),
        "list_tokens": api.ListTokensRequest(),
        "revoke_token": api.RevokeTokenRequest(token.id),
        "create_course": api.CreateCourseRequest("Theirs"),
        "get_course": api.GetCourseRequest(course),
        "list_courses": api.ListCoursesRequest(),
        "delete_course": api.DeleteCourseRequest(course),
        "add_member": api.AddMemberRequest(course, name),
        "remove_member": api.RemoveMemberRequest(course, name),
        "get_wording": api.GetWordingRequest(course, "zh"),
        "update_wording": api.UpdateWordingRequest(course, "zh", WORDING),
        "upload_media": [api.UploadMediaRequest(course, "lecture.mp4", b"data")],
        "create_job": api.CreateJobRequest(job.upload.id, OPTIONS),
        "get_job": api.GetJobRequest(job.id),
        "list_jobs": api.ListJobsRequest(course),
        "watch_job": api.WatchJobRequest(job.id),
        "cancel_job": api.CancelJobRequest(job.id),
        "delete_job": api.DeleteJobRequest(job.id),
        "get_script": api.GetScriptRequest(job.id),
        "update_script": api.UpdateScriptRequest(job.id, script_of(member, job), 1),
        "render_job": api.RenderJobRequest(job.id),
        "download": api.DownloadRequest(job.id, source=True),
        "translate_image": api.TranslateImageRequest(course, b"data", OPTIONS),
    }


def _call(client, name, request):
    answer = getattr(client.api, name)(iter(request) if isinstance(request, list) else request)
    return next(answer) if name in ("watch_job", "download") else answer


def _seen(member, job):
    return (
        list(member.jobs(job.course_id)),
        member.api.get_course(api.GetCourseRequest(job.course_id)),
        member.api.get_wording(api.GetWordingRequest(job.course_id, "zh")),
    )
