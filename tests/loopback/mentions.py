"""Who a message really pings."""

import re

from .components import texts

PARSE_ALL = {"parse": ["users", "roles", "everyone"], "replied_user": True}
PARSE_USERS = {"parse": ["users"]}


def resolve(message, allowed):
    """The members and roles pinged under `allowed_mentions`; `guild.everyone` stands for @everyone and @here."""
    guild = message.channel.guild
    # Mentions inside embeds are drawn but never ping.
    text = "\n".join([message.content, *texts(message.components)])
    may_ping_all = message.author.can(message.channel, "mention_everyone")

    def permitted(kind, pattern, known):
        listed = {int(id) for id in allowed.get(kind) or []}
        written = {int(id) for id in re.findall(pattern, text)} & known.keys()
        return {known[id] for id in written if kind in allowed.get("parse", []) or id in listed}

    pinged = permitted("users", r"<@!?(\d+)>", guild.members)
    pinged |= {role for role in permitted("roles", r"<@&(\d+)>", guild.roles) if role.mentionable or may_ping_all}
    if may_ping_all and "everyone" in allowed.get("parse", []) and re.search("@everyone|@here", text):
        pinged.add(guild.everyone)
    if message.reference and allowed.get("replied_user") and message.reference.author.id in guild.members:
        pinged.add(message.reference.author)
    return pinged
