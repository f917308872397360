"""What `heard audit` and `heard demo` show a person: the summary, and the page in a real browser."""

import json
import stat
from datetime import UTC, datetime, timedelta

import pytest

from tests.browser import DESKTOP, PHONE, chromium, visit
from tests.hosting import heard, only_line
from tests.phrases import LONELY, URGENT_RISK, WARM, WEAK

MONDAY = datetime(2026, 11, 2, 12, tzinfo=UTC)
MARKUP = '</title></svg>"><img src=x.png onerror=alert(1)><script>alert(1)</script>{{7*7}}[red]'
ESCAPES = "\x1b]0;owned\x07\x1b[2J"
UNBROKEN = "W" * 100
SECRET = "my hamster died too"


def forum_post(number, author, text, reply=None, day=0):
    post_id = 1000 + 10 * number
    said = [(post_id, author, text), *([(post_id + 1, (2, "ben"), reply)] if reply else [])]
    messages = [
        {
            "id": str(id),
            "timestamp": (MONDAY + timedelta(days=day, hours=number, minutes=id - post_id)).isoformat(),
            "content": content,
            "author": {"id": str(member_id), "name": name},
        }
        for id, (member_id, name), content in said
    ]
    forum = {"categoryId": "10", "category": MARKUP + ESCAPES + UNBROKEN}
    thread = {"id": str(post_id), "type": "GuildPublicThread", "name": "So lonely", **forum}
    return {"guild": {"id": "1", "name": MARKUP + ESCAPES + UNBROKEN}, "channel": thread, "messages": messages}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audit")
    (folder / "export").mkdir()
    posts = [
        *(forum_post(number, (10 + number, f"member{number}"), LONELY, WARM) for number in range(3)),
        forum_post(3, (20, MARKUP + UNBROKEN), f"{LONELY} {MARKUP} {UNBROKEN}"),
        forum_post(4, (21, "Ana"), f"{LONELY} ||{SECRET}|| {ESCAPES}", WEAK),
        forum_post(5, (22, "cleo"), URGENT_RISK, day=7),
    ]
    for number, post in enumerate(posts):
        (folder / "export" / f"{number}.json").write_text(json.dumps(post), encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def audited(folder):
    (folder / "heard-report.html").touch(0o644)
    done = heard(folder, "audit", "export", "--time-zone", "asia/tokyo")
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def page(folder, audited):
    return folder / "heard-report.html"


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


def test_the_terminal_shows_alerts_and_the_report_and_nothing_that_could_drive_it(audited, page):
    for said in (
        "3 alerts would have fired",
        "Urgent risk",
        "Tue 10 Nov 02:00",
        "60% of posts",
        "[spoiler]",
        str(page),
    ):
        assert said in audited
    for unsaid in ("\x1b", "\x07", SECRET, "invented"):
        assert unsaid not in audited


def test_only_its_owner_can_read_the_page(page):
    assert stat.S_IMODE(page.stat().st_mode) == 0o600


@pytest.mark.parametrize(("width", "scheme"), [(PHONE, "dark"), (DESKTOP, "light")])
def test_hostile_text_stays_text_and_fits(browser, page, width, scheme):
    with visit(browser, page, width=width, scheme=scheme) as seen:
        assert seen.page.locator("h2").all_inner_texts() == ["9–15 Nov 2026, so far", "2–8 Nov 2026"]
        seen.page.locator("h2").first.click()
        for showing_it in ("h1", ".bars bdi", ".origin", "blockquote"):
            assert any(MARKUP in text for text in seen.page.locator(showing_it).all_inner_texts())
        assert seen.page.get_by_text("pills next to me").is_visible()
        assert seen.page.locator("script, img").count() == 0
        assert not seen.overflows
        assert (seen.requests, seen.complaints) == ([page.as_uri()], [])
        red = seen.page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
        assert (int(red) < 128) == (scheme == "dark")


def test_a_spoiler_is_hidden_until_it_is_asked_for(browser, page):
    with visit(browser, page) as seen:
        assert SECRET not in seen.page.inner_text("body")
        seen.page.locator(".spoiler").click()
        assert SECRET in seen.page.inner_text("body")


def test_members_can_be_left_out_by_id_or_name(folder):
    done = heard(folder, "audit", "export", "--out", "less.html", "--leave-out", "22", "--leave-out", "@ANA")
    written = (folder / "less.html").read_text(encoding="utf-8")
    assert "1 alert would have fired" in done.stdout
    assert "pills" not in written and SECRET not in written


@pytest.mark.parametrize(
    ("option", "value", "problem"),
    [
        ("--leave-out", "nobody", "'nobody'"),
        ("--time-zone", "Mars/Olympus", "not a time zone"),
        ("--out", "missing/page.html", "Cannot write"),
        ("--out", "export/0.json", "will not write over"),
    ],
)
def test_a_bad_option_gets_one_sentence(folder, option, value, problem):
    done = heard(folder, "audit", "export", option, value)
    assert problem in only_line(done.returncode, done.stderr.strip())


def test_an_empty_export_has_nothing_to_report(tmp_path):
    (tmp_path / "empty.json").write_text(json.dumps(forum_post(0, (1, "ana"), "") | {"messages": []}))
    assert "Heard saw no posts" in heard(tmp_path, "audit", "empty.json").stdout
    assert "Nothing to report" in (tmp_path / "heard-report.html").read_text(encoding="utf-8")


def test_the_demo_says_that_it_is_invented_and_links_nowhere(tmp_path):
    printed = heard(tmp_path, "demo").stdout
    written = (tmp_path / "heard-report.html").read_text(encoding="utf-8")
    for said in ("This server is invented", "No reply yet", "of posts were supported", "not a crisis service"):
        assert said in printed and said in written
    assert "discord.com" not in written
