"""Each victim is frozen until the job is waiting for it, and only then killed, so that no kill can miss."""

import signal

import pytest

from tests.rpc.lecture import MEMORY, output, script_of, submit, translations
from tests.rpc.processes import STAGES, until


def job_held_by(cluster, lecture, frozen, stage):
    frozen.signal(signal.SIGSTOP)
    job = submit(cluster.client, lecture)
    until(lambda: cluster.orchestrator.metric("ktrans_stage_calls", stage=stage), cluster.orchestrator.tail)
    return job


def until_interrupted(cluster, job):
    until(lambda: job.id in [line["job_id"] for line in cluster.orchestrator.logged("a step was interrupted")])


def result(client, job):
    return output(client, job), script_of(client, job)


def readings(cluster, job):
    return [
        line
        for line in cluster.stages["ocr"].logged("call")
        if (line.get("job_id"), line["method"]) == (job.id, "Read")
    ]


def test_an_undisturbed_job_is_translated(undisturbed):
    assert translations(undisturbed[1]) == MEMORY


@pytest.mark.parametrize("name", STAGES)
def test_a_job_survives_the_death_of(name, cluster, lecture, undisturbed):
    victim = cluster.stages[name]
    job = job_held_by(cluster, lecture, victim, name)
    victim.kill()
    until_interrupted(cluster, job)
    victim.start().wait_until_ready()
    assert result(cluster.client, job) == undisturbed


def test_a_job_survives_the_death_of_triton(cluster, triton, lecture, undisturbed):
    job = job_held_by(cluster, lecture, triton, "ocr")
    triton.kill()
    until_interrupted(cluster, job)
    with cluster.spares["ocr"] as newcomer:
        until(lambda: newcomer.logged("not ready"), newcomer.tail)
        assert not newcomer.ready(), "a stage is not ready without its networks"
    triton.start().wait_until_ready()
    assert result(cluster.client, job) == undisturbed


def test_a_job_survives_a_crash_of_postgresql(cluster, postgres, lecture, undisturbed):
    job = job_held_by(cluster, lecture, cluster.stages["fusion"], "fusion")
    postgres.kill()
    cluster.stages["fusion"].signal(signal.SIGCONT)
    until_interrupted(cluster, job)
    postgres.start().wait_until_ready()
    assert result(cluster.client, job) == undisturbed


def test_a_job_survives_the_death_of_s3(cluster, seaweed, lecture, undisturbed):
    job = job_held_by(cluster, lecture, cluster.stages["fusion"], "fusion")
    seaweed.kill()
    cluster.stages["fusion"].signal(signal.SIGCONT)
    until_interrupted(cluster, job)
    seaweed.start().wait_until_ready()
    assert result(cluster.client, job) == undisturbed


@pytest.mark.parametrize("restarted", [True, False], ids=["restarted", "never restarted"])
def test_a_job_survives_the_death_of_its_orchestrator_and_reads_nothing_twice(
    restarted, cluster, lecture, first_job, undisturbed
):
    job = job_held_by(cluster, lecture, cluster.stages["fusion"], "fusion")
    # Reading runs ahead of drawing, so it ends while fusion is frozen.
    keyframes = len(readings(cluster, first_job))
    until(lambda: len(readings(cluster, job)) == keyframes and len(kept_readings(cluster, job)) == keyframes)
    heir = cluster.orchestrator if restarted else cluster.another_orchestrator().start().wait_until_ready()
    try:
        cluster.orchestrator.kill()
        cluster.stages["fusion"].signal(signal.SIGCONT)
        if restarted:
            heir.start().wait_until_ready()
        assert result(cluster.connect(cluster.token, heir), job) == undisturbed
        assert len(readings(cluster, job)) == keyframes
        assert heir.metric("ktrans_takeovers_total") == (0 if restarted else 1)
    finally:
        if not restarted:
            heir.kill()
            cluster.orchestrator.start().wait_until_ready()


def kept_readings(cluster, job):
    return cluster.seaweed.keys(f"courses/{job.course_id}/jobs/{job.id}/checkpoints/read")
