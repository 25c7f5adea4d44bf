"""From a server with no account to a corrected video, by the page alone."""

from playwright.sync_api import expect

from lectures.filming import frames, write_memory
from tests.gateway.looking import texts_in
from tests.gateway.studio import MEMORY, PASSWORD, RATE, TITLE, Studio

CORRECTION = "选择学习率"


def register(page, name):
    page.get_by_label("User name").fill(name)
    page.locator("[name=password]").fill(PASSWORD)
    page.locator("[name=again]").fill(PASSWORD)
    page.get_by_role("button", name="Register").click()


def upload(page, video, memory):
    page.get_by_label("Drop videos here").set_input_files(video)
    dialog = page.get_by_role("dialog")
    dialog.get_by_text("Memory, then the default model").click()
    page.get_by_text("Memory only").click()
    with page.expect_file_chooser() as chooser:
        dialog.get_by_role("button", name="Add a memory file").click()
    chooser.value.set_files(memory)
    dialog.get_by_role("button", name="Start").click()


def test_register_upload_correct_render_and_download(new_page, video, tmp_path):
    with Studio(tmp_path) as studio:
        page = new_page(studio.url)
        page.goto("/")
        page.get_by_label("One-time code").fill(studio.code)
        register(page, "lecturer")
        page.get_by_label("Course name").fill("Optimisation")
        page.get_by_role("button", name="New course").click()
        upload(page, video, write_memory(tmp_path / "memory.tsv", MEMORY, "en", "zh"))
        page.get_by_role("link", name="Review", exact=True).click()
        expect(page.locator("#translation")).to_have_value(MEMORY[TITLE])
        readings = studio.readings()

        page.keyboard.press("f")
        expect(page.locator("#source")).to_have_value(RATE)
        page.keyboard.press("Enter")
        page.keyboard.insert_text(CORRECTION)
        with page.expect_response("**/pictures/after?revision=2") as redrawn:
            page.keyboard.press("Enter")
        assert redrawn.value.ok
        page.get_by_role("button", name="Approve all").click()
        page.get_by_role("button", name="OK").click()
        expect(page.get_by_text("1 correction is now in the course's memory")).to_be_visible()

        page.get_by_role("button", name="Render", exact=True).click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download").click()
        assert download.value.suggested_filename == "lecture.zh.mp4"
        assert {CORRECTION, MEMORY[TITLE]} <= set(texts_in(list(frames(download.value.path()))[18]))
        assert studio.readings() == readings > 0

        source, output = page.locator("video").all()
        expect(output).to_have_js_property("videoWidth", 640)
        output.evaluate("player => player.currentTime = 2")
        expect(source).to_have_js_property("currentTime", 2)

        page.get_by_role("link", name="Optimisation").click()
        expect(page.get_by_role("link", name="Download approved (1)")).to_be_visible()
        page.get_by_role("link", name="Members and settings").click()
        page.get_by_role("button", name="Create invitation link").click()
        colleague = new_page(studio.url)
        colleague.goto(page.get_by_label("Send this link").input_value())
        register(colleague, "translator")
        colleague.get_by_role("link", name="Optimisation").click()
        colleague.get_by_role("link", name="Memory").click()
        expect(colleague.get_by_role("row", name=RATE)).to_contain_text(CORRECTION)
