"""Times the studio in Chromium: opening a lecture of 300 keyframes, and Save until the redrawn picture shows.

Reading 300 keyframes would take minutes and is not what is timed. So the video repeats two slides of five builds,
the pipeline reads the first round, and its tracks are copied to the other rounds.
"""

import argparse
import statistics
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ktrans.client import Client
from ktrans.contracts.orchestrator import CreateJobRequest, GetScriptRequest, JobOptions, UpdateScriptRequest
from ktrans.contracts.script import Scene, Script, Slide, Track
from ktrans.contracts.timing import SECOND, Appearance, Span
from lectures import slides
from lectures.filming import film
from tests.gateway.studio import Browser, Studio
from tests.web.chromium import chromium, open_window

KEYFRAMES, SIZE, RATE, FRAMES = 300, (1280, 720), 5, 5
OPEN_TARGET_MS, SAVE_TARGET_MS = 1000, 300
PAGES = [
    {
        "Gradient descent": "梯度下降",
        "Start from a random point": "从随机的一点出发",
        "Measure the slope of the loss": "测量损失函数的斜率",
        "Take a small step downhill": "沿下坡方向迈出一小步",
        "Repeat until nothing changes": "重复直到不再变化",
        "Check the result on new data": "在新数据上检验结果",
    },
    {
        "Choosing a learning rate": "选择学习率",
        "Too large, and the loss jumps about": "过大则损失来回跳动",
        "Too small, and training takes days": "过小则训练耗时数日",
        "Warm up over the first steps": "在最初几步预热",
        "Decay it towards the end": "在结束前逐渐衰减",
        "Plot the curve every time": "每次都画出曲线",
    },
]
NOTE_PRESSES = """for (const kind of ['keydown', 'click'])
    addEventListener(kind, (event) => (window.pressed = event.timeStamp), true)"""
SHOWN = """async ([revision, since]) => {
    const after = () => document.querySelector(`img[src$="after?revision=${revision}"]`)
    while (!(after()?.complete && after().naturalWidth && document.querySelector('#translation')))
        await new Promise(requestAnimationFrame)
    await after().decode()
    await new Promise(requestAnimationFrame)
    return performance.now() - (since ? window[since] : 0)
}"""
"""Milliseconds until the frame that holds the picture, from the navigation's start or from a noted time."""


def shots() -> list[slides.Slide]:
    built = []
    for number, (title, *points) in enumerate(PAGES):
        texts = [slides.Text(title, 80, 120, 54, slides.BLUE, bold=True)]
        for row, words in enumerate(points):
            texts.append(slides.Text(words, 130, 230 + 40 * number + 85 * row, 38, bullet="•"))
            built.append(slides.Slide(list(texts), size=SIZE))
    return built


def repeated(script: Script, rounds: int, period: int) -> Script:
    count = max(track.id for track in script.tracks)

    def track_in(turn: int, track: Track) -> Track:
        later = turn * period
        appearances = [
            Appearance(
                Span(each.span.start + later, each.span.end + later),
                [replace(sample, time=sample.time + later) for sample in each.samples],
            )
            for each in track.appearances
        ]
        absent_at = None if track.absent_at is None else track.absent_at + later
        moved = replace(track, id=track.id + turn * count, read_at=track.read_at + later, absent_at=absent_at)
        return replace(moved, appearances=appearances)

    def slide_in(turn: int, slide: Slide) -> Slide:
        scenes = [Scene(s.time + turn * period, [at + turn * count for at in s.track_ids]) for s in slide.scenes]
        return Slide(scenes, [at + turn * count for at in slide.track_ids])

    builds = {track.read_at for track in script.tracks}
    own = [replace(s, scenes=[scene for scene in s.scenes if scene.time in builds]) for s in script.slides]
    return replace(
        script,
        tracks=[track_in(turn, track) for turn in range(rounds) for track in script.tracks],
        slides=[slide_in(turn, slide) for turn in range(rounds) for slide in own],
    )


def long_lecture(studio: Studio, user: Browser, folder: Path) -> str:
    pictures = [each.picture() for each in shots()]
    rounds, seconds = KEYFRAMES // len(pictures), len(pictures) * FRAMES // RATE
    video = film(folder / "lecture.mp4", [(each, FRAMES) for each in pictures] * rounds, RATE, audio=False)
    course_id = user.course(memory=PAGES[0] | PAGES[1])
    with Client(studio.address, user.ok("POST", "/tokens", {})["secret"]) as client:
        options = JobOptions("zh", "en", "none", ignore=[f"{seconds}-"])
        job = client.create_job(CreateJobRequest(client.upload(course_id, video).id, options, review=True))
        client.wait(job.id)
        read = client.api.get_script(GetScriptRequest(job.id))
        script = repeated(read.script, rounds, seconds * SECOND)
        client.api.update_script(UpdateScriptRequest(job.id, script, read.revision))
    return job.id


def report(what: str, times: list[float], target: int) -> bool:
    median = statistics.median(times)
    print(f"{what}: median {median:.0f} ms of {len(times)}, against a target of {target}")
    print(f"  first {times[0]:.0f}, slowest {max(times):.0f}")
    return median < target


def measure(studio: Studio, user: Browser, job_id: str, opens: int, saves: int) -> bool:
    job = user.ok("GET", f"/jobs/{job_id}")
    opening, loading, saving, revision = [], [], [], job["revision"]
    with chromium() as browser:
        for _ in range(opens):
            # A new window each time, so that nothing comes from the browser's cache.
            with open_window(browser, studio.url, user) as window:
                page = window.new_page()
                page.goto(f"/#/jobs/{job_id}", wait_until="commit")
                loading.append(page.evaluate(SHOWN, [revision, None]))
            with open_window(browser, studio.url, user) as window:
                page = window.new_page()
                page.add_init_script(NOTE_PRESSES)
                page.goto(f"/#/courses/{job['course_id']}")
                page.get_by_role("link", name="Review", exact=True).click()
                opening.append(page.evaluate(SHOWN, [revision, "pressed"]))
        keyframes = user.ok("GET", f"/jobs/{job_id}/outline")["keyframes"]
        page = open_window(browser, studio.url, user).new_page()
        page.add_init_script(NOTE_PRESSES)
        for turn, keyframe in enumerate(keyframes[:: len(keyframes) // saves + 1]):
            page.goto(f"/#/jobs/{job_id}?time={keyframe['time']}")
            page.locator(f'img[src*="/{keyframe["time"]}/pictures/after"]').wait_for()
            page.locator("#translation").fill(f"第{turn + 1}次修改后的译文")
            # A person types for longer than the thumbnails and the next keyframe take to load.
            page.wait_for_timeout(1500)
            page.keyboard.press("Enter")
            saving.append(page.evaluate(SHOWN, [revision + turn + 1, "pressed"]))
    print(f"{len(keyframes)} keyframes at {SIZE[0]}×{SIZE[1]}, six blocks a slide")
    print(f"Open by its address, loading the whole page too: median {statistics.median(loading):.0f} ms")
    return report("Open from its course", opening, OPEN_TARGET_MS) & report("Save to redraw", saving, SAVE_TARGET_MS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--opens", type=int, default=7)
    parser.add_argument("--saves", type=int, default=20)
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder, Studio(Path(folder)) as studio:
        user = Browser(studio.url).register("reviewer", studio.code)
        met = measure(studio, user, long_lecture(studio, user, Path(folder)), arguments.opens, arguments.saves)
    raise SystemExit(not met)


if __name__ == "__main__":
    main()
