"""Runs an audit and prints it."""

import json
from functools import partial
from pathlib import Path

from bot.audit import cases_as_json, replay
from bot.cli import console
from bot.exports import read_export
from bot.models import Models
from bot.settings import load_settings
from model import Scorer


async def run_audit(path: Path, *, as_json: bool) -> None:
    settings = load_settings()
    with console.progress() as progress:
        export = read_export(path, partial(progress.track, description="Reading"))
        models = Models(Scorer(settings.model), settings.llm_extractor())
        async with replay(export, models, track=partial(progress.track, description="Replaying")) as audit:
            progress.stop()
            async for case in cases_as_json(audit):
                print(json.dumps(case))
