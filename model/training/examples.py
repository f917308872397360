"""Turns rows into sentences and target distributions."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from model.labels import SENTIMENTS, Cue, Level, Need, Ranked, Risk, Role
from model.markup import readable_sentences
from model.sentences import Span
from model.training.rows import Row

HUMAN_RATINGS = ("emotional_reactions", "interpretations", "explorations")
_CUE_OVERLAP = 0.4
_TYPO_SHARE = 0.3


@dataclass
class Text:
    """One message with its targets. A target of all zeros is unknown and costs nothing."""

    sentences: list[str]
    targets: dict[str, Tensor]
    topic: Tensor = field(default_factory=torch.zeros(0).clone)
    teacher_vectors: Tensor | None = None


@dataclass
class Example:
    post: Text | None
    reply: Text | None
    levels: Tensor
    human_ratings: Tensor
    cues: Tensor | None
    labelled: bool

    @property
    def texts(self) -> list[Text]:
        return [text for text in (self.post, self.reply) if text]


def make_example(row: Row) -> Example:
    post, reply = readable_sentences(row.post), readable_sentences(row.reply)
    post_role = row.role or (Role.POST if row.need not in (None, Need.NONE) else None)
    # A reply with labelled cues, none of them the writer's own feelings, asks for nothing and shows no risk.
    selfless = row.sentences is not None and all(Cue.OWN_FEELINGS not in s.cues for s in row.sentences)
    reply_need = row.reply_need or (Need.NONE if selfless else None)
    reply_risk = row.reply_risk or (Risk.NONE if selfless else None)
    ratings = [row.human[name]["level"] if name in row.human else None for name in HUMAN_RATINGS]
    return Example(
        post=_text(post, row.need, row.risk, post_role, row.post_sentiment),
        reply=_text(reply, reply_need, reply_risk, row.reply_role, row.reply_sentiment),
        levels=torch.stack([_one_hot(Level, row.informational), _one_hot(Level, row.emotional)]),
        human_ratings=torch.stack([_one_hot(range(3), rating) for rating in ratings]),
        cues=torch.stack([cues_on(span, row) for span in reply]) if reply and row.sentences is not None else None,
        labelled=any((row.informational, row.emotional, row.need, row.risk, row.role, row.reply_role)),
    )


def _text(
    sentences: dict[Span, str], need: Need | None, risk: Risk | None, role: Role | None, sentiment: int | None
) -> Text | None:
    targets = {
        "need": _one_hot(Need, need),
        "risk": _one_hot(Risk, risk),
        "role": _one_hot(Role, role),
        "sentiment": _one_hot(SENTIMENTS, sentiment),
    }
    return Text(list(sentences.values()), targets) if sentences else None


def _one_hot(choices: type[Ranked] | Sequence[int], value: object) -> Tensor:
    return torch.tensor([float(choice == value) for choice in choices])


def cues_on(span: Span, row: Row) -> Tensor:
    """Carries cues from the labeller's sentences over to ours, which may be cut differently."""
    cues = torch.zeros(len(Cue))
    for sentence in row.sentences or ():
        shared = min(span.end, sentence.end) - max(span.start, sentence.start)
        if shared >= _CUE_OVERLAP * min(span.end - span.start, sentence.end - sentence.start):
            cues[[cue.rank for cue in sentence.cues]] = 1
    return cues


def with_typos(sentences: list[str], rng: random.Random) -> list[str]:
    """Some of the time, the same sentences as a hurried member would type them."""
    if rng.random() > _TYPO_SHARE:
        return sentences
    if rng.random() < 0.5:
        return [sentence.replace("'", "").replace(",", "") or sentence for sentence in sentences]
    return [" ".join(_slip(word, rng) for word in sentence.split()) for sentence in sentences]


def _slip(word: str, rng: random.Random) -> str:
    if len(word) < 4 or rng.random() > 0.12:
        return word
    at = rng.randrange(1, len(word) - 1)
    head, this, following, tail = word[:at], word[at], word[at + 1], word[at + 2 :]
    return head + rng.choice([following + this, following, this + this + following]) + tail
