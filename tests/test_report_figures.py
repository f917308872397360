"""A report's figures, against values worked out on paper for rows written straight into a database."""

import csv
from datetime import UTC, datetime, timedelta
from io import BytesIO, StringIO
from itertools import count, pairwise

import pytest
from matplotlib.image import imread

from bot import setup
from bot.errors import InputError
from bot.keys import Keys
from bot.report import upkeep, weeks
from bot.report.asking import report_on_request
from bot.report.breakdowns import at_times
from bot.report.card import report_card
from bot.report.charts import percent
from bot.report.spreadsheet import as_csv
from bot.report.tally import Fate, Tally
from bot.services import Services
from model import Cue
from storage import cases, reports
from storage.database import Database
from storage.rows import Alert, Case, Quote, Response

GUILD, VENT, ADVICE = 1, 10, 20
NAMES = {VENT: "vent", ADVICE: "advice"}
NEW_YORK, TOKYO = "America/New_York", "Asia/Tokyo"
WEAK = ("weak", "weak")


def utc(text):
    return datetime.fromisoformat(f"2026-{text}").replace(tzinfo=UTC)


# New York's clocks go back on 1 November, so its week from 26 October has 169 hours.
AFTERWARDS = utc("11-02 15:00")
CHART_NAMES = ["helped-1", "helped-2", "gaps-1", "gaps-2", "replies-1", "replies-2", "replies-3", "trend-1", "trend-2"]


class Server:
    def __init__(self, db):
        self.db, self.services, self._ids = db, Services(db, Keys(), None, None), count(987_000_000)

    async def change(self, **settings):
        await setup.change(self.services, GUILD, **settings)

    async def post(self, at, *replies, waited=None, channel=VENT, need="emotional", guild=GUILD, **fields):
        """Each reply is its informational and emotional levels, then its cues."""
        at = utc(at) if isinstance(at, str) else at
        supported_at = None if waited is None else at + timedelta(minutes=waited)
        ids = {"guild_id": guild, "channel_id": channel, "place_id": channel, "post_id": next(self._ids)}
        times = {"opened_at": at, "active_at": at, "supported_at": supported_at}
        case = await self.db.insert(Case(member="a member", need=need, **ids, **times, **fields))
        for number, (informational, emotional, *cues) in enumerate(replies):
            evidence = (Quote(message_id=next(self._ids), start=0, end=9, cues=cues),) * 2
            levels = {"informational": informational, "emotional": emotional, "evidence": evidence}
            await self.db.insert(Response(case_id=case.id, member=f"member {number}", first_at=at, **levels))
        return case

    async def posts(self, number, *details, **fields):
        return [await self.post(*details, **fields) for _ in range(number)]

    async def alert(self, case, kind="routine", claimed_after=None, outcome=None):
        at = case.opened_at + timedelta(hours=1)
        claimed_at = claimed_after and at + timedelta(minutes=claimed_after)
        state = {"first_claimed_at": claimed_at, "outcome": outcome, "closed_at": outcome and at}
        ids = {"guild_id": GUILD, "case_id": case.id, "message_id": case.post_id}
        await self.db.insert(Alert(kind=kind, due_at=at, raised_at=at, **ids, **state))

    async def report(self, now=AFTERWARDS, names=NAMES, **options):
        return await report_on_request(self.services, GUILD, names, now, **options)

    async def keep_up(self, now):
        await upkeep.keep_up(self.services, GUILD, now)


@pytest.fixture
async def server(tmp_path):
    async with Database.open(tmp_path / "heard.sqlite") as db:
        server = Server(db)
        await server.change(set_up_at=utc("10-01 12:00"), time_zone=NEW_YORK)
        yield server


@pytest.fixture
async def scripted(server):
    post = server.post
    await post("10-25 20:00")
    await post("10-26 14:00", ("weak", "strong", "empathy", "deep_empathy"), waited=5)
    await post("10-27 14:00", ("weak", "moderate", "empathy"), WEAK, waited=10)
    await post("10-28 14:00", ("strong", "weak", "resource"), waited=20, channel=ADVICE, need="informational")
    at_risk = await post("10-29 14:00", ("moderate", "moderate"), waited=40, channel=ADVICE, need="both")
    slow = await post("10-30 14:00", ("weak", "moderate", "strong_encouragement"), waited=200)
    wrong_kind = await post("10-30 15:00", ("moderate", "weak"))
    ignored = await post("11-01 10:30")
    await post("11-02 04:30", ("moderate", "weak"), waited=2, channel=ADVICE, need="informational")

    withdrawn = await post("10-28 12:00", WEAK, withdrawn=True)
    await post("10-28 12:00", WEAK, wants_replies=False)
    await post("10-28 12:00", WEAK, need=None)
    partly_scored = await post("10-28 12:00", WEAK, (None, None))
    anonymous = await post("10-28 12:00", anonymous_replies=1)

    await server.alert(at_risk, "urgent", claimed_after=1, outcome="handled")
    await server.alert(slow, claimed_after=30, outcome="supported")
    await server.alert(wrong_kind, claimed_after=7, outcome="not_needed")
    await server.alert(partly_scored, claimed_after=4, outcome="handled")
    await server.alert(anonymous, claimed_after=12, outcome="expired")
    await server.alert(ignored)
    await server.alert(withdrawn, outcome="withdrawn")
    await setup.change(server.services, GUILD + 1)
    await post("10-28 12:00", WEAK, guild=GUILD + 1)
    return server


def chart(report, title):
    return next((one for charts in report.sheets.values() for one in charts if one.title.startswith(title)), None)


def bars(report, title):
    return {bar.label: bar.counts for bar in chart(report, title).bars}


def rows(report):
    return list(csv.reader(StringIO(as_csv(report).decode("utf-8-sig"))))


async def test_the_scripted_week_in_new_york(scripted):
    report = await scripted.report()

    assert (report.dates, report.headline) == ("26 Oct – 1 Nov 2026", "75% of posts were supported")
    assert report.context == "That is 6 of 8."
    assert report.facts == {
        "Not helped": (
            "1 post had no reply (observed)",
            "1 post had only weak replies (estimated)",
            "Right now, 1 post is still waiting",
        ),
        "Wait for support": ("Half within 10 min", "9 in 10 within 3 h 20 min"),
        "Replies": (
            "Informational: 11% strong, 33% moderate, 56% weak",
            "Emotional: 11% strong, 33% moderate, 56% weak",
        ),
        "Alerts": ("6 raised, 1 of them for risk", "5 claimed, half within 7 min", "17% marked “Not needed”"),
        "Not counted": ("3 posts that Heard could not judge", "1 post that wanted no replies", "3 unscored replies"),
    }
    assert report.takeaways == ()
    # Showing #vent's five posts would give away how the other three fared.
    assert bars(report, "Were people") == {"All channels": (6, 1, 1)}
    assert bars(await scripted.report(channel_id=VENT), "Were people") == {"#vent": (3, 1, 1)}
    assert bars(report, "Is it getting") == {"19 Oct": (), "26 Oct": (6, 1, 1)}
    assert bars(report, "Asked for") == {"For advice": (), "For warmth": (0, 1, 3, 1), "For both": ()}
    assert +report.figures.tally.cues == {
        Cue.EMPATHY: 2,
        Cue.DEEP_EMPATHY: 1,
        Cue.RESOURCE: 1,
        "strong_encouragement": 1,
    }
    # Friday morning, and 05:30 on Sunday, which summer time would have made the morning.
    assert report.figures.tally.unhelped_at == {4 * 4 + 1: 1, 6 * 4: 1}
    assert list(map(str, chart(report, "When").rows["All"])) == ["None", "None", "None", "None", "3/9"]
    assert str(at_times(Tally.of(report.figures.recent), None, 1)) == "1/6"


async def test_the_scripted_week_in_tokyo(scripted):
    await scripted.change(time_zone=TOKYO)
    report = await scripted.report()

    assert (report.headline, report.context) == ("63% of posts were supported", "That is 5 of 8.")
    assert report.facts["Wait for support"] == ("Half within 20 min", "9 in 10 within 3 h 20 min")
    assert bars(await scripted.report(channel_id=VENT), "Were people")["#vent"] == (3, 1, 2)
    assert bars(report, "Informational support")["All channels"] == (1, 2, 5)
    assert bars(report, "Emotional support")["All channels"] == (1, 3, 4)
    # The nights of Monday and Saturday, and Sunday evening.
    assert report.figures.tally.unhelped_at == {0: 1, 5 * 4: 1, 6 * 4 + 3: 1}


async def test_a_group_under_five_is_counted_but_not_broken_down(scripted):
    report = await scripted.report(channel_id=ADVICE)

    assert report.headline == "A quiet week" and report.context.startswith("3 posts asked for support.")
    assert (report.facts, report.sheets, report.takeaways) == ({"Alerts": ("1 raised",)}, {}, ())
    given = {row[4]: row[5] for row in rows(report)[1:] if row[5]}
    assert given == {"all": "3", "still_waiting": "0", "raised": "1", "total": "0"}


async def test_many_replies_to_one_post_are_not_broken_down(server):
    await server.post("10-28 12:00", *[WEAK] * 8)
    report = await server.report()
    assert (report.facts, report.sheets) == ({}, {})


async def test_a_post_has_its_wait_before_it_counts_as_unhelped(server):
    await server.posts(5, AFTERWARDS - timedelta(minutes=60))
    await server.post(AFTERWARDS - timedelta(minutes=59))
    report = await server.report(weeks_ago=0)
    assert report.dates == "2–8 Nov 2026, so far"
    assert report.figures.tally.fates == {Fate.NO_REPLY: 5, Fate.TOO_RECENT: 1}


@pytest.mark.parametrize("options", [{"weeks_ago": 6}, {"weeks_ago": 500}, {"channel_id": 99}])
async def test_what_was_never_watched_is_not_called_quiet(server, options):
    with pytest.raises(InputError):
        await server.report(**options)


@pytest.mark.parametrize(("part", "whole", "said"), [(1, 8, "13%"), (1, 999, "1%"), (998, 999, "99%"), (0, 5, "0%")])
def test_rounding(part, whole, said):
    assert percent(part, whole) == said


async def test_takeaways_come_once_the_counts_bear_them_out(server):
    async def add(times):
        await server.posts(3 * times, "10-20 16:00", ("weak", "strong"), waited=5)
        await server.posts(2 * times, "10-27 16:00", ("weak", "strong"), waited=5)
        await server.posts(times, "10-28 06:00", need="informational")
        await server.posts(times, "10-29 06:00", need="informational")
        return await server.report()

    assert (await add(1)).takeaways == ()
    report = await add(5)
    assert report.context == "That is 12 of 24, down from 100% the week before."
    fall, hands, advice = report.takeaways
    assert "fall" in fall and "in the night (00–06)" in hands and "0% of posts that asked for advice" in advice


async def test_downtime_is_shared_between_the_weeks_that_it_spans(server):
    for at in ("10-26 02:00", "10-26 05:30", "10-26 05:31", "10-26 05:34", "10-26 05:44", "10-26 05:45"):
        await upkeep.beat(server.services, GUILD, utc(at))
    assert [(await server.report(weeks_ago=ago)).figures.minutes_offline for ago in (2, 1)] == [120, 100]


async def test_a_report_is_the_same_while_its_cases_go_and_after(scripted):
    await scripted.keep_up(utc("11-10 15:00"))
    before = await scripted.report(utc("11-10 15:00"), weeks_ago=2)
    await scripted.change(time_zone=TOKYO)

    for now, weeks_ago, kept in (("11-27 13:00", 4, 6), ("11-28 15:00", 4, 4), ("12-03 15:00", 5, 0)):
        await scripted.keep_up(utc(now))
        after = await scripted.report(utc(now), weeks_ago=weeks_ago)
        assert len(await cases.of_guild(scripted.db, GUILD)) == kept
        assert (after.context, after.facts, after.sheets) == (before.context, before.facts, before.sheets)
        assert as_csv(after) == as_csv(before)
    stored = "".join(tally for (tally,) in await scripted.db.query("SELECT tally FROM totals"))
    assert "member" not in stored and "9870000" not in stored
    assert len(await cases.of_guild(scripted.db, GUILD + 1)) == 1


async def test_changing_the_zone_or_day_counts_and_reports_every_post_once(server):
    changes = {
        9: {"report_weekday": 3},
        20: {"time_zone": "Pacific/Kiritimati"},
        33: {"time_zone": "Pacific/Pago_Pago", "report_weekday": 1},
        41: {"report_weekday": 0, "report_hour": 0},
    }
    now, reported = utc("10-01 12:00"), []
    for day in range(90):
        await server.change(**changes.get(day, {}))
        for _ in range(3):
            now += timedelta(hours=8)
            await server.posts(day < 50, now)
            await server.keep_up(now)
            if due := await reports.due(server.db, GUILD):
                await server.db.delete(due)
                reported.append((await server.report(now, weeks_ago=1)).figures)

    assert all(earlier.week.ends_at == later.week.starts_at for earlier, later in pairwise(reported))
    assert sum(figures.tally.fates.total() for figures in reported) == 150
    assert await cases.of_guild(server.db, GUILD) == []
    redrawn = [(await server.report(now, weeks_ago=ago)).figures for ago in range(len(reported), 0, -1)]
    assert [one.tally.fates.total() for one in redrawn] == [one.tally.fates.total() for one in reported]


@pytest.mark.parametrize(
    ("hour", "since", "due_at"),
    [(1, "10-30 00:00", "11-01 05:00"), (9, "10-30 00:00", "11-01 14:00"), (2, "03-06 00:00", "03-08 07:00")],
    ids=["a repeated hour", "after the change", "a skipped hour"],
)
async def test_a_report_falls_due_once_on_the_day_that_clocks_change(server, hour, since, due_at):
    await server.change(set_up_at=utc(since), report_weekday=6, report_hour=hour)
    fell_due = []
    for now in (utc(since) + step * timedelta(minutes=30) for step in range(200)):
        await server.keep_up(now)
        if due := await reports.due(server.db, GUILD):
            await server.db.delete(due)
            fell_due.append(now)
    assert fell_due == [utc(due_at)]


async def test_a_new_server_can_choose_a_day_that_is_nearly_here(server):
    await server.change(set_up_at=AFTERWARDS)
    await server.keep_up(AFTERWARDS)
    await server.change(report_weekday=1)
    week = (await weeks.weeks_until(server.services, GUILD, AFTERWARDS))[-1]
    assert week.ends_at == utc("11-03 05:00")


@pytest.mark.parametrize("name", ["=HYPERLINK(1)", 'a",=1+1', "a;@SUM(1)", "a\n-2", "a\t+2"])
async def test_no_channel_name_starts_a_formula(scripted, name):
    table = rows(await scripted.report(names={VENT: name}))
    assert ["2026-10-26", "2026-11-01", "Summary", "Posts", "supported", "6", "8"] in table
    cells = [cell for row in table for cell in row]
    assert not any(cell.startswith(tuple("=+-@")) or set(cell) & set(";\t\n") for cell in cells)


async def test_a_card_has_one_opaque_chart_an_image_with_alt_text_whatever_the_channels_are_called(scripted):
    card = await report_card(scripted.report(names={VENT: "💬$\\frac{$\u202e支援" + "w" * 90}))

    assert [one.name for one in card.attachments] == [f"{name}.png" for name in CHART_NAMES]
    assert "All channels 75% supported" in card.attachments[0].alt_text
    images = [imread(BytesIO(one.data)) for one in card.attachments]
    assert all(image[..., 3].min() == 1 and image[..., :3].min() < 0.2 for image in images)
    assert all(image.shape[0] < 1.2 * image.shape[1] for image in images)
