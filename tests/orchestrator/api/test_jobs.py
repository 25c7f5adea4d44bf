import io
import signal
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from threading import Event

import numpy as np
import pytest
from PIL import Image

from ktrans.contracts import orchestrator as api
from ktrans.contracts import wire
from ktrans.contracts.orchestrator import JobState
from ktrans.contracts.translation import Origin, Pair, Translation, Wording
from ktrans.errors import ConflictError, ExistsError, InputError, LimitError, NotFoundError, StateError, UsageError
from ktrans.orchestrator.database.engine import Database
from ktrans.orchestrator.database.tables import OrphanedBlobRow, now
from ktrans.rpc.client import open_channel
from ktrans.script.file import load_script
from ktrans.settings import Settings
from ktrans.storage.blobs import BlobStore
from lectures.filming import film, write_memory
from tests.rpc.lecture import MEMORY, OPTIONS, WORDING, output, pixels, script_of, submit, translations
from tests.rpc.processes import ktrans, settings, until


def state(client, job):
    return client.api.get_job(api.GetJobRequest(job.id)).job.state


def steps(site):
    """How often each step has really been done."""
    names = ("scan", "read", "translate", "draw", "render")
    return np.array([site.server.metric("ktrans_checkpoints_total", step=step, result="miss") for step in names])


def retitled(script, text):
    first, *rest = script.tracks
    return replace(script, tracks=[replace(first, translation=Translation(text, Origin.EDITOR)), *rest])


def test_a_job_pauses_for_review_and_renders_the_edit(site, client, lecture, tmp_path):
    job = client.wait(submit(client, lecture, review=True).id)
    assert (job.state, job.revision, job.tracks, job.flagged_tracks) == (JobState.IN_REVIEW, 1, 4, 1)
    with pytest.raises(StateError):
        client.download(job.id, tmp_path / "early.mp4")
    client.api.render_job(api.RenderJobRequest(job.id))
    (tmp_path / "before.mp4").write_bytes(output(client, job))
    done = steps(site)

    edited = retitled(script_of(client, job), "排序方法")
    assert client.api.update_script(api.UpdateScriptRequest(job.id, edited, 1)).revision == 2
    assert client.api.render_job(api.RenderJobRequest(job.id)).job.rendered_revision == 1
    (tmp_path / "after.mp4").write_bytes(output(client, job))

    assert client.wait(job.id).rendered_revision == 2
    assert list(steps(site) - done) == [0, 0, 0, 1, 1], "one slide is drawn, and nothing is read"
    changed = np.abs(pixels(tmp_path / "after.mp4").astype(int) - pixels(tmp_path / "before.mp4")).max(axis=3) > 100
    assert changed[0, :120].any() and not changed[0, 120:].any() and not changed[-1].any()


def test_of_two_edits_of_one_revision_one_is_refused(client, slide):
    job = client.wait(submit(client, slide, review=True).id)
    script = script_of(client, job)
    with ThreadPoolExecutor() as pool:
        edits = {
            t: pool.submit(client.api.update_script, api.UpdateScriptRequest(job.id, retitled(script, t), 1))
            for t in "甲乙"
        }
    (won,) = (text for text, edit in edits.items() if not edit.exception())
    assert [type(edit.exception()) for text, edit in edits.items() if text != won] == [ConflictError]
    assert script_of(client, job).tracks[0].translation.text == won
    for bad in (replace(script, source_digest="0" * 64), replace(script, tracks=script.tracks * 2)):
        with pytest.raises(InputError):
            client.api.update_script(api.UpdateScriptRequest(job.id, bad, 2))


def test_one_key_makes_one_job(client, blank):
    course = client.course("Algorithms")
    with ThreadPoolExecutor() as pool:
        jobs = list(pool.map(lambda _: submit(client, blank, course, idempotency_key="week 1"), range(4)))
    assert {job.id for job in jobs} == {job.id for job in client.jobs()} and len(list(client.jobs())) == 1
    with pytest.raises(ExistsError):
        submit(client, blank, idempotency_key="week 1", review=True)


def test_pages_hold_each_job_once_while_others_come(client, blank):
    made = [submit(client, blank).id for _ in range(5)]
    first = client.api.list_jobs(api.ListJobsRequest(page_size=3))
    submit(client, blank)
    second = client.api.list_jobs(api.ListJobsRequest(page_size=3, page_token=first.next_page_token))
    assert [job.id for job in first.jobs + second.jobs] == made[::-1] and not second.next_page_token
    with pytest.raises(InputError):
        client.api.list_jobs(api.ListJobsRequest(page_token="page 2"))


def test_a_cancelled_job_stops_and_can_be_taken_up_again(site, client, lecture, blank):
    with site.holding_videos():
        job = submit(client, lecture)
        watched = client.watch(job.id)
        until(lambda: next(watched).state is JobState.RUNNING)
        with pytest.raises(StateError):
            client.api.render_job(api.RenderJobRequest(job.id))
        client.api.cancel_job(api.CancelJobRequest(job.id))
        assert list(watched)[-1].state is JobState.CANCELLED
    # One job runs at a time, so this one is done only after the other has stopped.
    client.wait(submit(client, blank).id)
    assert state(client, job) is JobState.CANCELLED
    client.api.render_job(api.RenderJobRequest(job.id))
    assert client.wait(job.id).state is JobState.DONE
    with pytest.raises(StateError):
        client.api.cancel_job(api.CancelJobRequest(job.id))


def test_deleting_a_running_job_leaves_no_blob(site, client, lecture, blank):
    with site.holding_videos():
        job = submit(client, lecture)
        until(lambda: site.server.metric("ktrans_stage_calls", stage="keyframes"))
        client.api.delete_job(api.DeleteJobRequest(job.id))
    client.wait(submit(client, blank, client.course("Other")).id)
    assert not site.blobs(job.course_id)
    with pytest.raises(NotFoundError):
        state(client, job)


def test_an_upload_goes_with_its_last_job(site, client, blank):
    first = submit(client, blank)
    second = client.create_job(api.CreateJobRequest(first.upload.id, api.JobOptions("de", translator="none")))
    client.wait(first.id)
    client.api.delete_job(api.DeleteJobRequest(first.id))
    assert output(client, second)
    client.api.delete_job(api.DeleteJobRequest(second.id))
    assert not site.blobs(first.course_id)


def test_a_backlog_is_limited_and_starves_nobody(site, client, lecture, blank):
    other = site.new_user()
    with site.holding_videos():
        running = submit(client, lecture)
        until(lambda: state(client, running) is JobState.RUNNING)
        request = api.CreateJobRequest(client.upload(running.course_id, blank).id, OPTIONS)
        backlog = [client.create_job(request) for _ in range(29)]
        with pytest.raises(LimitError, match="30 jobs"):
            client.create_job(request)
        until(lambda: site.server.metric("ktrans_jobs", state="queued") == 29)
        latecomer = submit(other, blank)
    other.wait(latecomer.id)
    client.wait(backlog[-1].id)
    ended = [line["job_id"] for line in site.server.logged("ended")]
    # Each free place goes to either user, as by a coin: it would take 29 heads to fail this.
    assert ended.index(latecomer.id) < ended.index(backlog[-1].id)


def test_a_failure_names_its_cause_and_the_job_can_be_tried_again(site, client, lecture):
    upload = client.upload(course := client.course("Algorithms"), lecture)
    (blob,) = site.blobs(course)
    blob.unlink()
    job = client.create_job(api.CreateJobRequest(upload.id, OPTIONS, review=True))
    with pytest.raises(InputError, match="has no blob"):
        client.wait(job.id)
    assert state(client, job) is JobState.FAILED
    blob.write_bytes(lecture.read_bytes())
    client.api.render_job(api.RenderJobRequest(job.id))
    job = client.wait(job.id)
    assert (job.state, job.failure) == (JobState.IN_REVIEW, None)


@pytest.mark.parametrize(
    "asked",
    [
        {"options": api.JobOptions("Klingon poetry")},
        {"options": api.JobOptions("zh", ignore=["here"])},
        {"output_suffix": "/../x"},
    ],
)
def test_bad_options_are_refused_at_once(client, blank, asked):
    with pytest.raises(UsageError):
        submit(client, blank, **asked)


def test_an_upload_past_a_limit_is_refused_and_not_kept(site, client, tmp_path):
    course = client.course("Algorithms")
    (tmp_path / "heavy").write_bytes(bytes(7 << 20))
    (tmp_path / "empty").touch()
    film(tmp_path / "long.mp4", [(np.zeros((64, 64, 3), np.uint8), 11)], rate=1)
    film(tmp_path / "wide.mp4", [(np.zeros((1080, 1920, 3), np.uint8), 1)])
    for name, kind, words in [
        ("heavy", LimitError, "6,291,456 bytes"),
        ("empty", InputError, "empty"),
        ("long.mp4", InputError, "10 s"),
        ("wide.mp4", InputError, "921,600 pixels"),
    ]:
        with pytest.raises(kind, match=words):
            client.upload(course, tmp_path / name)
    assert not site.blobs(course)


def test_an_abandoned_upload_is_not_kept(site, blank):
    course, abandoned = site.admin.course("Abandoned"), Event()

    def requests():
        yield wire.dumps(api.UploadMediaRequest(course, "blank.png", blank.read_bytes()))
        abandoned.wait()

    with open_channel(site.server.address) as channel:
        upload = channel.stream_unary("/ktrans.v1.OrchestratorService/UploadMedia")
        call = upload.future(requests(), metadata=[("authorization", f"Bearer {site.token}")])
        until(lambda: site.blobs(course))
        call.cancel()
        abandoned.set()
        until(lambda: site.server.calls(method="UploadMedia", code="CANCELLED"))
    assert not site.blobs(course)


def test_a_large_file_comes_back_whole_or_by_range(client, tmp_path):
    noise = np.random.default_rng(0).integers(256, size=(720, 1280, 3), dtype=np.uint8)
    Image.fromarray(noise).save(source := tmp_path / "noise.bmp")
    job, data = submit(client, source), source.read_bytes()
    client.download(job.id, tmp_path / "back", source=True)
    assert (tmp_path / "back").read_bytes() == data
    part = list(client.api.download(api.DownloadRequest(job.id, True, 1000, 1_500_000)))
    assert b"".join(each.data for each in part) == data[1000:1_501_000] and part[0].size == len(data)
    with pytest.raises(InputError):
        next(client.api.download(api.DownloadRequest(job.id, True, len(data))))


def test_the_courses_memory_serves_images_and_jobs_unless_a_job_has_its_own(client, slide):
    course = client.course("Algorithms")
    client.api.update_wording(api.UpdateWordingRequest(course, "zh", WORDING))
    answer = client.api.translate_image(api.TranslateImageRequest(course, slide.read_bytes(), OPTIONS))
    assert translations(answer.script) == {"Sorting algorithms": "排序算法"} and not list(client.jobs())
    assert Image.open(io.BytesIO(answer.png)).tobytes() != Image.open(slide).tobytes()
    assert output(client, submit(client, slide, wording=None)) == answer.png
    own = client.wait(submit(client, slide, wording=Wording([Pair("Sorting algorithms", "排序")])).id)
    assert translations(script_of(client, own)) == {"Sorting algorithms": "排序"}
    with pytest.raises(InputError):
        client.api.translate_image(api.TranslateImageRequest(course, b"no image", OPTIONS))


def test_the_command_uses_a_server(site, lecture, tmp_path):
    memory = write_memory(tmp_path / "memory.tsv", MEMORY, "en", "zh")
    command = [
        "translate",
        lecture,
        "--to=zh",
        "--translator=none",
        "--memory",
        memory,
        "--server",
        site.server.address,
    ]
    command += ["-o", tmp_path / "out.mkv", "--script", tmp_path / "script.json"]
    assert ktrans(*command, variables=settings(token="ktrans_guess"), check=False).returncode == 7
    assert "Translated: 3 blocks" in ktrans(*command, variables=settings(token=site.token)).stdout
    assert translations(load_script(tmp_path / "script.json")) == MEMORY
    assert len(pixels(tmp_path / "out.mkv")) == len(pixels(lecture))


def test_blobs_that_a_crash_left_behind_are_swept_up(site):
    for name in ("old", "new"):
        BlobStore(site.store).put(f"courses/{name}/blob", b"data")
    with Database(Settings(store=site.store, database=None)).writing() as session:
        session.add(OrphanedBlobRow(prefix="courses/old", dropped_at=now() - timedelta(hours=1)))
        session.add(OrphanedBlobRow(prefix="courses/new"))
    until(lambda: not site.blobs("old"))
    assert site.blobs("new"), "a call may still be writing there"


@pytest.mark.parametrize(
    ("number", "queue_lost"), [(signal.SIGKILL, False), (signal.SIGTERM, False), (signal.SIGKILL, True)]
)
def test_a_job_outlives_its_server(site, client, lecture, number, queue_lost):
    with site.holding_videos():
        job = submit(client, lecture)
        until(lambda: site.server.metric("ktrans_stage_calls", stage="keyframes"))
        site.server.signal(number)
        site.server.process.wait()
    if queue_lost:
        for path in list(site.store.glob(".database/queue.sqlite*")):
            path.unlink()
    site.server.start()
    client.wait(job.id)
    assert translations(script_of(client, job)) == MEMORY
