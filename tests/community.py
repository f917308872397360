"""A small support server on the loopback Discord, with the real bot process in it."""

from datetime import timedelta

from tests.loopback import BotProcess
from tests.phrases import LONELY


class Host:
    """The machine that an operator runs Heard on."""

    def __init__(self, discord, folder, env=None):
        self.discord = discord
        self.data = folder / "data"
        self.bot = BotProcess(discord, folder, {"HEARD_DATA_DIR": self.data, "HEARD_TICK_SECONDS": 0.1} | (env or {}))


class Community:
    def __init__(self, host):
        self.discord, self.bot = host.discord, host.bot
        self.guild = guild = self.discord.add_guild("lantern")
        self.mods = guild.add_role("Mods", manage_messages=True)
        self.on_duty = guild.add_role("On duty", mentionable=True)
        self.vent = guild.add_text_channel("vent")
        self.forum = guild.add_forum("advice")
        self.alerts = guild.add_text_channel("mod-alerts", visible_to=[self.mods, self.on_duty])
        self.reports = guild.add_text_channel("reports", visible_to=[self.mods])
        self.admin = guild.owner
        self.mod = guild.add_member("morgan", roles=[self.mods])
        self.ana, self.ben, self.cleo = map(guild.add_member, ("ana", "ben", "cleo"))

    def set_up(self, save="Save", **options):
        panel = self.admin.command("heard setup", self.alerts, **options)
        panel = self.admin.select(panel, "Channels to watch", [self.vent, self.forum])
        panel = self.admin.select(panel, "Moderators' channel", [self.alerts])
        panel = self.admin.select(panel, "Report channel", [self.reports])
        panel = self.admin.select(panel, "On-duty role", [self.on_duty])
        return self.admin.click(panel, save)

    @property
    def cards(self):
        """What Heard has posted to moderators, apart from the test card."""
        return [message for message in self.alerts.bot_messages if "test card" not in message.text]

    @property
    def titles(self):
        """Those of the cards about cases, oldest first."""
        return [card.title for card in self.cards if card.title not in (None, "Heard needs attention")]

    @property
    def pings(self):
        """The role that each of Heard's messages in this server has pinged, oldest first."""
        posted = [message for channel in self.guild.channels for message in channel.bot_messages]
        return [role for message in sorted(posted, key=lambda message: message.id) for role in message.pinged]

    def change_settings(self, **options):
        assert "Heard's settings" in self.admin.command("heard settings", self.alerts, **options).text

    def change_channel(self, channel, **options):
        assert "Heard's settings" in self.admin.command("heard channel", self.alerts, channel=channel, **options).text

    def opt_out(self, member):
        member.click(member.command("privacy", self.vent), "Opt out and erase")

    def post(self, text=LONELY, by=None):
        """Ana asks for support, and a couple of minutes pass."""
        post = (by or self.ana).say(self.vent, text)
        self.after(minutes=2)
        return post

    def wait(self, **duration):
        self.discord.advance(timedelta(**duration))

    def settle(self):
        """Waits until Heard has done all that it is going to do at this time."""
        self.discord.settle()

    def after(self, **duration):
        """Lets Heard catch up, lets the time pass, and returns the cards."""
        self.settle()
        self.wait(**duration)
        self.settle()
        return self.cards
