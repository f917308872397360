"""`heard run`, `heard doctor` and `heard backup`."""

from pathlib import Path
from typing import Annotated

import typer


def run() -> None:
    """Start the bot, with the settings in .env."""
    import asyncio
    from contextlib import suppress

    from bot.client import serve
    from bot.instance import open_instance
    from bot.logs import set_up_logging
    from bot.settings import load_settings

    settings = load_settings()
    settings.bot_token()
    set_up_logging(settings.log_level)

    async def start() -> None:
        async with open_instance(settings) as (db, keys):
            await serve(settings, db, keys)

    with suppress(KeyboardInterrupt):
        asyncio.run(start())


def doctor() -> None:
    """Check the settings, the model, the token and each server's permissions, and print the invite link."""
    import asyncio

    from bot.cli.console import harmless, out
    from bot.client import Findings, diagnose
    from bot.instance import open_copy
    from bot.logs import set_up_logging
    from bot.settings import load_settings
    from model import Scorer

    settings = load_settings()
    set_up_logging("error")
    llm = settings.llm()
    out.print(f"Model: {Scorer(settings.model).manifest.encoder}", soft_wrap=True)
    out.print(f"Extractor: {f'LLM ({llm.model})' if llm else 'local'}")
    out.print(f"Database: {settings.database_path}", soft_wrap=True)

    async def examine() -> Findings:
        async with open_copy(settings) as db:
            return await diagnose(settings.bot_token(), db)

    findings = asyncio.run(examine())
    out.print(f"Invite link: {findings.invite_link}", soft_wrap=True)
    for name in findings.healthy:
        out.print(harmless(f"OK: {name}"), style="green")
    for problem in findings.problems:
        out.print(harmless(f"Problem: {problem}"), style="red", soft_wrap=True)
    raise typer.Exit(1 if findings.problems else 0)


def backup(to: Annotated[Path, typer.Argument(help="A new file to write.")]) -> None:
    """Copy the database, safely even while the bot runs."""
    from bot.instance import back_up
    from bot.settings import load_settings

    settings = load_settings()
    back_up(settings, to)
    print(f"Wrote {to}. To restore it you also need the key, {settings.key_path}: keep that somewhere else.")
