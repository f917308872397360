"""Heard's model: grades the support in a reply, and judges what a post needs. Start with `Scorer`."""

from model.errors import InputError
from model.labels import Cue, Kind, Level, Need, Risk
from model.results import Evidence, Grade, PostJudgement, Score
from model.scorer import Scorer

__all__ = [
    "Cue",
    "Evidence",
    "Grade",
    "InputError",
    "Kind",
    "Level",
    "Need",
    "PostJudgement",
    "Risk",
    "Score",
    "Scorer",
]
