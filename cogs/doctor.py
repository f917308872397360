"""The checks behind `heard doctor`, which logs in only to look."""

import re

import discord

from bot.client import INTENT_IS_OFF, Doctor, Findings
from cogs import access
from cogs.checkup import health

_MENTION = re.compile(r"<(?:#|@&)(\d+)>")


def _with_names(problem: str, guild: discord.Guild) -> str:
    def name(mention: re.Match[str]) -> str:
        if channel := guild.get_channel(int(mention[1])):
            return f"#{channel.name}"
        return f"@{guild.get_role(int(mention[1]))}"

    return _MENTION.sub(name, problem)


async def setup(doctor: Doctor) -> None:
    async def examine() -> Findings:
        application = await doctor.application_info()
        findings = Findings(discord.utils.oauth_url(application.id, permissions=access.TO_REPORT))
        if not (application.flags.gateway_message_content or application.flags.gateway_message_content_limited):
            findings.problems.append(INTENT_IS_OFF)
        if not doctor.guilds:
            findings.problems.append("Heard is in no server yet. Open the invite link.")
        for guild in doctor.guilds:
            found = await health(guild, doctor.configs[guild.id])
            findings.problems += [f"{guild.name}: {_with_names(problem, guild)}" for problem in found]
            findings.healthy += [] if found else [guild.name]
        return findings

    doctor.examine = examine
