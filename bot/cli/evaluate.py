"""`heard evaluate`."""

import json
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from model.evaluation.report import Report

_FOR_STUDY = ("test", "folds", "trials", "grid", "encoder", "epochs", "rate", "batch", "seed", "fast_dropout")


class Extractor(StrEnum):
    LOCAL = "local"
    LLM = "llm"
    LINEAR = "linear"


def evaluate(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="Labelled pairs, as JSON Lines or CSV.")],
    model: Annotated[
        str | None, typer.Option(help="What `heard train` saved.", show_default="the model in use")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="A folder for heatmaps and finished runs.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    resamples: Annotated[int, typer.Option(min=2, help="Bootstrap resamples for each interval.")] = 1000,
    study: Annotated[
        list[str] | None,
        typer.Option(
            help="Train on FILE and test: exact, te, te-bve, te-bve-cw, bert, roberta, llm, ablation or baselines. "
            "May be repeated."
        ),
    ] = None,
    test: Annotated[Path | None, typer.Option(help="Test on this file, in place of cross-validation.")] = None,
    folds: Annotated[int, typer.Option(min=2, help="Folds, by thread.")] = 5,
    trials: Annotated[int, typer.Option(min=1, help="Times to repeat each run, with the next seed.")] = 1,
    grid: Annotated[bool, typer.Option("--grid", help="Search the study's 27 settings.")] = False,
    extractor: Annotated[Extractor, typer.Option(help="Who predicts the classifiers' cues.")] = Extractor.LOCAL,
    encoder: Annotated[str | None, typer.Option(help="A BERT or RoBERTa model.", show_default="the study's")] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Passes over the rows.", show_default="5")] = None,
    rate: Annotated[float | None, typer.Option(min=1e-9, help="The learning rate.", show_default="2e-5")] = None,
    batch: Annotated[int | None, typer.Option(min=1, help="Rows in each step.", show_default="16")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="The first trial's seed.")] = 0,
    fast_dropout: Annotated[bool, typer.Option("--fast-dropout", help="Dropout that is cheaper on a CPU.")] = False,
) -> None:
    """Measure a model on labelled pairs, or run the study's experiments on them.

    The options from --test on are for --study.
    """
    from bot.cli import research
    from bot.cli.console import progress
    from bot.settings import load_settings
    from model import InputError, Scorer
    from model.evaluation.pairs import read_pairs
    from model.study.setups import SETUP_FILE, asks_llm, choose_systems

    research.require(research.FINE_TUNING if study else research.MEASURING)
    from model.evaluation.figures import Estimator
    from model.evaluation.grading import grade

    changed = [
        p.opts[0] for p in context.command.params if p.name in _FOR_STUDY and context.params[p.name] != p.default
    ]
    if not study and (changed or extractor is Extractor.LINEAR):
        raise InputError(f"{changed[0] if changed else '--extractor linear'} needs --study.")
    if study and model:
        raise InputError("--study trains its own classifiers: leave out --model, or name the extractor in HEARD_MODEL.")
    if grid and (epochs or rate or batch):
        raise InputError("--grid tries its own epochs, rates and batches: leave those options out.")
    if study and not out:
        raise InputError("--study needs --out, a folder for its finished runs.")
    if out:
        research.make_folder(out)

    with progress() as bars, research.cue_filler(extractor is Extractor.LLM, out, bars) as filler:
        if study and out:
            from model.study.experiments import Experiment

            changes = {"encoder": encoder, "epochs": epochs, "rate": rate, "batch": batch, "seed": seed}
            systems = choose_systems(study, grid, fast_dropout=fast_dropout, **changes)
            llm = research.llm_settings() if asks_llm(study) else None
            rows = read_pairs(research.training_files([file]) if systems else [file])
            experiment = Experiment(systems, llm, filler, extractor is Extractor.LINEAR, folds, trials, out)
            report = experiment.run(rows, read_pairs([test]) if test else None, Estimator(resamples), bars)
        elif model and Path(model, SETUP_FILE).is_file():
            research.require(research.FINE_TUNING)
            from model.study.saved import grade_saved

            report = grade_saved(Path(model), read_pairs([file]), filler, Estimator(resamples), bars)
        elif extractor is Extractor.LLM:
            raise InputError("--extractor llm is for the study's classifiers: add --study, or their folder as --model.")
        else:
            report = grade(Scorer(model or load_settings().model), read_pairs([file]), Estimator(resamples), bars)
    _show(report, out, as_json)


def _show(report: "Report", out: Path | None, as_json: bool) -> None:
    from bot.cli import console
    from model.evaluation.display import lay_out

    if out:
        from model.evaluation.heatmaps import draw_heatmaps

        draw_heatmaps(report.levels, out)
        report.notes.append(f"The confusion heatmaps are in {out}.")
    if as_json:
        typer.echo(json.dumps(asdict(report)))
    else:
        console.out.print(*lay_out(report), sep="\n")
