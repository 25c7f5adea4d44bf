"""A short lecture on the water cycle, in English and Chinese, as its author would have made it in each."""

from collections.abc import Iterator
from dataclasses import replace

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import FaceKind
from lectures.filming import Shot, dissolve
from lectures.slides import (
    BLACK,
    BLUE,
    NAVY,
    RED,
    WHITE,
    YELLOW,
    Slide,
    Text,
    arrow,
    gradient,
    pointer,
    rectangle,
    texture,
)

SIZE = (1280, 720)
GREY, CHALK = (110, 110, 110), (240, 240, 230)
CHINESE = {
    "Where the rain comes from": "雨从哪里来",
    "Lesson 4: the water cycle": "第 4 课：水循环",
    "What happens to the water": "水会发生什么变化",
    "The sun warms the *ocean*": "太阳把*海洋*晒热",
    "Warm air rises and cools down": "暖空气上升并冷却",
    "Small drops join and fall as rain": "小水滴汇合后变成雨落下",
    "Earth science for beginners": "地球科学入门",
    "The journey in three steps": "三个步骤",
    "The sea": "大海",
    "The clouds": "云层",
    "The rivers": "河流",
    "Most of the water that falls on land returns to the sea\nwithin a few weeks, but some stays in the ground.": (
        "落在陆地上的水大部分会在几周内回到大海，\n但有一部分会留在地下。"
    ),
    "Where the water is": "水在哪里",
    "Place": "位置",
    "Share": "比例",
    "Oceans": "海洋",
    "Ice and snow": "冰雪",
    "Why is the sky blue?": "天空为什么是蓝色的？",
    "Think about it at home": "回家想一想",
    "Thank you for watching": "感谢观看",
}


def _content(title: str, *texts: Text, shapes: tuple = ()) -> Slide:
    frame = [Text(title, 80, 110, 46, BLUE, bold=True), Text("Earth science for beginners", 80, 685, 18, GREY)]
    return Slide([*frame, *texts], size=SIZE, shapes=[rectangle(Box(80, 135, 1200, 139), BLUE), *shapes])


def slides(language: str = "en") -> list[Slide]:
    """Builds are slides of their own."""
    words = list(CHINESE)
    bullets = [Text(each, 130, 240 + 90 * row, 34, bullet="•", stress=RED) for row, each in enumerate(words[3:6])]
    boxes = [Box(100 + 390 * at, 200, 400 + 390 * at, 320) for at in range(3)]
    cells = [
        Box(240 + 400 * column, 220 + 80 * row, 640 + 400 * column, 300 + 80 * row)
        for row in range(3)
        for column in (0, 1)
    ]
    table = ["Place", "Share", "Oceans", "96.5%", "Ice and snow", "1.7%"]
    english = [
        Slide(
            [
                Text(words[0], 640, 330, 72, WHITE, bold=True, centred=True),
                Text(words[1], 640, 430, 38, YELLOW, centred=True),
            ],
            gradient(SIZE, NAVY, (20, 120, 150)),
            SIZE,
        ),
        *(_content(words[2], *bullets[:count]) for count in (1, 2, 3)),
        _content(
            words[7],
            *(Text(each, box.centre.x, 272, 32, centred=True) for each, box in zip(words[8:11], boxes, strict=True)),
            Text(words[11], 100, 440, 32, kind=FaceKind.SERIF),
            Text("P = E + R + ΔS", 640, 590, 36, italic=True, centred=True, kind=FaceKind.SERIF),
            shapes=(
                *(
                    rectangle(box, fill, BLACK, 2)
                    for box, fill in zip(boxes, ((205, 230, 255), (235, 235, 240), (210, 240, 210)), strict=True)
                ),
                *(arrow((box.right + 8, 260), (box.right + 82, 260)) for box in boxes[:2]),
            ),
        ),
        _content(
            words[12],
            *(
                Text(each, cell.centre.x, cell.bottom - 29, 30, WHITE if at < 2 else BLACK, bold=at < 2, centred=True)
                for at, (each, cell) in enumerate(zip(table, cells, strict=True))
            ),
            shapes=tuple(rectangle(cell, BLUE if at < 2 else (235, 241, 250), GREY) for at, cell in enumerate(cells)),
        ),
        Slide(
            [
                Text(words[17], 140, 260, 60, CHALK, kind=FaceKind.HAND, bold=True),
                Text(words[18], 140, 400, 48, YELLOW, kind=FaceKind.HAND, bold=True),
            ],
            texture(SIZE, (32, 72, 52), 6, 14),
            SIZE,
        ),
        Slide(
            [Text(words[19], 640, 390, 84, YELLOW, bold=True, centred=True, outline=NAVY, fade_to=(255, 110, 30))],
            texture(SIZE, (120, 170, 220), 14, 40),
            SIZE,
        ),
    ]
    if language == "en":
        return english
    return [
        replace(slide, texts=[text.saying(CHINESE.get(text.words, text.words)) for text in slide.texts])
        for slide in english
    ]


def memory(source: str) -> dict[str, str]:
    pairs = [(Text(english, 0, 0).plain, Text(chinese, 0, 0).plain) for english, chinese in CHINESE.items()]
    return dict(pairs if source == "en" else [pair[::-1] for pair in pairs])


def shots(language: str, hold: int) -> Iterator[Shot]:
    """With a dissolve after the cover, and a pointer that crosses the table."""
    pictures = [slide.picture() for slide in slides(language)]
    for index, picture in enumerate(pictures):
        if index == 1:
            yield from dissolve(pictures[0], picture, 10)
        yield picture, hold
        if index == 5:
            yield from ((pointer(picture, x, 328, 24), 1) for x in range(280, 620, 12))
