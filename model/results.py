"""What the model says about a post or a pair."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from model.labels import EVIDENCE_CUES, Cue, Kind, Level, Need, Risk

ExtractorName = Literal["local", "llm"]


@dataclass(frozen=True, slots=True)
class Grade:
    """A level, and the probabilities of weak, moderate and strong."""

    level: Level
    probabilities: tuple[float, ...]

    @property
    def confidence(self) -> float:
        return self.probabilities[self.level.rank]


@dataclass(frozen=True, slots=True)
class Evidence:
    """A sentence of the reply: `text` is `reply[start:end]`."""

    start: int
    end: int
    text: str
    cues: tuple[Cue, ...]


@dataclass(frozen=True, slots=True)
class PostJudgement:
    need: Need
    risk: Risk
    sentiment: int


@dataclass(frozen=True, slots=True)
class Score:
    """Both levels of one reply. Evidence comes most telling first."""

    informational: Grade
    emotional: Grade
    evidence: tuple[Evidence, ...]
    reply_sentiment: int
    post: PostJudgement
    harmful: bool
    extractor: ExtractorName

    def grade(self, kind: Kind) -> Grade:
        return self.informational if kind is Kind.INFORMATIONAL else self.emotional

    def evidence_for(self, kind: Kind) -> list[Evidence]:
        return [quote for quote in self.evidence if set(quote.cues) & set(EVIDENCE_CUES[kind])]

    @property
    def cues(self) -> frozenset[Cue]:
        return frozenset(cue for quote in self.evidence for cue in quote.cues)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)
