"""A 1080p lecture of any length, in which no two slides are alike."""

import random
from collections.abc import Iterator
from itertools import islice, product

import numpy as np

from ktrans.contracts.geometry import Box
from lectures.filming import Shot, dissolve
from lectures.slides import BLUE, Slide, Text, pointer, rectangle, texture

SIZE = (1920, 1080)
INSET = Box(1480, 780, 1880, 1050)
WHO = {
    "The model": "模型",
    "Each layer": "每一层",
    "The teacher": "教师",
    "Our method": "我们的方法",
    "The server": "服务器",
    "This rule": "这条规则",
    "The student": "学生",
    "Every worker": "每个工作进程",
    "The first test": "第一项测试",
    "A good plan": "好的计划",
}
DOES = {
    "checks": "检查",
    "stores": "保存",
    "ignores": "忽略",
    "predicts": "预测",
    "compares": "比较",
    "reduces": "减少",
    "explains": "解释",
    "measures": "测量",
    "needs": "需要",
    "sorts": "排序",
}
WHAT = {
    "the error": "误差",
    "new examples": "新样本",
    "the weights": "权重",
    "every request": "每个请求",
    "the result": "结果",
    "old records": "旧记录",
    "the noise": "噪声",
    "both signals": "两路信号",
    "the cost": "成本",
    "its memory": "内存",
}
WHEN = {"at once": "立即", "every day": "每天", "with care": "仔细地", "in private": "私下", "again": "再次"}


def sentences(count: int, seed: int = 0) -> dict[str, str]:
    """English and Chinese. There are 5,000."""
    parts = list(product(WHO, DOES, WHAT, WHEN))
    random.Random(seed).shuffle(parts)
    return {" ".join(each): WHO[each[0]] + WHEN[each[3]] + DOES[each[1]] + WHAT[each[2]] for each in parts[:count]}


def slide(lines: list[str]) -> Slide:
    bullets = [Text(words, 200, 300 + 110 * row, 46, bullet="•") for row, words in enumerate(lines[1:])]
    return Slide(
        [Text(lines[0], 120, 140, 64, BLUE, bold=True), *bullets],
        size=SIZE,
        shapes=[rectangle(Box(120, 180, 1800, 186), BLUE)],
    )


def shots(lines: list[str], per_slide: int, hold: int) -> Iterator[Shot]:
    """Every fifth slide comes by a dissolve, and a pointer crosses the one after it."""
    remaining, previous = iter(lines), None
    for number in range(len(lines) // per_slide):
        picture, left = slide(list(islice(remaining, per_slide))).picture(), hold
        if number % 5 == 2 and previous is not None:
            yield from dissolve(previous, picture, hold // 100 + 1)
            left -= hold // 100 + 1
        if number % 5 == 3:
            yield picture, hold // 2
            yield from ((pointer(picture, 200 + 6 * step, 280, 30), 1) for step in range(hold // 10))
            left -= hold // 2 + hold // 10
        yield (previous := picture), left


def with_presenter(plain: Iterator[Shot]) -> Iterator[Shot]:
    """An inset that moves in every frame."""
    footage, frame = texture((640, 400), (150, 115, 95), 35, 7), 0
    grain = np.random.default_rng(0).integers(0, 6, (31, INSET.height, INSET.width, 1), np.uint8)
    for shown, count in plain:
        picture = np.array(shown)
        for _ in range(count):
            x, y, frame = int(120 + 100 * np.sin(frame / 23)), int(65 + 50 * np.sin(frame / 37)), frame + 1
            picture[INSET.slices] = (
                np.minimum(footage[y : y + INSET.height, x : x + INSET.width], 249) + grain[frame % 31]
            )
            yield picture, 1
