import pytest
from playwright.sync_api import expect

from harness.reports.gradebook_page import ROWS_AT_FIRST
from tests.grading.course import ONE_PRESS, RIGHT, Course

pytestmark = pytest.mark.needs("chromium")

ATTACK = "</td></table><script>alert(1)</script><img src=x onerror=alert(2)>"
TAGGED = "<script>alert(3)<script><img src=x>"
QUOTED = "\"' onclick=alert(4) #?%41"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {
        f"{TAGGED}.py": f"import sys; print({ATTACK!r}, file=sys.stderr); print('<script>')",
        "=1+1.py": ONE_PRESS,
        f"{QUOTED}.py": ONE_PRESS,
        "홍길동.py": RIGHT,
    }
    course = Course(tmp_path_factory.mktemp("course"), files)
    course.write({"roster.csv": "Name\n홍길동\nAbsent\n"})
    course.write({"gradebook/overrides.yaml": f"students: {{홍길동: {{note: '{ATTACK}'}}}}"})
    course.grade("--roster", "roster.csv")
    return course


@pytest.fixture
def page(chromium, course):
    """An alert, a script error or a request for anything but a page fails the test."""
    page, trouble = chromium.new_page(), []
    for event in ("dialog", "pageerror", "console"):
        page.on(event, lambda what: trouble.append(what))
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request))
    page.goto((course.out / "index.html").as_uri())
    yield page
    page.close()
    assert not trouble


def shown(page, what=".name"):
    return page.locator(f"#grid {what}:visible").all_inner_texts()


def test_names_and_output_stay_text(page):
    assert set(shown(page)) == {TAGGED, QUOTED, "=1+1", "홍길동", "Absent"}
    page.locator(".open", has_text=TAGGED).click()
    assert shown(page, ".stderr") == [ATTACK]
    assert '"<script>"' in shown(page, "pre")[0]
    assert ATTACK in shown(page, "i")
    assert page.locator("img, [onclick]").count() == 0
    assert page.locator("script").count() == 1


def test_scores_sort_as_numbers_with_blanks_last(page):
    heading = page.get_by_role("button", name="Score")
    heading.press("Enter")
    assert shown(page, ".score") == ["0", "40", "40", "100", "–"]
    heading.press("Enter")
    assert shown(page, ".score") == ["100", "40", "40", "0", "–"]
    page.get_by_role("button", name="easy").click()
    assert shown(page)[0] == TAGGED


def test_mistakes_concerns_and_search_narrow_the_grid(page):
    assert page.locator("#mistakes b").all_inner_texts() == ["2", "1"]
    page.locator("#mistakes button").first.click()
    assert set(shown(page)) == {"=1+1", QUOTED}
    page.get_by_role("button", name="nothing handed in").click()
    assert shown(page) == ["Absent"]
    page.get_by_role("button", name="Show everybody").click()
    page.get_by_role("searchbox").fill("길동")
    assert shown(page) == ["홍길동"]


def test_every_link_leads_somewhere(page, course):
    files = {path.as_uri() for path in course.out.rglob("*")}
    assert set(page.evaluate("[...document.links].map(link => link.href)")) <= files
    page.locator(".open", has_text=QUOTED).click()
    page.get_by_role("link", name="Replay").first.click()
    expect(page.locator("body")).to_contain_text("reached the goal on press 1, but k is 2")


def test_a_large_class_sorts_whole_but_is_shown_in_part(page, tmp_path):
    course = Course(tmp_path, {f"s{n:03}.pdf": "" for n in range(ROWS_AT_FIRST + 2)})
    course.grade()
    page.goto((course.out / "index.html").as_uri())
    page.locator("thead button").first.click()
    assert (len(shown(page)), shown(page)[0]) == (ROWS_AT_FIRST, f"s{ROWS_AT_FIRST + 1}")
    page.get_by_text("Show the other 2").click()
    assert shown(page)[-1] == "s000"
