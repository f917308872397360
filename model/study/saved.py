"""A folder of the study's classifiers, one for each kind, that can be tried on any file later."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from pydantic import TypeAdapter, ValidationError
from rich.progress import Progress

from model.errors import InputError
from model.evaluation.figures import Estimator
from model.evaluation.pairs import by_kind, has_cues
from model.evaluation.report import CueSource, Report
from model.labels import Kind
from model.study.classifier import Classifier
from model.study.filling import Filler
from model.study.fitting import fit, job_name, save_whole
from model.study.results import Results, Views
from model.study.setups import SETUP_FILE, Setup, describe
from model.training.rows import Row

_HEAD_FILE = "head.pt"
_SETUP = TypeAdapter(Setup)


def train_and_save(setup: Setup, rows: Sequence[Row], out: Path, progress: Progress) -> None:
    """Run again, it keeps a finished kind and goes on from the last whole epoch of the other."""
    (out / SETUP_FILE).unlink(missing_ok=True)
    for kind in Kind:
        having, head_file = by_kind(rows).get(kind, []), out / kind / _HEAD_FILE
        job = having and job_name(setup, kind, having)
        if head_file.exists() and torch.load(head_file, map_location="cpu")["job"] != job:
            head_file.unlink()
        if job and not head_file.exists():
            checkpoint = out / f"checkpoint-{job}.pt"
            classifier = fit(setup, kind, having, checkpoint, progress)
            classifier.encoder.model.save_pretrained(out / kind)
            classifier.encoder.tokenizer.save_pretrained(out / kind)
            save_whole({"job": job, "head": classifier.head.state_dict()}, head_file)
            checkpoint.unlink()
    (out / SETUP_FILE).write_bytes(_SETUP.dump_json(setup, indent=1))


def grade_saved(folder: Path, rows: Sequence[Row], filler: Filler, estimator: Estimator, progress: Progress) -> Report:
    try:
        setup = _SETUP.validate_json((folder / SETUP_FILE).read_bytes())
    except ValidationError as error:
        raise InputError(f"The {SETUP_FILE} in {folder} is damaged, or from a newer Heard.") from error
    if not (kinds := [kind for kind in by_kind(rows) if (folder / kind / _HEAD_FILE).exists()]):
        raise InputError(f"{folder} has no classifier for the kind of support that the file is labelled with.")
    views: Views = {CueSource.NONE: rows}
    notes = [describe([setup])]
    if setup.variant.reads_cues:
        notes.append(filler.note)
        views[CueSource.PREDICTED] = filler.predict(rows)
        if has_cues(rows):
            views[CueSource.LABELLED] = filler.fill(rows)
    results = Results()
    for kind in kinds:
        classifier = Classifier(replace(setup, encoder=str(folder / kind)), kind)
        classifier.head.load_state_dict(torch.load(folder / kind / _HEAD_FILE, map_location="cpu")["head"])
        results.add_classifier(setup.variant, 0, classifier.head, classifier.embed(rows, progress), views)
    return results.report(estimator, notes)
