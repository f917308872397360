"""How well cues and risk are found, where a file has labels for them."""

from collections.abc import Sequence
from functools import partial

from model.evaluation.figures import Estimator, Guess, Ints, rates
from model.evaluation.report import Figure
from model.labels import Cue, Risk
from model.results import Score
from model.training.rows import LabelledSentence, Row

_ABSENT = -1
_LEAST_COVER = 1 / 3


def cue_figures(scored: Sequence[tuple[Row, Score]], estimator: Estimator) -> dict[str, Figure]:
    """F1 over the labelled sentences. The macro average leaves out cues that the file never has."""
    guesses = [
        Guess(
            row, cue.rank if cue in sentence.cues else _ABSENT, cue.rank if _quoted(sentence, cue, score) else _ABSENT
        )
        for row, score in scored
        for sentence in row.sentences or ()
        for cue in Cue
    ]
    if not (labelled := sorted({guess.truth for guess in guesses} - {_ABSENT})):
        return {}

    def metrics(truth: Ints, found: Ints, counts: Ints) -> dict[str, float]:
        return {
            "cue_micro_f1": rates(truth, found, counts, list(range(len(Cue))), "micro")["f1"],
            "cue_macro_f1": rates(truth, found, counts, labelled, "macro")["f1"],
        }

    return estimator.figures(guesses, metrics)


def _quoted(sentence: LabelledSentence, cue: Cue, score: Score) -> bool:
    """Whether quotes with this cue cover enough of a sentence, which the labeller may have cut differently."""
    quotes = (quote for quote in score.evidence if cue in quote.cues)
    covered = sum(max(0, min(quote.end, sentence.end) - max(quote.start, sentence.start)) for quote in quotes)
    return covered > 0 and covered >= _LEAST_COVER * (sentence.end - sentence.start)


def risk_figures(scored: Sequence[tuple[Row, Score]], estimator: Estimator) -> dict[str, Figure]:
    """Recall and precision for any risk, and for urgent risk."""
    figures: dict[str, Figure] = {}
    for name, least in (("risk", Risk.POSSIBLE.rank), ("urgent", Risk.URGENT.rank)):
        guesses = [
            Guess(row, int(row.risk.rank >= least), int(score.post.risk.rank >= least))
            for row, score in scored
            if row.risk and row.post.strip()
        ]
        if any(guess.truth for guess in guesses):
            found = estimator.figures(guesses, partial(rates, classes=[1], average="micro"))
            figures |= {f"{name}_{rate}": found[rate] for rate in ("recall", "precision")}
    return figures
