"""The study's text encoder: BERT or RoBERTa over the post and the reply together."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import torch
from tokenizers import Encoding, Tokenizer
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from model.errors import InputError
from model.training.forward import has_bfloat16
from model.training.rows import Row

# In a narrower model, building a bfloat16 kernel for each new length costs more than it saves.
_NARROWEST_FOR_BFLOAT16 = 256


class PairEncoder(nn.Module):
    """Gives the model's own pooled output, but lays a batch's pairs end to end, so that nothing is padded."""

    def __init__(self, name: str) -> None:
        super().__init__()
        try:
            self.model, self.tokenizer = AutoModel.from_pretrained(name), AutoTokenizer.from_pretrained(name)
        except (OSError, ValueError) as error:
            raise InputError(f"The encoder {name} is not a saved model, and cannot be downloaded.") from error
        config = self.model.config
        if config.model_type not in ("bert", "roberta"):
            raise InputError(f"{name} is a {config.model_type} model; the encoder must be BERT or RoBERTa.")
        self.width: int = config.hidden_size
        self._first_position = config.pad_token_id + 1 if config.model_type == "roberta" else 0

    def tokenise(self, rows: Sequence[Row]) -> list[Encoding]:
        """A pair that is too long for the model loses the end of its longer text."""
        tokenizer = Tokenizer.from_str(self.tokenizer.backend_tokenizer.to_str())
        tokenizer.no_padding()
        tokenizer.enable_truncation(self.model.config.max_position_embeddings - self._first_position)
        return [tokenizer.encode(_valid(row.post), _valid(row.reply)) for row in rows]

    def forward(self, pairs: Sequence[Encoding]) -> Tensor:
        device, sizes = self.model.device, [len(pair) for pair in pairs]
        ids, types, positions = (
            torch.tensor([[value for part in parts for value in part]], device=device)
            for parts in ([pair.ids for pair in pairs], [pair.type_ids for pair in pairs], map(range, sizes))
        )
        in_bfloat16 = self.width >= _NARROWEST_FOR_BFLOAT16 and has_bfloat16(device)
        with torch.autocast(device.type, torch.bfloat16, enabled=in_bfloat16):
            states = self.model.embeddings(
                input_ids=ids,
                token_type_ids=types.clamp(max=self.model.config.type_vocab_size - 1),
                position_ids=positions + self._first_position,
            )[0]
            *layers, last = self.model.encoder.layer
            for layer in layers:
                states = _layer(layer, states, sizes, states, sizes)
            # Only each pair's first token is pooled, so the last layer works out no other.
            firsts = states[list(accumulate(sizes[:-1], initial=0))]
            pooled: Tensor = self.model.pooler(_layer(last, firsts, [1] * len(sizes), states, sizes)[:, None])
        return pooled.float()


def _valid(text: str) -> str:
    """JSON can hold half of a surrogate pair, which the tokenizer refuses."""
    return text.encode(errors="replace").decode()


def _layer(layer: Any, wanted: Tensor, wanted_sizes: list[int], states: Tensor, sizes: list[int]) -> Tensor:
    """One transformer layer's output for the wanted tokens, each of which attends to its own pair only."""
    attention = layer.attention.self

    def by_pair(values: Tensor, lengths: list[int]) -> list[Tensor]:
        heads = values.view(len(values), attention.num_attention_heads, -1)
        return [part.transpose(0, 1) for part in torch.split(heads, lengths)]

    queries = by_pair(attention.query(wanted) * attention.scaling, wanted_sizes)
    keys, values = by_pair(attention.key(states), sizes), by_pair(attention.value(states), sizes)
    attended = [
        (attention.dropout((query @ key.mT).softmax(-1)) @ value).transpose(0, 1)
        for query, key, value in zip(queries, keys, values, strict=True)
    ]
    mixed = layer.attention.output(torch.cat(attended).flatten(1), wanted)
    output: Tensor = layer.output(layer.intermediate(mixed), mixed)
    return output
