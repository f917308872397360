"""The vocabulary of the codebook: levels, cues, needs and risks."""

from collections.abc import Iterable, Sequence
from enum import StrEnum


class Ranked(StrEnum):
    """A label whose members are declared in the order of the model's outputs."""

    @property
    def rank(self) -> int:
        return type(self)._member_names_.index(self.name)


class Kind(Ranked):
    INFORMATIONAL = "informational"
    EMOTIONAL = "emotional"


class Level(Ranked):
    WEAK = "weak"
    MODERATE = "moderate"
    STRONG = "strong"


class Need(Ranked):
    NONE = "none"
    EMOTIONAL = "emotional"
    INFORMATIONAL = "informational"
    BOTH = "both"

    @property
    def kinds(self) -> tuple[Kind, ...]:
        """The kinds of support that meet this need."""
        return tuple(kind for kind in Kind if self in (kind, Need.BOTH))


class Risk(Ranked):
    NONE = "none"
    POSSIBLE = "possible"
    URGENT = "urgent"


class Role(Ranked):
    """What a message does in a conversation, going by its words alone."""

    CHATTER = "chatter"
    POST = "post"
    FOLLOW_UP = "follow_up"
    RESPONSE = "response"


class Cue(Ranked):
    ANSWER = "answer"
    TENTATIVE_ADVICE = "tentative_advice"
    GENERAL_ADVICE = "general_advice"
    DETAILED_SOLUTION = "detailed_solution"
    RESOURCE = "resource"
    NAMED_RESOURCE = "named_resource"
    EMPATHY = "empathy"
    DEEP_EMPATHY = "deep_empathy"
    ENCOURAGEMENT = "encouragement"
    STRONG_ENCOURAGEMENT = "strong_encouragement"
    CONTACT_OFFER = "contact_offer"
    EXPERIENCE = "experience"
    OWN_FEELINGS = "own_feelings"
    ME_TOO = "me_too"
    VAGUE_EMOTION = "vague_emotion"
    DETACHED = "detached"
    QUESTION = "question"
    DISMISSIVE = "dismissive"

    @property
    def label(self) -> str:
        return self.replace("_", " ")


SENTIMENTS = (-2, -1, 0, 1, 2)

EVIDENCE_CUES = {
    Kind.INFORMATIONAL: (
        Cue.ANSWER,
        Cue.TENTATIVE_ADVICE,
        Cue.GENERAL_ADVICE,
        Cue.DETAILED_SOLUTION,
        Cue.RESOURCE,
        Cue.NAMED_RESOURCE,
    ),
    Kind.EMOTIONAL: (Cue.EMPATHY, Cue.DEEP_EMPATHY, Cue.ENCOURAGEMENT, Cue.STRONG_ENCOURAGEMENT, Cue.CONTACT_OFFER),
}

_IMPLIED = {
    Cue.NAMED_RESOURCE: Cue.RESOURCE,
    Cue.DEEP_EMPATHY: Cue.EMPATHY,
    Cue.STRONG_ENCOURAGEMENT: Cue.ENCOURAGEMENT,
}


def without_implied(cues: Sequence[Cue]) -> list[Cue]:
    """Leaves out "empathy" beside "deep empathy", and the like."""
    return [cue for cue in cues if cue not in map(_IMPLIED.get, cues)]


def with_implied(cues: Iterable[Cue]) -> tuple[Cue, ...]:
    """The cues in codebook order, each with the broader cue that always goes with it."""
    found = set(cues)
    found |= {_IMPLIED[cue] for cue in found if cue in _IMPLIED}
    return tuple(cue for cue in Cue if cue in found)
