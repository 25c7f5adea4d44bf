import pytest
from playwright.sync_api import expect

from tests.gateway.studio import FOOTER, MEMORY, MISSED, PASSWORD, SIZE, STEP, TITLE, Browser
from tests.rpc.processes import until

TAG = "<img src=x onerror=alert(2)><b>bold"


@pytest.fixture
def page(new_page, studio, lecture):
    opened = new_page(studio.url, lecture.browser)
    opened.goto(f"/#{lecture.path}")
    expect(opened.locator("#source")).to_have_value(TITLE)
    return opened


def drag(page, start, end):
    """Between two pixels of the translated picture."""
    shown = page.get_by_alt_text("After").bounding_box()
    (x, y), (u, v) = (
        [shown[axis] + at * shown["width"] / SIZE[0] for axis, at in zip("xy", point, strict=True)]
        for point in (start, end)
    )
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(u, v, steps=3)
    page.mouse.up()


def test_an_edit_from_another_tab_is_caught_and_neither_is_lost(page, lecture):
    page.locator("#translation").fill("我的译文")
    lecture.edit(0, TITLE, translation="对方的译文")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("对方的译文")
    expect(page.locator("#translation")).to_have_value("我的译文")
    page.get_by_role("button", name="Save mine").click()
    expect(page.get_by_role("row", name=TITLE)).to_contain_text("我的译文")
    page.keyboard.press("Control+z")
    expect(page.locator("#translation")).to_have_value("对方的译文")


def test_keys_step_through_blocks_and_keep_what_was_typed(page):
    page.locator("#translation").fill("未保存")
    page.keyboard.press("Alt+ArrowDown")
    expect(page.locator("#source")).to_have_value(STEP)
    page.keyboard.press("Escape")
    page.keyboard.press("a")
    expect(page.get_by_text("Save or discard your correction first")).to_be_visible()
    page.keyboard.press("ArrowUp")
    expect(page.locator("#translation")).to_have_value("未保存")
    page.get_by_role("button", name="Discard").click()
    page.keyboard.press("a")
    expect(page.get_by_role("status")).to_have_text("2 / 3")
    expect(page.get_by_text("1 of 3 approved")).to_be_visible()


def test_boxes_are_dragged_and_drawn_on_the_picture(page, lecture):
    before = lecture.blocks(0)[TITLE]["box"]
    drag(page, (120, 55), (120, 255))
    frame = until(lambda: lecture.blocks(0)[TITLE]["frame"])
    assert (frame["left"], frame["top"]) == pytest.approx((before["left"], before["top"] + 200), abs=2)
    expect(page.get_by_role("button", name="Place automatically")).to_be_visible()

    page.get_by_role("button", name="Missed text").click()
    box = MISSED.box(SIZE).grown(8)
    drag(page, (box.left, box.top), (box.right, box.bottom))
    page.get_by_role("dialog").get_by_role("button", name="Add").click()
    expect(page.locator("#source")).to_have_value(MISSED.words)

    page.get_by_role("button", name="Ignore region").click()
    drag(page, (10, 305), (320, 355))
    expect(page.get_by_role("row", name=FOOTER)).to_have_count(0)
    page.get_by_role("button", name="Stop ignoring").first.click()
    expect(page.get_by_role("row", name=FOOTER)).to_contain_text(MEMORY[FOOTER])


def test_markup_in_a_slide_a_name_or_a_correction_stays_text(new_page, studio, admin, video):
    lecture = admin.submit(admin.course(TAG), video, f"{TAG}.mp4").settled()
    page = new_page(studio.url, admin)
    page.goto("/")
    page.get_by_role("link", name=TAG).click()
    page.get_by_role("link", name=f"{TAG}.mp4").click()
    page.get_by_role("button", name="Keyframe 3 of 3").click()
    page.get_by_role("row", name="onerror=alert(1)>").click()
    page.locator("#translation").fill(TAG)
    page.keyboard.press("Enter")
    expect(page.get_by_role("row", name="onerror=alert(1)>")).to_contain_text(TAG)
    expect(page.locator("img[src=x], b")).to_have_count(0)
    lecture.approve()
    page.goto(f"/#/courses/{lecture.course_id}/memory")
    expect(page.get_by_role("row", name="onerror=alert(1)>")).to_contain_text(TAG)
    expect(page.locator("img[src=x], b")).to_have_count(0)


def test_a_login_that_ends_loses_no_typing(new_page, studio, lecture):
    second = Browser(studio.url)
    second.ok("POST", "/login", {"name": lecture.browser.name, "password": PASSWORD})
    page = new_page(studio.url, second)
    page.goto(f"/#{lecture.path}")
    page.locator("#translation").fill("还在这里")
    second.ok("POST", "/logout")
    page.keyboard.press("Enter")
    page.get_by_role("dialog").get_by_placeholder("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("row", name=TITLE)).to_contain_text("还在这里")


def test_a_chinese_browser_edits_the_glossary_and_learns_why_an_upload_failed(new_page, studio, admin):
    course_id = admin.course()
    page = new_page(studio.url, admin, locale="zh-CN")
    page.goto(f"/#/courses/{course_id}")
    page.locator("[type=file]").set_input_files({"name": "notes.mp4", "mimeType": "video/mp4", "buffer": b"Notes"})
    page.get_by_role("button", name="开始").click()
    expect(page.get_by_role("row", name="notes.mp4")).to_contain_text("输入有误")
    page.get_by_role("link", name="术语表").click()
    page.get_by_placeholder("术语").fill("gradient")
    page.get_by_placeholder("译文").fill("斜率")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="编辑").click()
    page.get_by_label("译文").last.fill("梯度")
    page.keyboard.press("Enter")
    expect(page.get_by_role("cell", name="梯度", exact=True)).to_have_text("梯度")
    assert admin.ok("GET", f"/courses/{course_id}/wording/zh")["glossary"] == [{"source": "gradient", "target": "梯度"}]


def test_shift_enter_breaks_a_translation_s_line(page, lecture):
    page.locator("#translation").fill("梯度")
    page.keyboard.press("Shift+Enter")
    page.keyboard.insert_text("下降")
    page.keyboard.press("Enter")
    until(lambda: lecture.blocks(0)[TITLE]["translation"] == "梯度\n下降")
