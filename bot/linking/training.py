"""Trains the linker on labelled chat: `python -m bot.linking.training FOLDER...`. Needs the `train` extra."""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from rich.progress import track
from torch import nn

from bot.events import Message
from bot.linking.features import Anchors, Fresh, Option, describe, options_for
from bot.linking.linker import WEIGHTS, Linker, decide
from bot.linking.rooms import Conversation, Line, Room, make_line
from bot.linking.truth import Known, read_labelled_chat
from bot.models import appraise
from model import Scorer
from model.labels import Role
from model.windows import Floats

_COMMON_WORDS = 700
_ENSEMBLE, _HIDDEN, _EPOCHS, _BATCH = 5, 64, 12, 256


@dataclass(frozen=True)
class Chat:
    lines: list[tuple[Message, Line]]
    known: dict[int, Known]


@dataclass(frozen=True)
class Lesson:
    features: Floats
    right: list[bool]
    weight: float


def read_chat(folder: Path, scorer: Scorer) -> Chat:
    messages, known = read_labelled_chat(folder)
    lines = [
        (message, make_line(message, str(message.author_id), appraise(scorer, message.text, message.has_media)))
        for message in track(messages, description=folder.name)
    ]
    return Chat(lines, known)


def train_linker(chats: list[Chat]) -> Linker:
    """First on true histories, then also on the histories that its own mistakes make."""
    counts = Counter(word for chat in chats for _, line in chat.lines for word in line.words)
    linker = Linker(frozenset(word for word, _ in counts.most_common(_COMMON_WORDS)), [])
    lessons: list[Lesson] = []
    for _ in range(2):
        lessons += [lesson for chat in chats for lesson in _replay(chat, linker)]
        linker = replace(linker, layers=_fit(lessons))
    return linker


def _replay(chat: Chat, linker: Linker) -> Iterator[Lesson]:
    rooms: dict[int, Room] = {}
    # A large source of one kind of chat must not drown the small ones.
    weight = min(1.0, 4000 / len(chat.known))
    for message, line in chat.lines:
        room = rooms.setdefault(message.place_id, Room())
        linker.note_addressees(line, message.text, map(str, message.mentions), room)
        known = chat.known.get(message.id)
        if message.starts_forum_post:
            room.add(line, None, message.id if known and known.role is Role.POST else None)
            continue
        target = room.holding(message.reply_to) if message.reply_to else None
        anchors = Anchors(message.reply_to is not None, target, room.of_case(message.place_id))
        options = options_for(line, room, anchors)
        features = describe(line, room, anchors, options, linker.common_words)
        right = _right_options(known, options, chat.known) if known else []
        if right and len(right) < len(options):
            yield Lesson(features, [option in right for option in options], weight)
        choice = decide(line, options, linker.chances(features)) if linker.layers else (right or [Fresh.CHATTER])[0]
        room.add(
            line, choice if isinstance(choice, Conversation) else None, message.id if choice is Fresh.POST else None
        )


def _right_options(known: Known, options: list[Option], truth: dict[int, Known]) -> list[Option]:
    """The best of them first."""

    def is_same(line: Line) -> bool:
        return line.id in truth and truth[line.id].conversation == known.conversation

    conversations = [option for option in reversed(options) if isinstance(option, Conversation)]
    cases: list[Option] = [one for one in conversations if one.case_id and is_same(one.lines[0])]
    chatter: list[Option] = [one for one in conversations if not one.case_id and is_same(one.lines[-1])]
    match known.role:
        case Role.POST:
            right: list[Option] = [Fresh.POST]
        case Role.CHATTER:
            right = chatter or [Fresh.CHATTER]
        case Role.RESPONSE:
            right = cases or chatter or [Fresh.CHATTER]
        case Role.FOLLOW_UP:
            right = cases or [Fresh.POST, *chatter]
        case None:
            right = cases + chatter or [Fresh.CHATTER, Fresh.POST]
    return [option for option in right if option in options]


def _fit(lessons: list[Lesson]) -> list[tuple[Floats, Floats]]:
    features = torch.from_numpy(np.concatenate([lesson.features for lesson in lessons]))
    mean, spread = features.mean(0), features.std(0) + 0.1
    rows = torch.split((features - mean) / spread, [len(lesson.right) for lesson in lessons])
    right = [torch.tensor(lesson.right) for lesson in lessons]
    weights = torch.tensor([lesson.weight for lesson in lessons])
    members = []
    for seed in track(range(_ENSEMBLE), description="Fitting"):
        torch.manual_seed(seed)
        first, second, last = nn.Linear(len(mean), _HIDDEN), nn.Linear(_HIDDEN, _HIDDEN), nn.Linear(_HIDDEN, 1)
        network = nn.Sequential(first, nn.ReLU(), second, nn.ReLU(), last)
        batches = [batch for _ in range(_EPOCHS) for batch in torch.split(torch.randperm(len(lessons)), _BATCH)]
        optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.2)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=len(batches))
        for batch in batches:
            chosen = batch.tolist()
            inputs = torch.cat([rows[i] for i in chosen])
            scores = network(inputs * (torch.rand(len(mean)) > 0.08))[:, 0].exp()
            lesson_of = torch.arange(len(chosen)).repeat_interleave(torch.tensor([len(rows[i]) for i in chosen]))
            is_right = torch.cat([right[i] for i in chosen])
            total, of_right = (torch.zeros(len(chosen)).index_add(0, lesson_of, s) for s in (scores, scores * is_right))
            optimiser.zero_grad()
            (weights[batch] * (total / of_right).log()).mean().backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            schedule.step()
        with torch.no_grad():
            first.weight.div_(spread)
            first.bias.sub_(first.weight @ mean)
        members.append([(layer.weight.detach().T, layer.bias.detach()[None]) for layer in (first, second, last)])
    return [
        (np.stack([weight for weight, _ in depth]), np.stack([bias for _, bias in depth]))
        for depth in zip(*members, strict=True)
    ]


if __name__ == "__main__":
    scorer = Scorer()
    train_linker([read_chat(Path(folder), scorer) for folder in sys.argv[1:]]).save(WEIGHTS)
