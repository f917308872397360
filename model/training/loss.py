"""What training minimises."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, mse_loss

from model.labels import SENTIMENTS, Kind, Level
from model.reading import MESSAGE_HEADS
from model.training.examples import Example, Text
from model.training.forward import Output, TextOutput, classify
from model.training.network import Network

_HEAD_WEIGHTS = {"need": 0.6, "risk": 0.9, "role": 0.6, "sentiment": 0.15}
_CUE_WEIGHT = 0.6
_LLM_CUE_NOISE = 0.04
_UNRELATED = 0.1


def class_weights(targets: Sequence[Tensor]) -> Tensor:
    """The square root of each class's inverse share, scaled so that the average example weighs one."""
    counts = torch.stack(list(targets)).sum(0) + 1
    shares = counts / counts.sum(-1, keepdim=True)
    return shares.rsqrt() / shares.sqrt().sum(-1, keepdim=True)


def _cross_entropy(logits: Tensor, target: Tensor) -> Tensor:
    return -(target * logits.log_softmax(-1)).sum()


class Loss:
    def __init__(self, network: Network, examples: Sequence[Example]) -> None:
        self._network = network
        self._level_weights = class_weights([example.levels for example in examples])
        texts = [text for example in examples for text in example.texts]
        self._risk_weights = class_weights([text.targets["risk"] for text in texts])

    def __call__(self, batch: Sequence[Example], outputs: Sequence[Output]) -> Tensor:
        terms = []
        for example, output in zip(batch, outputs, strict=True):
            terms += [self._message(text, found) for text, found in zip(example.texts, output.texts, strict=True)]
            terms += self._pair(example, output)
            terms += self._wrong_post(example, output, batch, outputs)
        return torch.stack(terms).sum() / len(batch)

    def _message(self, text: Text, output: TextOutput) -> Tensor:
        loss = 0.7 * (1 - output.topic @ text.topic)
        for head in MESSAGE_HEADS:
            target = text.targets[head] * (self._risk_weights if head == "risk" else 1)
            loss = loss + _HEAD_WEIGHTS[head] * _cross_entropy(output.logits[head], target)
        if text.teacher_vectors is not None:
            loss = loss + 2 * mse_loss(output.vectors, text.teacher_vectors)
        return loss

    def _pair(self, example: Example, output: Output) -> list[Tensor]:
        if not output.reply or output.levels is None or output.cues is None:
            return []
        levels = example.levels * self._level_weights
        chances = output.levels.softmax(-1)
        two_off = (levels[:, 0] * chances[:, 2] + levels[:, 2] * chances[:, 0]).sum()
        ratings = self._network.rate_as_people_did(output.reply.vectors)
        terms = [_cross_entropy(output.levels, levels), two_off, 0.2 * _cross_entropy(ratings, example.human_ratings)]
        if example.cues is not None:
            per_cue = binary_cross_entropy_with_logits(output.cues, example.cues, reduction="sum")
            terms.append(_CUE_WEIGHT * per_cue / len(example.cues) ** 0.3)
            # The labels are an LLM's, so with a little noise they stand for what the LLM extractor finds.
            cues = (example.cues.amax(0) > 0.5) ^ (torch.rand(example.cues.shape[1]) < _LLM_CUE_NOISE)
            sentiments = torch.tensor([_sentiment(example.post), _sentiment(example.reply)])
            with_llm = classify(self._network, _frozen(output.post), _still(output.reply), cues, sentiments)
            terms.append(0.3 * _cross_entropy(with_llm, levels))
        return terms

    def _wrong_post(
        self, example: Example, output: Output, batch: Sequence[Example], outputs: Sequence[Output]
    ) -> list[Tensor]:
        """Strong advice, moved under an unrelated post of the batch, is strong no longer."""
        strong = example.levels[Kind.INFORMATIONAL.rank, Level.STRONG.rank] > 0.5
        if not (strong and example.reply and output.reply and output.cues is not None):
            return []
        for other, found in zip(batch, outputs, strict=True):
            if other.post and all(other.post.topic @ text.topic < _UNRELATED for text in example.texts):
                logits = classify(self._network, _frozen(found.post), _still(output.reply), output.cues.amax(0) > 0)
                return [0.5 * _cross_entropy(logits[Kind.INFORMATIONAL.rank], torch.tensor([0.7, 0.3, 0.0]))]
        return []


def _sentiment(text: Text | None) -> float:
    return float(text.targets["sentiment"] @ torch.tensor(SENTIMENTS).float()) if text else 0.0


def _still(output: TextOutput) -> TextOutput:
    """The same output, through which only the classifier learns."""
    return TextOutput(output.vectors.detach(), output.logits, output.topic)


def _frozen(output: TextOutput | None) -> TextOutput | None:
    return output and _still(output)
