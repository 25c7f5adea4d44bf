"""The cluster when nothing fails."""

import json
import math
import re
import subprocess
from contextlib import ExitStack

import pytest
import yaml
from alembic import command
from PIL import Image

from ktrans.contracts import orchestrator as api
from ktrans.orchestrator.database.engine import Database, migrations
from ktrans.settings import Settings
from lectures.filming import film
from lectures.slides import Slide
from tests.cluster.servers import PROGRAMS, run
from tests.orchestrator.api.strangers import check_strangers
from tests.rpc.lecture import MEMORY, NEXT, SIZE, TITLE, output, script_of, submit, translations
from tests.rpc.processes import ROOT, environment, start_all, until


def test_two_replicas_share_one_videos_segments(cluster, tmp_path):
    """Each has to fetch the video from S3 for itself."""
    shots = [(Slide([text], size=SIZE), 700) for text in (TITLE, NEXT)]
    video = film(tmp_path / "long.mp4", shots, rate=120, audio=False)
    pairs = {
        method: (cluster.stages[name], cluster.spares[name])
        for name, method in [("keyframes", "Scan"), ("fusion", "Render")]
    }
    with ExitStack() as stack:
        start_all(stack, [spare for _, spare in pairs.values()])

        def is_shared():
            job = cluster.client.wait(submit(cluster.client, video).id)
            assert set(translations(script_of(cluster.client, job))) == {TITLE.words, NEXT.words}
            return all(
                (job.id, method) in [(line.get("job_id"), line["method"]) for line in replica.logged("call")]
                for method, replicas in pairs.items()
                for replica in replicas
            )

        # The first job may come before the orchestrator has found the new replicas.
        assert any(is_shared() for _ in range(4))


def test_strangers_get_nothing_from_any_method(cluster, lecture):
    job = cluster.client.wait(submit(cluster.client, lecture).id)
    outsider = cluster.connect(cluster.client.api.create_user(api.CreateUserRequest("outsider")).secret)
    check_strangers(cluster.client, job, outsider, [cluster.connect(""), cluster.connect("ktrans_guess")])


def test_a_job_is_rendered_again_from_s3_and_deleted_from_it(cluster, seaweed, lecture, undisturbed):
    client = cluster.client
    job = client.wait(submit(client, lecture, client.course("Brief"), review=True).id)
    client.api.render_job(api.RenderJobRequest(job.id))
    assert output(client, job) == undisturbed[0]
    (part,) = client.api.download(api.DownloadRequest(job.id, offset=10, length=100))
    assert part.data == undisturbed[0][10:110]
    assert seaweed.keys(f"courses/{job.course_id}")
    client.api.delete_job(api.DeleteJobRequest(job.id))
    assert not seaweed.keys(f"courses/{job.course_id}")


def test_a_restored_dump_serves_the_same_users_and_jobs(cluster, postgres, first_job, undisturbed, tmp_path):
    run("pg_dump", "--format=custom", "--file", tmp_path / "dump", cluster.database["KTRANS_DATABASE"])
    run("pg_restore", "--dbname", restored := postgres.new_database("restored"), tmp_path / "dump")
    with cluster.service("orchestrator", {"KTRANS_DATABASE": restored}) as server:
        client = cluster.connect(cluster.token, server.wait_until_ready())
        assert (output(client, first_job), script_of(client, first_job)) == undisturbed


def test_the_migrations_make_the_schema_of_the_tables_on_postgresql(cluster):
    with Database(Settings(database=cluster.database["KTRANS_DATABASE"])).writing() as session:
        command.check(migrations(session.connection()))
        assert session.connection().dialect.name == "postgresql"


def test_the_manuals_grpcurl_example_works(cluster, tmp_path):
    Image.fromarray(Slide([TITLE], size=SIZE).picture()).save(tmp_path / "slide.png")
    (example,) = re.findall(r"```sh\n([^`]*grpcurl[^`]*)```", (ROOT / "docs" / "api.md").read_text())
    variables = environment(KTRANS_TOKEN=cluster.token)
    variables["PATH"] += f":{PROGRAMS}"
    script = example.replace("127.0.0.1:50051", cluster.orchestrator.address)
    printed = subprocess.check_output(
        ["bash", "-euo", "pipefail", "-c", script], cwd=tmp_path, env=variables, text=True
    )
    assert "JOB_STATE_DONE" in printed and "排序算法" in printed


def test_a_job_passes_through_paddleocr_in_its_own_environment(
    cluster, lecture, paddle_models, undisturbed, monkeypatch
):
    engine, usual = cluster.spares["ocr"], cluster.stages["ocr"]
    monkeypatch.setattr(engine, "command", [ROOT / ".venv-paddleocr" / "bin" / "ktrans", *engine.command[1:]])
    chosen = {"KTRANS_PADDLEOCR": paddle_models, "HOME": paddle_models, "HF_HUB_OFFLINE": 1}
    monkeypatch.setattr(engine, "variables", engine.variables | chosen)
    usual.kill()
    try:
        with engine:
            engine.wait_until_ready()
            script = script_of(cluster.client, cluster.client.wait(submit(cluster.client, lecture).id))
            assert engine.calls(method="Read")
    finally:
        usual.start().wait_until_ready()
    assert translations(script) == MEMORY
    for track, expected in zip(script.tracks, undisturbed[1].tracks, strict=True):
        assert track.block.text == expected.block.text
        assert track.style.size == pytest.approx(expected.style.size, rel=0.05)
        assert track.block.lines[0].centres == pytest.approx(expected.block.lines[0].centres, abs=0.05)


def test_every_dashboard_query_has_data_but_the_gpus(cluster, lecture):
    panels = json.loads((ROOT / "deploy" / "grafana" / "dashboards" / "ktrans.json").read_bytes())["panels"]
    queries = [(panel["title"], target["expr"]) for panel in panels for target in panel.get("targets", [])]

    def empty():
        answers = {query: cluster.prometheus.values(query[1].replace("$__rate_interval", "10m")) for query in queries}
        return {title for (title, _), values in answers.items() if not any(map(math.isfinite, values))}

    # A rate needs a rise between two scrapes, and a ratio of hits needs a hit.
    for _ in range(2):
        cluster.client.wait(submit(cluster.client, lecture).id)
        done = cluster.orchestrator.metric("ktrans_video_seconds_total")
        until(lambda done=done: cluster.prometheus.values("ktrans_video_seconds_total > 0") == [done])
    until(lambda: empty() == {"GPU use", "GPU memory", "GPU power"}, empty)
    assert len(queries) > 30


def test_the_alert_rules_pass_their_tests_and_name_real_metrics(cluster, undisturbed):
    folder = ROOT / "deploy" / "prometheus"
    run("promtool", "check", "config", folder / "prometheus.yml")
    run("promtool", "test", "rules", folder / "alerts_test.yml")
    (group,) = yaml.safe_load((folder / "alerts.yml").read_bytes())["groups"]
    for rule in group["rules"]:
        assert f"alertname: {rule['alert']}" in (folder / "alerts_test.yml").read_text()
        for metric in re.findall(r"\b(?:ktrans|nv)_\w+", rule["expr"]):
            until(lambda metric=metric: cluster.prometheus.values(metric), metric.__str__)
