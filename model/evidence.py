"""Chooses and orders the quotes that explain a reply's levels."""

import numpy as np

from model.labels import EVIDENCE_CUES, Cue, Kind, Level, with_implied
from model.reading import Reading
from model.results import Evidence, Grade
from model.windows import Floats

_STRONG_CUES = (Cue.DETAILED_SOLUTION, Cue.NAMED_RESOURCE, Cue.DEEP_EMPATHY, Cue.STRONG_ENCOURAGEMENT)


def choose_evidence(
    reply: Reading, cues: list[tuple[Cue, ...]], probabilities: Floats, grades: dict[Kind, Grade]
) -> tuple[Evidence, ...]:
    """Every sentence with a cue, most telling first. A level above weak always has one of its kind."""
    cues = list(cues)
    weights = np.full(len(Cue), 0.05, np.float32)
    weights[Cue.DISMISSIVE.rank] = 0.5
    for kind, grade in grades.items():
        of_kind = EVIDENCE_CUES[kind]
        columns = [cue.rank for cue in of_kind]
        weights[columns] = [(0.3 + grade.level.rank) * (1 + (cue in _STRONG_CUES)) for cue in of_kind]
        if grade.level is not Level.WEAK and not any(cue in of_kind for found in cues for cue in found):
            sentence, column = divmod(int(probabilities[:, columns].argmax()), len(columns))
            cues[sentence] = with_implied((*cues[sentence], of_kind[column]))

    def telling(sentence: int) -> float:
        return sum(float(weights[cue.rank] * probabilities[sentence, cue.rank]) for cue in cues[sentence])

    order = sorted((sentence for sentence, found in enumerate(cues) if found), key=telling, reverse=True)
    return tuple(Evidence(*reply.spans[i], reply.spans[i].of(reply.text), cues[i]) for i in order)
