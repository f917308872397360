"""The weekly report, /report and retention, through the real bot."""

from datetime import timedelta

from tests.hosting import query, tables_holding
from tests.loopback.process import START_SECONDS
from tests.phrases import GRIEVING, LONELY, WARM, WEAK


def before_the_report(community, weeks=1):
    """Moves to a minute before 09:00 UTC on a coming Monday."""
    community.settle()
    now = community.discord.now
    monday = now + timedelta(days=7 * weeks - now.weekday())
    community.discord.set_time(monday.replace(hour=8, minute=59, second=0))


def posted_after(community, **duration):
    community.after(**duration)
    return community.reports.bot_messages


def five_posts(community):
    """Three get a warm reply, one a weak reply, and one none."""
    for number, reply in enumerate((WARM, WARM, WARM, WEAK, None)):
        member = community.guild.add_member(f"poster{number}")
        post = member.open_forum_post(community.forum, "So lonely", LONELY)
        if reply:
            community.ben.say(post.channel, reply)
    community.after(hours=2)


def test_the_report_arrives_on_the_hour_and_once_through_a_restart(community):
    five_posts(community)
    before_the_report(community)
    assert posted_after(community, seconds=59) == []

    (report,) = posted_after(community, seconds=1)
    assert "60% of posts were supported" in report.text and "1 post had no reply" in report.text
    assert report.files and all(file.filename.endswith(".png") and file.description for file in report.files)
    assert not report.pinged and not any(said in report.text for said in ("poster", "lonely", "ben"))

    community.bot.restart()
    assert posted_after(community, hours=1) == [report]
    before_the_report(community)
    assert "A quiet week" in posted_after(community, minutes=1)[1].text


def test_a_report_missed_in_downtime_waits_for_catch_up_and_survives_a_crash_after_sending(host, community):
    discord = community.discord
    before_the_report(community)
    community.settle()
    community.bot.stop()
    community.wait(days=3)
    community.ana.open_forum_post(community.forum, "My dog", GRIEVING)
    community.wait(days=4, hours=3)
    discord.fail("POST", f"/channels/{community.reports.id}/messages", 500, after_effect=True, then=community.bot.kill)
    community.bot.start(wait=False).wait(START_SECONDS)
    assert query(host, "SELECT count(*) FROM due_reports") == [(1,)]

    discord.nonces.clear()
    community.bot.start()
    (report,) = posted_after(community, minutes=1)
    assert "1 post asked for support" in report.text and "offline for 7 days" in report.text
    assert query(host, "SELECT count(*) FROM due_reports") == [(0,)]


def test_a_report_that_discord_failed_to_take_is_sent_again_with_its_charts(community):
    five_posts(community)
    before_the_report(community)
    community.discord.fail("POST", f"/channels/{community.reports.id}/messages", 503)
    community.after(minutes=1)
    community.discord.wait_for(lambda: community.reports.bot_messages, what="the report")
    (report,) = posted_after(community, minutes=1)
    assert report.files


def test_with_no_report_channel_it_goes_to_the_moderators(community):
    admin = community.admin
    admin.click(admin.select(admin.command("heard setup", community.alerts), "Report channel", []), "Save")
    before_the_report(community)
    assert posted_after(community, minutes=1) == []
    assert ["Heard saw no posts" in card.text for card in community.cards] == [True]


def test_reading_the_last_week_gives_a_first_report(newcomer):
    five_posts(newcomer)
    newcomer.wait(days=3)
    newcomer.set_up("Save and read the last 7 days")
    newcomer.settle()
    (report,) = posted_after(newcomer, minutes=1)
    assert "60% of posts were supported" in report.text
    assert newcomer.cards == []


def test_staff_can_ask_for_a_week_a_channel_and_the_figures(community):
    lead = community.guild.add_member("lee", roles=[leads := community.guild.add_role("Leads")])
    community.change_settings(lead_role=leads)
    five_posts(community)

    refusal = community.ana.command("report", community.vent)
    assert refusal.ephemeral and "Only moderators and leads" in refusal.text
    answer = lead.command("report", community.vent, csv=True)
    assert answer.ephemeral and "so far" in answer.text and "That is 3 of 5" in answer.text
    assert b'"#advice","Supported",3,5' in answer.files[-1].data
    assert "no posts" in community.mod.command("report", community.vent, channel=community.vent).text
    assert "not watched" in community.mod.command("report", community.vent, channel=community.alerts).text
    assert "that far back" in lead.command("report", community.vent, week=9).text


def test_a_server_that_is_not_set_up_is_told_so(newcomer):
    assert "/heard setup" in newcomer.admin.command("report", newcomer.vent).text


def test_cases_and_quotes_go_after_thirty_days_and_the_report_stays(host, community):
    before_the_report(community)
    community.after(hours=1)
    five_posts(community)
    assert [LONELY in card.text for card in community.cards] == [True, True]
    ((post_id,), *_) = query(host, "SELECT post_id FROM cases WHERE guild_id = ?", community.guild.id)

    community.after(days=29)
    before = community.mod.command("report", community.vent, week=4, csv=True)
    assert "cases" in tables_holding(host, post_id)
    community.after(days=1)
    after = community.mod.command("report", community.vent, week=4, csv=True)

    assert tables_holding(host, post_id) == set()
    assert community.titles == ["Erased", "Erased"]
    assert "That is 3 of 5" in after.text and after.text == before.text
    assert [file.data for file in after.files] == [file.data for file in before.files]

    community.guild.remove_bot()
    community.settle()
    assert tables_holding(host, community.guild.id) == set()
    community.guild.invite_bot()
