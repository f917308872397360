"""What every part of the pipeline works with."""

from bot.configs import Configs
from bot.events import Message, Source
from bot.keys import Keys
from bot.models import Models
from bot.texts import Texts
from storage.database import Database


class Services:
    def __init__(self, db: Database, keys: Keys, models: Models, source: Source) -> None:
        self.db = db
        self.keys = keys
        self.models = models
        self.configs = Configs(db)
        self.texts = Texts(source, models)

    def author(self, message: Message) -> str:
        return self.keys.member(message.guild_id, message.author_id)

    def may_read(self, message: Message) -> bool:
        """False if its author has opted out, or cannot be told from someone who has."""
        opt_outs = self.configs[message.guild_id].opt_outs
        return not opt_outs or not (message.is_anonymous or self.author(message) in opt_outs)
