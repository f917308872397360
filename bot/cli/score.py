"""`heard score`."""

from pathlib import Path
from typing import Annotated

import typer


def score(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="JSON Lines or CSV, with `post`, `reply` and perhaps `id`.")
    ] = None,
    post: Annotated[str | None, typer.Option(help="A post. Alone, it is judged for need and risk.")] = None,
    reply: Annotated[str | None, typer.Option(help="A reply to the post.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON a row.")] = False,
) -> None:
    """Grade a reply's informational and emotional support, with the evidence."""
    import json
    import sys

    from bot.batch import Pair, checked_pairs, score_pairs
    from bot.cli import console, verdicts
    from bot.errors import InputError
    from bot.settings import load_settings
    from model import Scorer

    if (file is None) == (post is None and reply is None):
        raise InputError("Give either a FILE, or --post and --reply (or one of them).")
    pairs, count = checked_pairs(file) if file else ([Pair("1", post or "", reply)], 1)
    settings = load_settings()
    llm = settings.llm_extractor()
    scorer = Scorer(settings.model, threads=0 if count == 1 else 1)
    with console.progress(shown=count > 1 and not sys.stdout.isatty()) as progress:
        for pair, result in progress.track(score_pairs(scorer, llm, pairs), count, description="Scoring"):
            if not as_json:
                verdicts.show(pair, result, numbered=file is not None)
            elif pair.reply is None:
                print(json.dumps({"id": pair.id, "post": result.as_json()["post"]}))
            else:
                print(json.dumps({"id": pair.id} | result.as_json()))
    if llm:
        console.err.print(llm.summary(), soft_wrap=True)
        llm.close()
