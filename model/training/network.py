"""The network: a reader for each message, then the cue extractor and the classifier over a pair."""

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from model.errors import InputError
from model.labels import Cue, Kind, Level
from model.reading import MESSAGE_HEADS
from model.training.examples import HUMAN_RATINGS

VECTOR_SIZE = 256
TOPIC_SIZE = 384
_POST_SIZE = 32
# The binary cue vector, the two sentiments, and whether an LLM found them.
FINDINGS_SIZE = len(Cue) + 3


def _dense(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Dropout(0.1), nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, outputs))


def _mean_and_max(vectors: Tensor) -> Tensor:
    return torch.cat([vectors.mean(0), vectors.amax(0)])


class Summariser(nn.Module):
    """From one window's token states to its sentence vectors, message logits and topic."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.sentence = nn.Sequential(nn.Linear(width, VECTOR_SIZE), nn.LayerNorm(VECTOR_SIZE))
        self.message = _dense(2 * VECTOR_SIZE, VECTOR_SIZE, sum(MESSAGE_HEADS.values()))
        self.topic = nn.Linear(width, TOPIC_SIZE)

    def forward(self, states: Tensor, pooling: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        vectors = self.sentence(pooling @ states)
        return vectors, self.message(_mean_and_max(vectors)), self.topic(states.mean(0))


class Extractor(nn.Module):
    """Cue logits for each sentence of a reply."""

    def __init__(self) -> None:
        super().__init__()
        self.dense = _dense(VECTOR_SIZE + 2, 2 * VECTOR_SIZE, len(Cue))

    def forward(self, reply: Tensor, relevance: Tensor) -> Tensor:
        logits: Tensor = self.dense(torch.cat([reply, relevance.expand(reply.shape[0], 2)], 1))
        return logits


class Classifier(nn.Module):
    """The study's classifier: the pair's embedding, the binary cue vector and the sentiments, to levels."""

    def __init__(self) -> None:
        super().__init__()
        self.post = nn.Linear(VECTOR_SIZE, _POST_SIZE)
        inputs = 2 * VECTOR_SIZE + _POST_SIZE + 2 + FINDINGS_SIZE
        self.kinds = nn.ModuleList(_dense(inputs, VECTOR_SIZE, len(Level)) for _ in Kind)

    def forward(self, reply: Tensor, post: Tensor, relevance: Tensor, findings: Tensor) -> Tensor:
        # The few inputs beside the embedding are scaled up so that its hundreds do not drown them.
        features = torch.cat([_mean_and_max(reply), self.post(post), 8 * relevance, 3 * findings])
        return torch.stack([dense(features) for dense in self.kinds])


class Network(nn.Module):
    def __init__(self, encoder_name: str) -> None:
        super().__init__()
        config = AutoConfig.from_pretrained(encoder_name)
        if config.model_type not in ("bert", "roberta"):
            raise InputError(f"{encoder_name} is a {config.model_type} model; the encoder must be BERT or RoBERTa.")
        # Dropout inside the encoder takes a third of a CPU step; typos in the input regularise instead.
        config.hidden_dropout_prob = config.attention_probs_dropout_prob = 0.0
        self.encoder = AutoModel.from_pretrained(encoder_name, config=config, add_pooling_layer=False)
        self.encoder.embeddings.requires_grad_(False)
        self.first_position = config.pad_token_id + 1 if config.model_type == "roberta" else 0
        self.summariser = Summariser(config.hidden_size)
        self.extractor = Extractor()
        self.classifier = Classifier()
        self.human_ratings = nn.Linear(2 * VECTOR_SIZE, 3 * len(HUMAN_RATINGS))

    def rate_as_people_did(self, reply: Tensor) -> Tensor:
        logits: Tensor = self.human_ratings(_mean_and_max(reply))
        return logits.view(len(HUMAN_RATINGS), 3)
