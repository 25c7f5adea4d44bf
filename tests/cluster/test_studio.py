"""The gateway's container, before an orchestrator on PostgreSQL and S3 whose stages are services."""

import re

from tests.cluster.pods import Pods, rendered
from tests.gateway.looking import frames_of, texts_in
from tests.gateway.studio import PASSWORD, RATE, Browser, film_lecture
from tests.rpc.processes import ROOT, http_get, until


def test_a_lecture_is_corrected_through_the_manifests_gateway(cluster, tmp_path):
    pods = Pods(tmp_path, rendered(ROOT / "k8s/overlays/cpu"), {}, {"orchestrator": cluster.orchestrator.address})
    probe = pods.templates["gateway"]["spec"]["containers"][0]["readinessProbe"]["httpGet"]
    address = pods.address("gateway", probe["port"])
    with pods.process("gateway") as gateway:
        until(lambda: http_get(address, probe["path"]), gateway.tail)
        code = re.findall(r"first account is (\w+)", cluster.orchestrator.log.read_text())[-1]
        owner = Browser(f"http://{address}").register("owner", code)
        course_id = owner.course()
        owner.invite("member", course_id).ok("POST", "/me/deletion", {"password": PASSWORD})
        lecture = owner.submit(course_id, film_lecture(tmp_path / "lecture.mp4")).settled()
        owner.ok("POST", f"/courses/{course_id}/regions", {"left": 0, "top": 0.85, "right": 0.6, "bottom": 1})
        lecture.edit(1, RATE, translation="选择学习率", frame={"left": 300, "top": 220, "right": 600, "bottom": 280})
        lecture.edit(1, RATE, translation="写错了")
        owner.ok("POST", f"{lecture.path}/undo")
        assert lecture.approve()["learned"] == 1
        texts = texts_in(frames_of(lecture.rendered(), tmp_path)[18])
        assert texts["选择学习率"].left > 280 and "Machinelearningcourse" in texts
        assert [review["ready"] for review in owner.ok("GET", f"/courses/{course_id}/reviews")] == [True]
        owner.ok("POST", "/me/deletion", {"password": PASSWORD})
