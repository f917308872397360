"""Runs an audit, and gives it out as JSON or as a summary and a page."""

import json
from functools import partial
from pathlib import Path

from bot import setup
from bot.audit import cases_as_json, members_named, replay
from bot.cli import console, summary
from bot.exports import read_export
from bot.models import Models
from bot.report.page import check_destination, write_page
from bot.report.review import review
from bot.settings import load_settings
from model import Scorer


async def run_audit(path: Path, page: Path | None, time_zone: str, leave_out: list[str], *, is_invented: bool) -> None:
    """With no `page` to write, it prints JSON."""
    settings, zone = load_settings(), setup.time_zone(time_zone)
    if page:
        check_destination(page)
    with console.progress() as progress:
        export = read_export(path, partial(progress.track, description="Reading"))
        left_out = members_named(export, leave_out)
        models = Models(Scorer(settings.model), settings.llm_extractor())
        track = partial(progress.track, description="Replaying")
        async with replay(export, models, time_zone=zone, left_out=left_out, track=track) as audit:
            progress.stop()
            if page:
                reviewed = await review(audit, is_invented=is_invented)
                write_page(reviewed, page)
                summary.show(reviewed, page)
            else:
                async for case in cases_as_json(audit):
                    print(json.dumps(case))
    if models.llm:
        console.err.print(models.llm.summary())
        models.llm.close()
