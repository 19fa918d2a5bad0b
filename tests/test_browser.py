"""The reports in a real browser, at the widths of a desktop and of a phone."""

import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright
from support import PUBLISHED

from contractive.jobs.hardware import processor

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no Chromium")

UNFOLD = """document.querySelectorAll("details").forEach(own => own.open = true)"""
FAULTS = """() => ({
    broken: [...document.images].filter(image => !image.naturalWidth).map(image => image.alt),
    undescribed: [...document.images].filter(image => !image.alt.trim()).length,
    clipped: [...document.images].filter(image => image.getBoundingClientRect().right > innerWidth).length,
    wide_prose: [...document.querySelectorAll(".prose")]
        .filter(table => table.offsetWidth > table.parentNode.clientWidth).length,
    wide_labels: [...document.querySelectorAll(".graph text")]
        .filter(text => text.getBBox().width > text.previousSibling.getBBox().width).length,
    dead: [...document.links]
        .filter(link => !link.download && !document.getElementById(link.hash.slice(1))).map(String),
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
    page.evaluate(UNFOLD)
    assert [url for url in requested if not url.startswith("data:")] == [address]
    assert page.locator("img").count() > images
    assert page.locator("nav a").count() > chapters
    assert page.locator("svg text", has_text=rule).is_visible()
    assert not {name: found for name, found in page.evaluate(FAULTS).items() if found}


@pytest.fixture
def visit(browser, finished):
    def opened(folder=finished.results, width=1280, **options):
        page = browser.new_page(viewport={"width": width, "height": 800}, **options)
        page.goto((folder / "report.html").as_uri())
        return page

    return opened


def test_a_verdict_leads_to_its_evidence_its_table_and_back(visit):
    page = visit()
    page.locator("#verdicts tr", has_text="Two layers").locator("a").first.click()
    assert "Mean distance" in page.locator(":target").inner_text()
    page.locator(":target a", has_text="See Table 1a").click()
    expect(page.locator(":target table")).to_be_in_viewport()
    page.locator(":target a.back").click()
    expect(page.locator("#verdicts")).to_be_in_viewport()
    page.locator("nav a", has_text="Table 3a").click()
    assert "Error, %" in page.locator(":target").inner_text()


def test_a_term_shows_its_meaning_in_place(visit):
    term = visit(width=375).locator("#parzen-digits abbr", has_text="Strays").first
    term.focus()
    assert "training example" in term.evaluate("own => getComputedStyle(own, '::after').content")


def test_the_page_holds_its_numbers_and_its_run(visit, finished):
    page = visit()
    with page.expect_download() as download:
        page.locator("#parzen-digits a[download]").click()
    ours, expected = pd.read_csv(download.value.path()), finished.table("seeds/parzen")
    assert sorted(ours["log_likelihood"]) == pytest.approx(sorted(expected["log_likelihood"]))
    assert processor() in page.locator("#run").inner_text()


def test_the_chain_can_be_paused_and_is_still_if_the_system_asks(visit):
    page = visit()
    expect(page.locator(".player output")).not_to_have_text("1")
    page.get_by_role("button", name="Pause").click()
    for own in (page, visit(reduced_motion="reduce")):
        step = own.locator(".player output").inner_text()
        own.wait_for_timeout(400)
        assert own.locator(".player output").inner_text() == step


def test_dark_mode_follows_the_system(visit):
    colour = "getComputedStyle(document.body).backgroundColor"
    assert visit(color_scheme="dark").evaluate(colour) == "rgb(22, 22, 22)"


def test_a_phone_shows_our_figure_beside_the_published_one(visit):
    page = visit(PUBLISHED, width=375)
    for table in ("parzen-mnist", "sensitivity-mnist", "classification-fer2013"):
        box = page.locator(f"#{table} th", has_text="Published").first.bounding_box()
        assert box["x"] + box["width"] <= 375


def test_print_keeps_every_column(visit):
    page = visit(PUBLISHED, width=700)  # the printed width of A4
    page.emulate_media(media="print")
    ends = page.locator("table").evaluate_all(
        "all => all.map(own => own.getBoundingClientRect().right)"
    )
    assert min(ends) > 0
    assert max(ends) <= 700
