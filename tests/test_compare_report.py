"""The HTML report, used by keyboard and mouse in headless Chromium."""

import shutil

import numpy as np
import pytest
from compare_support import AWKWARD_NAME, save
from playwright.sync_api import expect, sync_playwright

from offline_render.compare import compare_files, write_report

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")

TITLE = "</title></script><img src=x>"
EXPECTED, ACTUAL = [100, 100, 100], [116, 100, 100]
HEAT_OF_16_LEVELS = [240, 90, 60]
# The colour on a canvas at some distance right of its middle.
COLOR_AT = """(canvas, dx) => [...canvas.getContext("2d")
    .getImageData(canvas.width / 2 + dx, canvas.height / 2, 1, 1).data].slice(0, 3)"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    grey, red = (np.full((32, 48, 3), color, np.uint8) for color in (EXPECTED, ACTUAL))
    red[5, 40] = 255
    actuals = {"a.png": grey + 1, "b.png": grey + 3, f"{AWKWARD_NAME}.png": red, "same.png": grey}
    for name, pixels in actuals.items():
        save(folder / "expected" / name, grey)
        save(folder / "actual" / name, pixels)
    ranking = compare_files(folder / "actual", folder / "expected")
    write_report(folder / "report.html", TITLE, ranking)
    return folder / "report.html"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


@pytest.fixture
def page(browser, report):
    """The open report. It may neither log an error nor ask for anything outside itself."""
    page, problems, requests = browser.new_page(), [], []
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    page.clock.install()
    page.goto(report.as_uri())
    expect(page.locator("#pixel")).to_contain_text("Pixel")
    yield page
    page.close()
    assert problems == []
    assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]


def shown(page, index=0, dx=0):
    return page.locator("canvas").nth(index).evaluate(COLOR_AT, dx)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_the_worst_comes_first_and_names_stay_text(page):
    names = [f"{AWKWARD_NAME}.png", "b.png", "a.png", "same.png"]
    assert page.locator("#list span").all_text_contents() == names
    assert page.locator("#list b").all_text_contents() == ["failed", "failed", "passed", "passed"]
    assert (page.title(), page.text_content("#name")) == (TITLE, names[0])
    assert page.locator("img, #name *").count() == 0


def test_keys_switch_between_the_views(page):
    assert (shown(page, 0), shown(page, 1)) == (EXPECTED, ACTUAL)
    press(page, "4")
    assert shown(page) == HEAT_OF_16_LEVELS
    press(page, "2")
    assert (shown(page, dx=-30), shown(page, dx=30)) == (EXPECTED, ACTUAL)
    press(page, ".", ".")
    assert shown(page, dx=30) == EXPECTED
    page.focus("#wipe")
    press(page, "Home", "ArrowRight")
    assert (page.input_value("#wipe"), shown(page, dx=-30)) == ("1", ACTUAL)


def test_flicker_alternates_until_it_is_flipped_by_hand(page):
    def seen_over_time():
        colors = set()
        for _ in range(4):
            page.clock.run_for(300)
            colors.add(tuple(shown(page)))
        return colors

    press(page, "3")
    assert seen_over_time() == {tuple(EXPECTED), tuple(ACTUAL)}
    press(page, "f")
    held = seen_over_time()
    press(page, "f")
    assert len(held) == 1
    assert tuple(shown(page)) not in held


def test_zoom_finds_the_worst_pixel_and_keeps_it_sharp(page):
    press(page, "w", "+")
    assert page.text_content("#zoom") == "3200%"
    assert "(40, 5) · expected 100 100 100 · actual 255 255 255" in page.text_content("#pixel")
    assert (shown(page, 1, dx=12), shown(page, 1, dx=20)) == ([255] * 3, ACTUAL)
    press(page, "ArrowLeft", "Shift+ArrowDown")
    assert "(39, 21) · expected 100 100 100 · actual 116 100 100" in page.text_content("#pixel")


def test_the_list_is_reached_by_tab_and_walked_by_keys(page):
    press(page, "Tab", "ArrowDown")
    expect(page.locator("#name")).to_have_text("b.png")
    expect(page.locator("#list button").nth(1)).to_be_focused()
    press(page, "j", "j", "j")
    expect(page.locator("#no-pictures")).to_be_visible()
    press(page, "k")
    expect(page.locator("#name")).to_have_text("a.png")
    assert shown(page, 1) == [101] * 3


def test_the_mouse_does_the_same(page):
    page.get_by_role("button", name="b.png").click()
    expect(page.locator("#name")).to_have_text("b.png")
    page.get_by_role("button", name="Heat map").click()
    expect(page.locator("#scale")).to_be_visible()
    page.get_by_role("button", name="Side by side").click()
    page.locator("canvas").first.hover()
    expect(page.locator("#pixel")).to_contain_text("actual 103 103 103")
