from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

from ktrans.contracts.geometry import Box
from ktrans.contracts.text import DoubtKind
from ktrans.contracts.timing import SECOND
from lectures.filming import dissolve, frames
from lectures.slides import BLACK, NAVY, RED, WHITE, Slide, Text, pointer, rectangle, texture
from tests.pipeline.media import ffmpeg
from tests.pipeline.rig import differs, ink_box, letters, strength

SIZE = (640, 360)
RATE = 15
MEMORY = {
    "How learning works": "学习的原理",
    "Measure the error first": "先测量误差",
    "Follow the slope down": "沿着斜坡向下",
    "Repeat it 300 times": "重复 300 次",
    "Repeat it 800 times": "重复 800 次",
    "A different topic now": "换一个话题",
}
TITLE = Text("How learning works", 40, 60, 34, bold=True)
LINE = Text("Measure the error first", 60, 180, 30)
BLANK = Slide(size=SIZE).picture()


def page(*texts, **look):
    return Slide(texts, size=SIZE, **look).picture()


def leaks(out, with_text, without=BLANK):
    """The frames that show a third or more of the source's strokes."""
    return [at for at, frame in enumerate(out.results) if strength(frame, with_text, without) > 0.33]


def frames_of(track):
    return [(round(a.span.start * RATE / SECOND), round(a.span.end * RATE / SECOND)) for a in track.appearances]


def test_each_bullet_and_a_changed_digit_land_on_their_own_frames(rig):
    bullets = [Text(words, 70, 140 + 60 * row, 28, bullet="•") for row, words in enumerate(list(MEMORY)[1:4])]
    changed = [*bullets[:2], bullets[2].saying("Repeat it 800 times")]
    pages = [page(TITLE, *bullets[:count]) for count in (1, 2, 3)] + [page(TITLE, *changed)]
    out = rig.film(zip(pages, (14, 17, 13, 12), strict=True), MEMORY, "zh")
    spans = {track.block.text: frames_of(track) for track in out.script.tracks}
    assert spans == dict(zip(list(MEMORY)[:5], ([(0, 56)], [(0, 56)], [(14, 56)], [(31, 44)], [(44, 56)]), strict=True))
    steps = [at for at in range(1, 56) if differs(out.results[at - 1], out.results[at]).sum() > 10]
    assert steps == [14, 31, 44]
    assert not differs(out.results[0], out.after, Box(0, 0, 640, 160)).any()
    assert rig.read(out.after).endswith("重复800次")


def test_a_dissolve_mixes_the_two_translations(rig):
    first, second = page(TITLE, LINE), page(TITLE.saying("A different topic now"), background=(225, 235, 250))
    out = rig.film([(first, 10), *dissolve(first, second, RATE), (second, 10)], MEMORY, "zh")
    assert len(out.script.tracks) == 3
    for step in range(RATE):
        share = (step + 1) / (RATE + 1)
        expected = cv2.addWeighted(out.after, share, out.results[5], 1 - share, 0)
        assert differs(out.results[10 + step], expected, levels=36).sum() < 15


def test_a_fade_from_black_brings_the_translation_with_it(rig):
    shown = page(TITLE, LINE)
    out = rig.film([(shown * 0, 5), *dissolve(shown * 0, shown, 12), (shown, 10)], MEMORY, "zh")
    for step in range(12):
        assert (
            differs(out.results[5 + step], cv2.convertScaleAbs(out.after, alpha=(step + 1) / 13), levels=36).sum() < 15
        )


def test_typed_text_is_read_once_and_its_translation_is_typed(rig):
    typing = [(page(LINE.saying(LINE.words[:count])), 2) for count in range(1, len(LINE.words))]
    out = rig.film([(BLANK, 6), *typing, (page(LINE), 10)], MEMORY, "zh")
    assert [track.block.text for track in out.script.tracks] == [LINE.words]
    widths = [ink_box(frame, BLANK).width for frame in out.results]
    assert max(widths[:6]) == 0 and 0 < widths[25] < 0.7 * widths[-1] and max(widths) <= widths[-1] + 1
    assert not leaks(out, page(LINE))


def test_text_that_slides_in_arrives_translated(rig):
    places = [replace(LINE, x=LINE.x + 22 * step) for step in range(10, 0, -1)]
    out = rig.film([(BLANK, 6), *((page(text), 1) for text in places), (page(LINE), 10)], MEMORY, "zh")
    assert len(out.script.tracks) == 1
    for text, frame in zip(places, out.results[6:], strict=False):
        ink = ink_box(frame, BLANK)
        assert abs(ink.left - text.x) < 5 and ink.width < 160


def test_a_panel_that_appears_behind_a_title_leaves_it_translated(rig):
    panel = [rectangle(Box(20, 20, 620, 85), (255, 205, 120))]
    first, second = page(TITLE), page(TITLE, shapes=panel)
    out = rig.film([(first, 10), *dissolve(first, second, 6), (second, 10)], MEMORY, "zh")
    for at, frame in enumerate(out.results):
        clean = cv2.addWeighted(page(shapes=panel), share := np.clip((at - 9) / 7, 0, 1), BLANK, 1 - share, 0)
        assert not differs(frame, clean, Box(220, 24, 616, 82), levels=16).any(), at
        assert ink_box(frame, clean).width > 150


@pytest.mark.parametrize("way", [1, -1], ids=["in", "out"])
def test_a_wiped_line_shows_no_source(rig, way):
    shown = page(LINE)
    wipe = [(np.hstack([shown[:, :x], BLANK[:, x:]]), 1) for x in range(80, 380, 25)]
    out = rig.film([(BLANK, 8), *wipe, (shown, 8)][::way], MEMORY, "zh")
    assert len(out.script.tracks) == 1
    whole = out.results[-1 if way == 1 else 0]
    for frame in out.results:
        assert (differs(frame, BLANK) & differs(frame, whole) & ~differs(whole, BLANK, levels=10)).sum() < 12


def test_captions_over_footage_are_translated_at_their_own_times(rig):
    footage = texture((1000, 360), (110, 120, 90), strength=35, scale=10)
    captions = [None] * 50 + ["Measure the error first"] * 22 + [None] * 5 + ["Follow the slope down"] * 22 + [None] * 6
    cleans = [footage[:, 3 * at : 3 * at + 640] for at in range(len(captions))]
    caption = Text("", 320, 320, 28, WHITE, bold=True, centred=True, outline=(0, 0, 0))
    shots = [
        (page(*[caption.saying(words)] if words else [], background=clean), 1)
        for words, clean in zip(captions, cleans, strict=True)
    ]
    out = rig.film(shots, MEMORY, "zh")
    assert {t.block.text: frames_of(t) for t in out.script.tracks} == {
        captions[50]: [(50, 72)],
        captions[77]: [(77, 99)],
    }
    for at in (50, 60, 71, 77, 98):
        assert rig.read(out.results[at]) == MEMORY[captions[at]]
        assert differs(out.results[at], cleans[at], Box(0, 280, 225, 360)).sum() < 20


def test_a_pointer_crosses_noisy_text_on_top_and_without_flicker(rig):
    noise = np.random.default_rng(0)
    places = [(30 + 7 * at, 158) for at in range(60)]
    shots = [
        (
            np.clip(pointer(page(LINE, background=(235,) * 3), *at) + noise.normal(0, 4, (360, 640, 1)), 0, 255).astype(
                np.uint8
            ),
            1,
        )
        for at in [(500, 300)] * 8 + places
    ]
    out = rig.film(shots, MEMORY, "zh")
    assert [frames_of(track) for track in out.script.tracks] == [[(0, 68)]]
    for at, frame in zip(places, out.results[8:], strict=True):
        mask = pointer(BLANK * 0, *at)[..., 0] > 0
        core = cv2.erode(mask.view(np.uint8), np.ones((3, 3), np.uint8)) > 0
        assert differs(frame, pointer(frame, *at))[core].mean() < 0.1
        away = cv2.dilate(mask.view(np.uint8), np.ones((13, 13), np.uint8)) == 0
        away[290:330, 490:530] = False
        assert differs(frame, out.results[4])[away].sum() < 15


def test_a_pointer_that_rests_on_a_word_makes_no_new_track(rig):
    shown = page(LINE)
    path = [(pointer(shown, 150, y, colour=BLACK), 1) for y in range(260, 160, -12)]
    out = rig.film([(shown, 8), *path, (path[-1][0], 15), *path[::-1], (shown, 8)], MEMORY, "zh")
    assert [frames_of(track) for track in out.script.tracks] == [[(0, 49)]]
    assert not leaks(out, shown)


def test_a_letter_that_a_pointer_hid_at_first_does_not_come_out_later(rig):
    shown = page(LINE)
    path = [(pointer(shown, 300, y, 16), 1) for y in range(166, 260, 12)]
    out = rig.film([(path[0][0], 10), *path, (path[-1][0], 10)], MEMORY, "zh")
    assert rig.read(out.after, Box(0, 150, 640, 200)) == MEMORY[LINE.words]
    assert not differs(out.after, BLANK, Box(230, 150, 400, 200)).any()


def test_a_lecturer_in_front_of_the_board_is_never_painted_over(rig):
    board = texture(SIZE, (30, 70, 50), strength=4)
    shown = page(replace(LINE, colour=WHITE), background=board)
    coat = texture((110, 300), (170, 90, 70), strength=14, scale=4, seed=1)
    lefts = [530] * 8 + list(range(520, 100, -20)) + [100] * 12 + list(range(100, 530, 30)) + [530] * 8
    shots = []
    for left in lefts:
        shots.append((picture := shown.copy(), 1))
        picture[60:, left : left + 110] = coat
    out = rig.film(shots, MEMORY, "zh")
    assert [frames_of(track) for track in out.script.tracks] == [[(0, len(lefts))]]
    for left, source, result in zip(lefts, out.sources, out.results, strict=True):
        assert differs(source, result, Box(left + 2, 62, left + 108, 360), levels=30).sum() < 5
        assert differs(result, out.results[0], Box(0, 0, left - 4, 360)).sum() < 20


@pytest.mark.parametrize("step", [(0, -6), (0.6, 0.35)], ids=["scroll", "drift"])
def test_the_translation_moves_with_its_text(rig, step):
    def moved(picture, at):
        matrix = np.float32([[1, 0, step[0] * at], [0, 1, step[1] * at]])
        return cv2.warpAffine(picture, matrix, SIZE, borderMode=cv2.BORDER_REPLICATE)

    shown = page(replace(LINE, y=220), Text("Follow the slope down", 60, 300, 30))
    offsets = [0] * 8 + list(range(1, 25)) + [24] * 8
    out = rig.film([(moved(shown, at), 1) for at in offsets], MEMORY, "zh")
    assert len(out.script.tracks) == 2
    for at, frame in zip(offsets, out.results, strict=True):
        assert differs(frame, moved(out.results[4], at), levels=90).sum() < 30, at


def test_a_page_that_comes_back_is_not_read_again(rig, monkeypatch):
    ocr, reads = rig.workspace.stages.ocr, []
    monkeypatch.setattr(ocr, "read", lambda request, read=ocr.read: reads.append(request) or read(request))
    first, second = page(TITLE, LINE), page(Text("A different topic now", 200, 300, 30))
    out = rig.film([(first, 8), (second, 8), (first, 8)], MEMORY, "zh")
    assert len(reads) == 2
    assert frames_of(out.track(LINE.words)) == [(0, 8), (16, 24)]
    assert not differs(out.results[4], out.after).any()


def test_a_presenter_inset_is_not_read_and_keeps_moving(rig, monkeypatch):
    ocr, reads = rig.workspace.stages.ocr, []
    monkeypatch.setattr(ocr, "read", lambda request, read=ocr.read: reads.append(request) or read(request))
    footage, shots = texture((400, 200), (150, 110, 90), strength=40, scale=5), []
    for at in range(120):
        shots.append((picture := page(TITLE, LINE) if at == 0 else shots[0][0].copy(), 1))
        x, y = int(100 + 80 * np.sin(at / 9)), int(40 + 30 * np.cos(at / 13))
        picture[240:350, 470:630] = footage[y : y + 110, x : x + 160]
    out = rig.film(shots, MEMORY, "zh")
    assert len(reads) <= 2
    assert not any(differs(a, b, Box(470, 240, 630, 350)).any() for a, b in zip(out.sources, out.results, strict=True))
    assert not leaks(out, page(LINE))


def test_a_recoloured_bullet_takes_its_new_colour(rig):
    out = rig.film([(page(TITLE, LINE), 10), (page(TITLE, replace(LINE, colour=RED)), 10)], MEMORY, "zh")
    reds = [((frame[..., 0] > 150) & (frame[..., 1] < 110)).sum() for frame in out.results]
    assert max(reds[:10]) == 0 and min(reds[10:]) > 200
    assert not leaks(out, page(LINE))


def test_ink_beyond_the_rgb_gamut_leaves_no_specks(rig):
    """An untagged BT.601 recording at 720p is shown as BT.709, which takes pure red past white."""
    text = Text("Measure the error first", 60, 180, 60, (255, 0, 0), bold=True)
    Image.fromarray(Slide([text], size=(1280, 720)).picture()).save(still := rig.folder / "red.png")
    source = ffmpeg(still, rig.folder / "red.mp4", "-vf loop=7:1 -c:v libx264 -pix_fmt yuv420p")
    rig.run(source, output := rig.folder / "out.mp4", MEMORY, "zh")
    assert all(frame[:, 380:].min() > 225 for frame in frames(output))


def test_a_phrase_that_is_later_underlined_is_flagged(rig):
    shown = page(LINE)
    strokes = [(cv2.line(shown.copy(), (240, 188), (240 + length, 189), RED, 2), 1) for length in range(10, 130, 15)]
    out = rig.film([(shown, 10), *strokes, (strokes[-1][0], 10)], MEMORY, "zh")
    assert DoubtKind.MARKED_BY_PEN in out.doubts(LINE.words)
    assert (out.after[186:191, 245:350, 0].astype(int) - out.after[186:191, 245:350, 1]).max(axis=0).min() > 60
    assert not leaks(out, shown)


def test_room_is_left_for_a_later_build(rig):
    first, later = Text("测量误差", 40, 180, 30), Text("沿着斜坡向下", 300, 180, 30)
    memory = {"测量误差": "Measure the error of the model", "沿着斜坡向下": "Go down"}
    out = rig.film([(page(first), 8), (page(first, later), 8)], memory, "en")
    assert ink_box(out.results[3], BLANK).right < 300
    assert not differs(out.results[3], out.after, Box(0, 0, 295, 360)).any()


def test_the_true_background_is_taken_from_before_a_build(rig):
    photo = texture(SIZE, NAVY, strength=22, scale=1.5)
    out = rig.film(
        [(photo, 8), (page(Text("How learning works", 40, 200, 56, WHITE, bold=True), background=photo), 8)],
        MEMORY,
        "zh",
    )
    erased = Box(340, 150, 580, 215)
    assert cv2.PSNR(out.after[erased.slices], out.sources[4][erased.slices]) > 33


def test_an_ignored_region_and_time_are_left_alone(rig):
    out = rig.film([(page(TITLE, LINE), 30)], MEMORY, "zh", ignore=["0,120,640,120", "0:01-"])
    assert rig.read(out.results[14]) == letters(MEMORY[TITLE.words] + LINE.words)
    assert rig.read(out.results[15]) == letters(TITLE.words + LINE.words)


def test_a_title_that_moved_dims_and_comes_back_under_a_mark_is_translated_in_full(rig):
    def dark(*texts):
        return page(*texts, background=BLACK)

    title, line = Text("How learning works", 40, 90, 44, WHITE), Text("Measure the error first", 60, 300, 30, WHITE)
    moving = [(dark(replace(title, y=120 - 5 * step)), 8 if step in (0, 6) else 1) for step in range(7)]
    dim = dark(replace(title, colour=(138, 138, 138)), line)
    crossed = cv2.line(dark(title, line), (200, 40), (230, 110), RED, 7)
    shots = [*moving, *dissolve(dark(title), dim, 6), (dim, 6), *dissolve(dim, crossed, 6), (crossed, 12)]
    assert strength(rig.film(shots, MEMORY, "zh").after, dark(title), dark()) < 0.2


def test_pages_that_begin_alike_and_are_flipped_each_second_show_only_their_own_translations(rig):
    counts = (6, 10, 125, 8, 4096)
    memory = {f"Write the number {count} in binary": f"把 {count} 写成二进制" for count in counts}
    out = rig.film([(page(TITLE, LINE.saying(words)), RATE) for words in memory], memory, "zh")
    for at, words in enumerate(memory):
        assert frames_of(out.track(words)) == [(at * RATE, (at + 1) * RATE)]
        assert rig.read(out.results[at * RATE + RATE // 2], Box(0, 130, 640, 220)) == letters(memory[words])


def test_a_line_that_a_build_completes_is_translated_before_and_after(rig):
    memory = {"Measure the error": "测量误差", "Measure the error at every step": "每一步都测量误差"}
    out = rig.film([(page(LINE.saying(words)), RATE) for words in memory], memory, "zh")
    assert [rig.read(out.results[at]) for at in (RATE - 1, RATE)] == list(memory.values())


def test_a_word_that_changes_together_with_its_background_is_read_again(rig):
    memory, cell = (
        {"Chapter One": "第一章", "Chapter Six": "第六章"},
        rectangle(Box(40, 135, 400, 205), (255, 235, 100)),
    )
    shots = [(page(LINE.saying("Chapter One"), shapes=[cell]), 5 * RATE), (page(LINE.saying("Chapter Six")), RATE)]
    assert rig.read(rig.film(shots, memory, "zh").after) == "第六章"
