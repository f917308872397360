"""Targets that other models supply: topics from a sentence encoder, and a teacher's judgements."""

from collections.abc import Iterator, Sequence

import torch
from rich.progress import Progress
from torch.nn.functional import normalize
from transformers import AutoModel, AutoTokenizer

from model.training.examples import Example
from model.training.forward import Output, has_bfloat16, run
from model.training.network import Network
from model.windows import Windower

TOPIC_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_BATCH = 48
_TEACHER_SHARE = 0.3


@torch.no_grad()
def add_topics(examples: Sequence[Example], progress: Progress) -> None:
    """The reader learns to imitate these, which tells advice for this problem from advice for another."""
    tokenizer, encoder = AutoTokenizer.from_pretrained(TOPIC_ENCODER), AutoModel.from_pretrained(TOPIC_ENCODER)
    texts = sorted((text for one in examples for text in one.texts), key=lambda text: sum(map(len, text.sentences)))
    for at in progress.track(range(0, len(texts), _BATCH), description="Topics"):
        batch = texts[at : at + _BATCH]
        inputs = tokenizer(
            [" ".join(text.sentences) for text in batch], padding=True, truncation=True, return_tensors="pt"
        )
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16(encoder.device)):
            states = encoder(**inputs).last_hidden_state
        topics = normalize((states * inputs["attention_mask"][..., None]).sum(1).float())
        for text, topic in zip(batch, topics, strict=True):
            text.topic = topic


@torch.no_grad()
def predict(network: Network, windower: Windower, examples: Sequence[Example], progress: Progress) -> Iterator[Output]:
    network.eval()
    for at in progress.track(range(0, len(examples), _BATCH), description="Predicting"):
        yield from run(network, windower, examples[at : at + _BATCH])


def add_teaching(example: Example, teacher: Output) -> None:
    """Fills in what the row leaves unlabelled, and softens its cues and levels."""
    for text, taught in zip(example.texts, teacher.texts, strict=True):
        text.teacher_vectors = taught.vectors
        for head in ("risk", "sentiment"):
            if not text.targets[head].any():
                text.targets[head] = 0.5 * taught.logits[head].softmax(0)
    if teacher.levels is not None and teacher.cues is not None:
        share = torch.where(example.levels.any(1, keepdim=True), _TEACHER_SHARE, 1.0)
        example.levels = example.levels.lerp((teacher.levels / 1.5).softmax(1), share)
        cues = teacher.cues.sigmoid()
        example.cues = cues if example.cues is None else example.cues.lerp(cues, _TEACHER_SHARE)
