"""A small support server on the loopback Discord, with the real bot process in it."""

from datetime import timedelta

from tests.loopback import BotProcess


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
