"""Runs the network over a batch of examples without spending time on padding."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import normalize

from model.labels import SENTIMENTS
from model.reading import MESSAGE_HEADS, NO_POST
from model.training.examples import Example
from model.training.network import VECTOR_SIZE, Network
from model.windows import Window, Windower

_SHORTEST_ROW = 96


@dataclass
class TextOutput:
    vectors: Tensor
    logits: dict[str, Tensor]
    topic: Tensor

    @property
    def sentiment(self) -> int:
        return SENTIMENTS[int(self.logits["sentiment"].argmax())]


@dataclass
class Output:
    post: TextOutput | None
    reply: TextOutput | None
    cues: Tensor | None = None
    levels: Tensor | None = None

    @property
    def texts(self) -> list[TextOutput]:
        return [text for text in (self.post, self.reply) if text]


def run(
    network: Network, windower: Windower, batch: Sequence[Example], edit: Callable[[list[str]], list[str]] = list
) -> list[Output]:
    texts = iter(_read(network, [windower.windows(edit(text.sentences)) for one in batch for text in one.texts]))
    outputs = [Output(next(texts) if one.post else None, next(texts) if one.reply else None) for one in batch]
    for output in outputs:
        if output.reply:
            output.cues = network.extractor(output.reply.vectors, _relevance(output.post, output.reply))
            output.levels = classify(network, output.post, output.reply, output.cues.amax(0) > 0)
    return outputs


def classify(
    network: Network, post: TextOutput | None, reply: TextOutput, cues: Tensor, llm_sentiments: Tensor | None = None
) -> Tensor:
    """Level logits from the local extractor's findings or, given its sentiments, an LLM's."""
    local = torch.tensor([post.sentiment if post else 0, reply.sentiment])
    sentiments = local if llm_sentiments is None else llm_sentiments
    findings = torch.cat([cues.float(), sentiments / 2, torch.tensor([float(llm_sentiments is not None)])])
    post_vector = post.vectors.mean(0) if post else torch.zeros(VECTOR_SIZE)
    logits: Tensor = network.classifier(reply.vectors, post_vector, _relevance(post, reply), findings)
    return logits


def _relevance(post: TextOutput | None, reply: TextOutput) -> Tensor:
    return torch.tensor((float(post.topic.detach() @ reply.topic.detach()), 0.0) if post else NO_POST)


def _read(network: Network, texts: list[list[Window]]) -> list[TextOutput]:
    states = iter(_encode(network, [window for windows in texts for window in windows]))
    outputs = []
    for windows in texts:
        parts = [network.summariser(next(states), torch.from_numpy(window.pooling())) for window in windows]
        vectors, logits, topics = zip(*parts, strict=True)
        numbers = torch.tensor([number for window in windows for number, _, _ in window.runs])
        by_sentence = (torch.arange(int(numbers[-1]) + 1)[:, None] == numbers).float()
        heads = torch.split(torch.stack(logits).mean(0), list(MESSAGE_HEADS.values()))
        outputs.append(
            TextOutput(
                vectors=normalize(by_sentence, p=1) @ torch.cat(vectors),
                logits=dict(zip(MESSAGE_HEADS, heads, strict=True)),
                topic=normalize(torch.stack(topics).mean(0), dim=0),
            )
        )
    return outputs


def _encode(network: Network, windows: list[Window]) -> list[Tensor]:
    """Packs several windows into each row, with a mask that keeps them from seeing each other."""
    sizes = [len(window.ids) for window in windows]
    tightest = min((_pack(sizes, max(_SHORTEST_ROW, *sizes) + slack) for slack in range(0, 48, 4)), key=_area)
    width, rows = tightest
    ids, positions = torch.zeros(2, len(rows), width, dtype=torch.long)
    owners = torch.full((len(rows), width), -1)
    for number, row in enumerate(rows):
        at = 0
        for index in row:
            place = number, slice(at, at + sizes[index])
            ids[place], positions[place], owners[place] = (
                torch.tensor(windows[index].ids),
                torch.arange(sizes[index]),
                index,
            )
            at += sizes[index]
    device = next(network.encoder.parameters()).device
    mask = (owners[:, None, :, None] == owners[:, None, None, :]).to(device)
    with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device)):
        states = network.encoder(
            input_ids=ids.to(device),
            attention_mask=mask,
            position_ids=(positions + network.first_position).to(device),
            token_type_ids=torch.zeros_like(ids, device=device),
        ).last_hidden_state
    in_order = owners.flatten().argsort(stable=True)[-sum(sizes) :]
    return list(torch.split(states.float().cpu().flatten(0, 1)[in_order], sizes))


def _pack(sizes: list[int], width: int) -> tuple[int, list[list[int]]]:
    rows: list[list[int]] = []
    for index in sorted(range(len(sizes)), key=lambda index: -sizes[index]):
        row = next((row for row in rows if sum(sizes[i] for i in row) + sizes[index] <= width), None)
        if row is None:
            rows.append(row := [])
        row.append(index)
    return width, rows


def _area(packing: tuple[int, list[list[int]]]) -> int:
    return packing[0] * len(packing[1])


def has_bfloat16(device: torch.device) -> bool:
    """Where bfloat16 is emulated it is many times slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported())
    return bool(torch.cpu._is_avx512_bf16_supported())
