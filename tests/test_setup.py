"""/heard setup, settings, channel and status, and the notices of what has gone wrong since."""

import pytest

from tests.hosting import eventually, query, wait_until_held
from tests.loopback import Refused

POST = "I lost my job today and I am really upset and worried. Any advice on what to do next?"


def settings(community, **options):
    return community.admin.command("heard settings", community.alerts, **options)


def status(community):
    return community.admin.command("heard status", community.alerts)


def notices(channel):
    return [message for message in channel.bot_messages if "Heard needs attention" in message.text]


def wait_for_notices(channel, count):
    channel.discord.wait_for(lambda: len(notices(channel)) >= count, what=f"{count} notices in {channel}")
    return notices(channel)


def first_card(community):
    return community.discord.wait_for(lambda: community.cards, what="a card")[0]


def test_set_up_is_private_sends_a_test_card_and_offers_a_notice_to_pin(newcomer):
    answer = newcomer.set_up(time_zone="america/new york")

    assert answer.ephemeral
    for shown in (newcomer.vent, newcomer.forum, newcomer.alerts, newcomer.reports, newcomer.on_duty):
        assert shown.mention in answer.text
    assert "America/New_York" in answer.text
    for promise in ("reads this channel", "staff", "misses things", "/privacy", "No text is sent"):
        assert promise in answer.text
    assert ["test card" in message.text for message in newcomer.alerts.bot_messages] == [True]
    assert newcomer.vent.bot_messages == []


def test_nothing_is_watched_before_set_up(newcomer):
    newcomer.ana.say(newcomer.vent, POST)
    assert "No channel is watched" in status(newcomer).text

    newcomer.wait(minutes=1)
    newcomer.set_up()
    newcomer.ben.say(newcomer.vent, POST)
    wait_until_held(newcomer.ben, newcomer.vent, "1 message")

    assert "0 messages" in newcomer.ana.command("privacy", newcomer.vent).text


def test_only_those_who_manage_the_server_are_offered_the_commands(newcomer):
    with pytest.raises(Refused):
        newcomer.mod.command("heard status", newcomer.alerts)


def test_an_admin_who_loses_the_permission_cannot_use_an_open_panel(newcomer):
    managers = newcomer.guild.add_role("Managers", manage_guild=True)
    manager = newcomer.guild.add_member("max", roles=[managers])
    panel = manager.command("heard setup", newcomer.vent)
    manager.set_roles()

    assert "needs the Manage Server permission" in manager.click(panel, "Save").text


def test_a_moderators_channel_has_to_be_chosen(newcomer):
    panel = newcomer.admin.command("heard setup", newcomer.alerts)

    assert "Choose the moderators' channel" in newcomer.admin.click(panel, "Save").text


@pytest.mark.parametrize("channel", ["alerts", "reports"])
@pytest.mark.parametrize("reader", ["a member role", "one member", "everyone"])
def test_a_channel_that_anyone_but_staff_can_read_is_refused(host, newcomer, channel, reader):
    guild = newcomer.guild
    outsider = {"a member role": guild.add_role("Member"), "one member": newcomer.ana, "everyone": guild.everyone}
    getattr(newcomer, channel).set_permissions(outsider[reader], view_channel=True)

    answer = newcomer.set_up()

    named = "@everyone" if reader == "everyone" else outsider[reader].mention
    assert f"{getattr(newcomer, channel).mention} can be read by {named}, so" in answer.text
    assert newcomer.alerts.bot_messages == []
    assert query(host, "SELECT * FROM guilds WHERE id = ?", guild.id) == []


def test_leads_other_bots_and_single_moderators_may_read_the_channels(newcomer):
    leads = newcomer.guild.add_role("Leads")
    for reader in (leads, newcomer.guild.add_bot("Logger").roles[0], newcomer.mod):
        newcomer.reports.set_permissions(reader, view_channel=True)

    assert "Heard is set up" in newcomer.set_up(lead_role=leads).text


def test_everyone_cannot_be_made_staff(newcomer):
    assert "@everyone cannot be a staff role" in newcomer.set_up(lead_role=newcomer.guild.everyone).text


@pytest.mark.parametrize(
    ("channel", "permission", "name"),
    [
        ("vent", "read_message_history", "Read Message History"),
        ("forum", "view_channel", "View Channel"),
        ("alerts", "embed_links", "Embed Links"),
        ("reports", "attach_files", "Attach Files"),
    ],
)
def test_a_missing_permission_is_named_and_saving_works_once_it_is_given(newcomer, channel, permission, name):
    channel = getattr(newcomer, channel)
    channel.set_permissions(newcomer.guild.me, **{permission: False})

    panel = newcomer.set_up()
    (problem,) = (line for line in panel.text.splitlines() if "Heard needs" in line)
    assert name in problem and channel.mention in problem

    channel.remove_overwrite(newcomer.guild.me)
    assert "Heard is set up" in newcomer.admin.click(panel, "Save").text


def test_an_on_duty_role_that_pings_would_not_reach_is_refused(newcomer):
    newcomer.on_duty.edit(mentionable=False)
    newcomer.alerts.remove_overwrite(newcomer.on_duty)

    answer = newcomer.set_up()

    assert f"cannot ping {newcomer.on_duty.mention}" in answer.text
    assert f"{newcomer.on_duty.mention} cannot see {newcomer.alerts.mention}" in answer.text


def test_a_watched_channel_cannot_take_cards(newcomer):
    newcomer.vent = newcomer.alerts

    assert "never posts in a watched channel" in newcomer.set_up().text


def test_set_up_can_be_saved_again_after_its_choices_are_deleted(community):
    for chosen in (community.forum, community.reports, community.on_duty):
        chosen.delete()

    answer = community.admin.click(community.admin.command("heard setup", community.alerts), "Save")

    assert "a risk card pings nobody" in answer.text
    assert "Heard is working" in status(community).text


def test_reading_the_last_days_raises_no_old_alerts(newcomer):
    newcomer.ana.say(newcomer.vent, POST)
    newcomer.wait(hours=5)

    assert "Reading the last 7 days" in newcomer.set_up("Save and read the last 7 days").text
    wait_until_held(newcomer.ana, newcomer.vent, "1 message")
    new = newcomer.ben.open_forum_post(newcomer.forum, "Lost my job", POST)
    newcomer.wait(minutes=61)

    assert new.link in first_card(newcomer).text
    assert len(newcomer.cards) == 1


def test_reading_back_is_not_promised_for_channels_that_are_watched_already(community):
    assert "Nothing older is read" in community.set_up("Save and read the last 7 days").text


def test_settings_are_shown_and_survive_a_restart(community):
    backup = community.guild.add_role("Backup", mentionable=True)
    community.alerts.set_permissions(backup, view_channel=True)
    settings(community, wait=45, risk_wait=0, quiet_from=23, quiet_until=7, backup_role=backup)
    settings(community, report_day="Friday", report_hour=17, time_zone="Asia/Kolkata", own_replies_only=True)
    community.bot.restart()

    shown = settings(community).text

    for setting in ("after 45 min", "after 0 min", "23:00 to 07:00", "Fridays at 17:00", "Asia/Kolkata", "own replies"):
        assert setting in shown
    assert f"Backup: {backup.mention}" in shown
    assert "Quiet hours: none" in settings(community, clear="quiet hours").text


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"time_zone": "Mars/Olympus"}, "not a time zone"),
        ({"time_zone": "../../etc"}, "not a time zone"),
        ({"quiet_from": 22}, "need both"),
        ({"quiet_from": 8, "quiet_until": 8}, "same hour"),
    ],
)
def test_a_setting_that_makes_no_sense_changes_nothing(community, options, reason):
    before = settings(community).text

    assert reason in settings(community, wait=5, **options).text
    assert settings(community).text == before


def test_a_risk_channel_that_members_can_read_is_refused(community):
    lounge = community.guild.add_text_channel("lounge")

    assert "Not saved" in settings(community, risk_channel=lounge).text
    assert lounge.mention not in settings(community).text


def test_a_role_that_reads_the_cards_cannot_stop_being_staff(community):
    helpers = community.guild.add_role("Helpers")
    settings(community, moderator_role=helpers)
    community.alerts.set_permissions(helpers, view_channel=True)

    assert f"can be read by {helpers.mention}" in settings(community, clear="moderator role").text


def test_a_channels_own_wait_decides_when_its_card_comes(community):
    community.admin.command("heard channel", community.alerts, channel=community.forum, wait=5)
    community.ana.say(community.vent, POST)
    sooner = community.ben.open_forum_post(community.forum, "Lost my job", POST)
    community.wait(minutes=6)

    assert sooner.link in first_card(community).text
    assert len(community.cards) == 1


def test_making_a_channel_risk_only_withdraws_its_cards_and_can_be_reset(community):
    community.ana.say(community.vent, POST)
    community.wait(minutes=61)
    card = first_card(community)

    answer = community.admin.command("heard channel", community.alerts, channel=community.vent, risk_only=True)

    assert f"{community.vent.mention} · risk only" in answer.text
    community.discord.wait_for(lambda: "Withdrawn" in card.text)
    answer = community.admin.command("heard channel", community.alerts, channel=community.vent, reset=True)
    assert "risk only" not in answer.text


def test_a_channel_that_is_not_watched_has_no_settings(community):
    answer = community.admin.command("heard channel", community.alerts, channel=community.reports, wait=5)

    assert "is not watched" in answer.text


def test_status_shows_settings_backlog_model_and_a_recent_fault(community, scorer):
    post = community.ana.say(community.vent, "nice weather today")
    reply = community.ben.say(community.vent, "it really is", reply_to=post)
    community.discord.fail("GET", f"/messages/{post.id}$", 503)
    community.ben.context_menu("Support intensity", reply)

    shown = status(community)

    assert shown.ephemeral
    for part in ("Heard is working", community.vent.mention, "Backlog:", scorer.manifest.encoder, "`cogs.courier` <t:"):
        assert part in shown.text


def test_a_lost_permission_is_told_once_even_across_a_restart(community):
    community.vent.set_permissions(community.guild.me, read_message_history=False)
    (first,) = wait_for_notices(community.alerts, 1)
    assert f"Read Message History in {community.vent.mention}" in first.text
    assert "Read Message History" in status(community).text

    community.bot.restart()
    community.forum.delete()

    _, second = wait_for_notices(community.alerts, 2)
    assert "has been deleted" in second.text
    assert "Read Message History" not in second.text


def test_a_problem_that_comes_back_is_told_again(host, community):
    def told():
        return query(host, "SELECT * FROM notices WHERE guild_id = ?", community.guild.id)

    community.vent.set_permissions(community.guild.me, view_channel=False)
    eventually(told)
    community.vent.remove_overwrite(community.guild.me)
    eventually(lambda: not told())
    community.vent.set_permissions(community.guild.me, view_channel=False)

    assert len(wait_for_notices(community.alerts, 2)) == 2


def test_a_deleted_moderators_channel_is_told_in_the_report_channel(community):
    community.alerts.delete()

    assert "moderators' channel has been deleted" in wait_for_notices(community.reports, 1)[0].text


def test_a_moderators_channel_opened_to_members_gets_no_card_until_it_is_private_again(community):
    members = community.guild.add_role("Member")
    community.alerts.set_permissions(members, view_channel=True)
    post = community.ana.say(community.vent, POST)
    community.wait(minutes=61)

    assert f"can be read by {members.mention}" in wait_for_notices(community.reports, 1)[0].text
    eventually(lambda: post.link in community.mod.command("queue", community.reports).text)
    assert community.cards == []

    community.alerts.remove_overwrite(members)
    assert post.link in first_card(community).text


def test_the_operator_is_told_when_moderators_cannot_be(community):
    community.guild.everyone.edit(send_messages=False)

    eventually(lambda: f"Server {community.guild.id} has a problem" in community.bot.output)
