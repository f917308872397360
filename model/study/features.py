"""What a classifier reads beside the text."""

from collections.abc import Sequence

import torch
from torch import Tensor

from model.labels import Cue, Kind
from model.study.setups import Variant
from model.training.rows import Row

_STUDY_CUES = [cue for cue in Cue if cue not in (Cue.QUESTION, Cue.DISMISSIVE)]
_BINARY_SIZE = len(_STUDY_CUES) + 1


def feature_count(variant: Variant) -> int:
    return _BINARY_SIZE * variant.reads_cues + 2 * (variant is Variant.EXACT)


def features(rows: Sequence[Row], variant: Variant) -> Tensor:
    """As much as the variant reads of: the cues found, whether the post asks for advice, and both sentiments."""
    return torch.tensor([_features(row) for row in rows], dtype=torch.float32)[:, : feature_count(variant)]


def _features(row: Row) -> list[int]:
    found = {cue for sentence in row.sentences or () for cue in sentence.cues}
    asks_for_advice = row.need is not None and Kind.INFORMATIONAL in row.need.kinds
    return [*(cue in found for cue in _STUDY_CUES), asks_for_advice, row.post_sentiment or 0, row.reply_sentiment or 0]
