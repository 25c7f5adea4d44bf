"""Photographs every page, with its empty and failed states: `python -m tests.web.screenshots FOLDER`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from ktrans.contracts.geometry import Box
from lectures.filming import film
from lectures.slides import NAVY, RED, WHITE, Slide, Text, rectangle
from tests.gateway.studio import PASSWORD, Browser, Studio
from tests.web.chromium import chromium, open_window

SIZE = (960, 540)
GREY = (110, 116, 128)
PAGES = {
    "Gradient descent": [
        "Start from a random point",
        "Measure the *slope* of the loss",
        "Take a small step downhill",
        "Stop at the bottom",
    ],
    "The learning rate": ["Too large: the loss jumps", "Too small: training crawls"],
}
MEMORY = {
    "Gradient descent": "梯度下降",
    "Start from a random point": "从随机的一点出发",
    "Measure the slope of the loss": "测量损失函数的斜率",
    "Take a small step downhill": "沿下坡方向迈出一小步",
    "The learning rate": "学习率",
    "Too large: the loss jumps": "过大：损失来回跳动",
    "Minimum": "最小值",
    "Introduction to machine learning": "机器学习导论",
}
SETTLE_MS = 900
"""For pictures and animations."""


def valley(picture):
    x = np.linspace(-1, 1, 81)
    curve = np.column_stack([750 + 150 * x, 400 - 230 * x**2]).astype(np.int32)
    cv2.polylines(picture, [curve], False, NAVY, 3, cv2.LINE_AA)
    for point in curve[[4, 14, 22, 29, 35, 40]].tolist():
        cv2.circle(picture, point, 8, RED, -1, cv2.LINE_AA)


def film_course(path):
    shots = []
    for title, points in PAGES.items():
        texts = [Text(title, 48, 68, 42, WHITE, bold=True), Text("Minimum", 750, 445, 22, centred=True)]
        texts.append(Text("Introduction to machine learning", 48, 515, 18, GREY))
        for row, words in enumerate(points):
            texts.append(Text(words, 80, 190 + 70 * row, 30, bullet="•", stress=RED))
            shots.append((Slide(list(texts), shapes=[rectangle(Box(0, 0, SIZE[0], 104), NAVY), valley]), 6))
    return film(path, shots, rate=5)


def tour(studio, page, video, shoot):
    def visit(path, name, sign):
        page.goto(f"/#{path}")
        page.locator(sign).first.wait_for()
        shoot(name)

    visit("/", "first-account", "form")
    user = Browser(studio.url).register("lecturer", studio.code)
    page.reload()
    page.locator("[name=name]").fill("lecturer")
    page.locator("[name=password]").fill("a wrong guess")
    page.keyboard.press("Enter")
    page.get_by_role("alert").wait_for()
    shoot("login-failed")
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_text("No courses yet").wait_for()
    shoot("courses-empty")

    course = f"/courses/{(course_id := user.course('Introduction to machine learning', MEMORY))}"
    user.invite("translator", course_id)
    visit(course, "course-empty", ".vacant h2")
    page.locator("[type=file]").set_input_files({"name": "notes.mp4", "mimeType": "video/mp4", "buffer": b"Notes"})
    shoot("upload")
    page.get_by_role("button", name="Start").click()
    lecture = user.submit(course_id, video, "3 Gradient descent.mp4")
    visit(lecture.path, "review-waiting", ".vacant h2")
    lecture.settled()
    user.submit(course_id, video, "4 Momentum.mp4", translator="./no-such-model")
    lecture.approve(0, 1, 2)
    visit(lecture.path, "review-first", "#translation")
    page.reload()
    page.locator("#translation").wait_for()
    page.keyboard.press("f")
    page.locator("#translation").fill("到达谷底时停止")
    page.keyboard.press("Enter")
    page.get_by_text("Corrected").wait_for()
    shoot("review")
    page.get_by_text("Slider").click()
    page.locator("#translation").fill("在最低点停止")
    lecture.edit(3, "Stop at the bottom", translation="在底部停下")
    page.keyboard.press("Enter")
    page.get_by_role("alert").wait_for()
    shoot("review-conflict")
    page.get_by_role("button", name="Save mine").click()
    page.get_by_role("alert").wait_for(state="detached")
    page.get_by_text("Side by side").click()
    page.get_by_role("button", name="中文").click()
    page.get_by_role("button", name="快捷键").click()
    shoot("review-chinese")
    page.get_by_role("button", name="English").click()

    visit(f"{lecture.path}/result", "result-empty", "video")
    page.get_by_role("button", name="Render").click()
    visit(f"{lecture.path}/result", "result", "a[download]")
    lecture.approve()
    user.ok("POST", f"{course}/regions", {"left": 0.8, "top": 0.9, "right": 1, "bottom": 1})
    user.submit(course_id, video, "5 Regularisation.mp4")
    for path, name in [
        ("", "course"),
        ("/memory", "memory"),
        ("/glossary", "glossary-empty"),
        ("/settings", "settings"),
    ]:
        visit(course + path, name, "table")
    visit("/", "courses", ".courses")
    visit("/account", "account", "table")
    visit("/join/code", "join", ".vacant")
    visit(f"/jobs/{'0' * 24}", "not-found", "[role=alert]")
    page.goto("/api/docs")
    page.get_by_text("Accounts").first.wait_for()
    shoot("api-docs")
    visit("/account", "account", "table")
    studio.kill()
    visit("/", "server-away", "[role=alert]")


def main(target):
    with (
        TemporaryDirectory() as folder,
        Studio(Path(folder), translators='["./no-such-model"]') as studio,
        chromium() as browser,
    ):
        page = open_window(browser, studio.url).new_page()

        def shoot(name):
            page.wait_for_timeout(SETTLE_MS)
            page.screenshot(path=target / f"{name}.png")

        tour(studio, page, film_course(Path(folder, "lecture.mp4")), shoot)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
