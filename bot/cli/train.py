"""`heard train`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class CueFiller(StrEnum):
    LOCAL = "local"
    LLM = "llm"


def train(
    files: Annotated[list[Path], typer.Argument(help="Labelled JSON Lines or CSV, or a folder of *-train.jsonl.")],
    out: Annotated[Path, typer.Option(help="The folder for the model.")],
    encoder: Annotated[
        str | None, typer.Option(help="A BERT or RoBERTa model.", show_default="distilbert/distilroberta-base")
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Passes over the rows.", show_default="3")] = None,
    rate: Annotated[float | None, typer.Option(min=1e-9, help="The learning rate.", show_default="6e-5")] = None,
    batch: Annotated[int, typer.Option(min=1, help="Rows in each step.")] = 16,
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="Decides every random choice.")] = 0,
    teacher: Annotated[Path | None, typer.Option(help="The folder of a larger model to distil.")] = None,
    fill_cues: Annotated[
        CueFiller | None, typer.Option(help="Who fills in missing cues.", show_default="local, if no row has cues")
    ] = None,
    study: Annotated[
        str | None,
        typer.Option(
            help="Train the study's classifiers instead, with its encoder, epochs and rate: "
            "exact, te, te-bve, te-bve-cw, bert or roberta."
        ),
    ] = None,
    fast_dropout: Annotated[bool, typer.Option("--fast-dropout", help="With --study: cheaper on a CPU.")] = False,
) -> None:
    """Train a model on labelled pairs. Run again, it goes on from where it stopped."""
    from bot.cli import research
    from bot.cli.console import progress
    from model import InputError
    from model.evaluation.pairs import read_pairs
    from model.study.setups import SETUP_FILE, make_setup
    from model.training.rows import read_rows
    from model.weights import MANIFEST

    research.require(research.FINE_TUNING if study else research.EXPORTING)
    if study and teacher:
        raise InputError("The study's classifiers have no teacher: leave out --teacher or --study.")
    if fast_dropout and not study:
        raise InputError("--fast-dropout needs --study.")
    if (out / (MANIFEST if study else SETUP_FILE)).exists():
        raise InputError(f"{out} holds another kind of model. Choose another --out.")
    changes = {"encoder": encoder, "epochs": epochs, "rate": rate, "batch": batch, "seed": seed}
    setup = make_setup(study, fast_dropout=fast_dropout, **changes) if study else None
    files = research.training_files(files)
    pairs = read_pairs(files)
    rows = pairs if setup else read_rows(files)
    research.make_folder(out)

    with progress() as bars:
        if setup.variant.reads_cues if setup else (fill_cues or all(row.sentences is None for row in rows)):
            with research.cue_filler(fill_cues is CueFiller.LLM, out, bars) as filler:
                rows = filler.fill(rows)
        if setup:
            from model.study.saved import train_and_save

            train_and_save(setup, rows, out, bars)
        else:
            from model.training import pipeline
            from model.training.loop import Recipe

            recipe = Recipe(encoder or "distilbert/distilroberta-base", epochs or 3, rate or 6e-5, batch, seed)
            pipeline.train(rows, out, recipe, teacher, bars)
    typer.echo(f"Saved in {out}. Measure it with: heard evaluate FILE --model {out}")
