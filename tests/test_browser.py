"""The reports in a real browser, at the widths of a desktop and of a phone."""

import shutil

import pytest
from playwright.sync_api import sync_playwright
from support import PUBLISHED

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no Chromium")

FAULTS = """() => ({
    broken: [...document.images].filter(image => !image.naturalWidth).map(image => image.alt),
    undescribed: [...document.images].filter(image => !image.alt.trim()).length,
    clipped: [...document.images].filter(image => image.getBoundingClientRect().right > innerWidth).length,
    wide_prose: [...document.querySelectorAll(".prose")]
        .filter(table => table.offsetWidth > table.parentNode.clientWidth).length,
    wide_labels: [...document.querySelectorAll(".graph text")]
        .filter(text => text.getBBox().width > text.previousSibling.getBBox().width).length,
    dead: [...document.links].filter(link => !document.getElementById(link.hash.slice(1))).map(String),
    overflow: document.documentElement.scrollWidth - innerWidth,
})"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def folder(request):
    if request.param == "published":
        return PUBLISHED
    results = request.getfixturevalue(request.param).results
    return results / "extended" if request.param == "extended" else results


@pytest.mark.parametrize("width", [1280, 375])
@pytest.mark.parametrize(
    ("folder", "images", "chapters", "rule"),
    [
        ("finished", 15, 8, "choose_step"),
        pytest.param("extended", 20, 10, "fine_tune", marks=pytest.mark.slow),
        ("published", 20, 10, "fine_tune"),
    ],
    indirect=["folder"],
)
def test_the_report_asks_for_nothing_and_nothing_is_broken(
    folder, images, chapters, rule, width, browser
):
    address = (folder / "report.html").as_uri()
    page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(address)
    assert [url for url in requested if not url.startswith("data:")] == [address]
    assert page.locator("img").count() > images
    assert page.locator("nav a").count() > chapters
    assert page.locator("svg text", has_text=rule).is_visible()
    assert not {name: found for name, found in page.evaluate(FAULTS).items() if found}
