"""A real `ktrans serve` on loopback, its users, and a small lecture for them to review."""

import re
import secrets
from pathlib import Path

import httpx

from lectures.filming import film
from lectures.slides import BLUE, Slide, Text
from tests.rpc.processes import KTRANS, Process, Service, free_port, http_get, settings, until

PASSWORD = "a password for the tests"
SIZE = (640, 360)
MARKUP = "<img src=x onerror=alert(1)> is an image tag"
TITLE, STEP, RATE, FOOTER, SECOND_TITLE = (
    "Gradient descent",
    "Take a small step downhill",
    "Choose the learning rate",
    "Machine learning course",
    "Markup in a page",
)
MEMORY = {TITLE: "梯度下降", STEP: "向下迈出一小步", FOOTER: "机器学习课程", SECOND_TITLE: "网页中的标记"}
"""It lacks two of the lecture's blocks, which are then flagged."""
MISSED = Text("Review notes", 420, 60, 22, (246, 246, 246))
"""Too faint to be found without a box round it."""


def film_lecture(path: Path) -> Path:
    """Three keyframes: a slide, a build on it, and another slide with the same footer."""
    footer = Text(FOOTER, 40, 335, 18)
    first = [Text(TITLE, 40, 66, 36, BLUE, bold=True), Text(STEP, 70, 140, 26, bullet="•"), footer, MISSED]
    second = [Text(SECOND_TITLE, 150, 110, 36, BLUE, bold=True), Text(MARKUP, 40, 250, 22), footer]
    slides = [first, [*first, Text(RATE, 70, 195, 26, bullet="•")], second]
    return film(path, [(Slide(texts, size=SIZE), 12) for texts in slides], rate=10)


class Studio(Process):
    """`ktrans serve`, with no service named."""

    metric = Service.metric

    def __init__(self, folder: Path, program=KTRANS, **values):
        self.address, self.metrics_address, web = (f"127.0.0.1:{free_port()}" for _ in range(3))
        self.url, self.store = f"http://{web}", folder / "store"
        command = [program, "serve", f"--listen={self.address}", f"--metrics={self.metrics_address}", f"--web={web}"]
        variables = settings(store=self.store, **values)
        super().__init__(command, folder / "serve.log", lambda: http_get(web, "/api/welcome"), variables)

    def __enter__(self):
        try:
            return self.start().wait_until_ready()
        except BaseException:
            self.kill()
            raise

    def __exit__(self, failed, *_):
        self.kill()
        if failed:
            print(self.tail())

    @property
    def code(self):
        return re.findall(r"one-time code for the first account is (\w+)", self.log.read_text())[-1]

    def readings(self):
        """How often the pipeline has asked for a scan or for OCR, whether or not it had the answer already."""
        return sum(self.metric("ktrans_checkpoints_total", step=step) for step in ("scan", "read", "follow"))


class Browser(httpx.Client):
    """Calls the API as the page does: with a cookie, and the header that shows that it is no forgery."""

    def __init__(self, url):
        super().__init__(base_url=f"{url}/api", headers={"X-Requested-With": "test"}, timeout=240, trust_env=False)
        self.url = url

    def ok(self, method, path, json=None, **options):
        response = self.request(method, path, json=json, **options)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def register(self, name, code=""):
        self.ok("POST", "/register", {"name": name, "password": PASSWORD, "code": code})
        self.name = name
        return self

    def invite(self, role, course_id=""):
        code = self.ok("POST", "/invitations", {"course_id": course_id})["code"]
        return Browser(self.url).register(f"{role}-{secrets.token_hex(3)}", code)

    def course(self, name="Optimisation", memory=MEMORY):
        course_id = self.ok("POST", "/courses", {"name": name})["id"]
        pairs = [{"source": source, "target": target} for source, target in memory.items()]
        self.ok("PATCH", f"/courses/{course_id}/wording/zh/memory", {"put": pairs})
        return course_id

    def submit(self, course_id, path, name=None, **options):
        upload = self.ok(
            "POST", f"/courses/{course_id}/uploads", params={"name": name or path.name}, content=path.read_bytes()
        )
        order = {"upload_id": upload["id"], "target_language": "zh", "source_language": "en", "translator": "none"}
        return Lecture(self, self.ok("POST", "/jobs", order | options))


class Lecture:
    """One job, as one user reviews it. Keyframes are given by their number."""

    def __init__(self, browser, job):
        self.browser, self.job, self.id, self.course_id = browser, job, job["id"], job["course_id"]
        self.path = f"/jobs/{self.id}"

    def settled(self):
        job = until(lambda: (job := self.browser.ok("GET", self.path))["state"] not in ("queued", "running") and job)
        assert not job["failure"], job["failure"]
        return self

    def rendered(self):
        self.browser.ok("POST", f"{self.path}/render")
        return self.settled()

    def outline(self):
        return self.browser.ok("GET", f"{self.path}/outline")

    def keyframe(self, number):
        return f"{self.path}/keyframes/{self.outline()['keyframes'][number]['time']}"

    def blocks(self, number):
        return {block["source"]: block for block in self.browser.ok("GET", self.keyframe(number))["blocks"]}

    def try_edit(self, number, block, **changes):
        path = f"{self.keyframe(number)}/blocks/{block['track_id']}"
        return self.browser.patch(path, json={"version": block["version"], **changes})

    def edit(self, number, text, /, **changes):
        response = self.try_edit(number, self.blocks(number)[text], **changes)
        assert response.is_success, response.text
        return response.json()

    def approve(self, *numbers, **verdict):
        keyframes = self.outline()["keyframes"]
        seen = [{key: keyframes[at][key] for key in ("time", "version")} for at in numbers or range(len(keyframes))]
        verdict = verdict or {"picture": True, "wording": True}
        return self.browser.ok("POST", f"{self.path}/approvals", {"keyframes": seen, **verdict})
