"""The checks behind `heard doctor`, which logs in only to look."""

import re

import discord

from bot.client import INTENT_IS_OFF, Doctor
from cogs import access
from cogs.checkup import problems

_MENTION = re.compile(r"<(?:#|@&)(\d+)>")


def _with_names(problem: str, guild: discord.Guild) -> str:
    def name(mention: re.Match[str]) -> str:
        if channel := guild.get_channel(int(mention[1])):
            return f"#{channel.name}"
        return f"@{guild.get_role(int(mention[1]))}"

    return _MENTION.sub(name, problem)


async def setup(doctor: Doctor) -> None:
    async def examine() -> None:
        application, findings = await doctor.application_info(), doctor.findings
        findings.invite_link = discord.utils.oauth_url(application.id, permissions=access.TO_REPORT)
        if not (application.flags.gateway_message_content or application.flags.gateway_message_content_limited):
            findings.problems.append(INTENT_IS_OFF)
        if not doctor.guilds:
            findings.problems.append("Heard is in no server yet. Open the invite link.")
        for guild in doctor.guilds:
            config = doctor.configs[guild.id]
            found = await problems(guild, config) if config.channels else ["No channel is watched. Run /heard setup."]
            findings.problems += [f"{guild.name}: {_with_names(problem, guild)}" for problem in found]
            findings.healthy += [] if found else [guild.name]

    doctor.examine = examine
