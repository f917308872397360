"""An extractor that is cheap enough to fit again in each fold, so that it never sees the rows it is tested on."""

from collections.abc import Sequence

import numpy as np
from rich.progress import Progress
from sklearn.linear_model import LogisticRegression

from model.labels import Cue, Need, with_implied
from model.markup import readable_sentences
from model.training.examples import cues_on, make_example
from model.training.rows import LabelledSentence, Row
from model.training.targets import add_topics

# The embeddings have length one, so they need far less shrinking than scikit-learn's default.
_INVERSE_PENALTY = 20


class LinearExtractor:
    """Logistic regressions on the frozen embeddings of a sentence encoder."""

    note = "Predicted cues come from a linear extractor, fitted to each split's training rows."

    def __init__(self, rows: Sequence[Row], progress: Progress) -> None:
        """Embeds every text that `predict` will be given."""
        texts = {"", *(row.post for row in rows), *(row.reply for row in rows)}
        texts |= {sentence for row in rows for sentence in readable_sentences(row.reply).values()}
        examples = {text: make_example(Row(post=text if readable_sentences(text) else ".")) for text in sorted(texts)}
        add_topics(list(examples.values()), progress)
        self._vectors = {text: example.texts[0].topic.numpy() for text, example in examples.items()}

    def predict(self, train: Sequence[Row], test: Sequence[Row]) -> list[Row]:
        """The test rows, with cues, need and sentiments predicted from the training rows' labels."""
        posts = [row.post for row in train], [row.post for row in test]
        replies = [row.reply for row in train], [row.reply for row in test]
        predicted: dict[str, Sequence[object]] = {
            "sentences": self._sentences(train, test),
            "need": [list(Need)[rank] for rank in self._fit(*posts, [(row.need or Need.NONE).rank for row in train])],
            "post_sentiment": self._fit(*posts, [row.post_sentiment or 0 for row in train]),
            "reply_sentiment": self._fit(*replies, [row.reply_sentiment or 0 for row in train]),
        }
        return [row.model_copy(update={name: of[at] for name, of in predicted.items()}) for at, row in enumerate(test)]

    def _sentences(self, train: Sequence[Row], test: Sequence[Row]) -> list[list[LabelledSentence]]:
        known = [(words, cues_on(span, row)) for row in train for span, words in readable_sentences(row.reply).items()]
        unknown = [readable_sentences(row.reply) for row in test]
        texts = [words for words, _ in known], [words for sentences in unknown for words in sentences.values()]
        labels = np.array([cues.tolist() for _, cues in known], np.int64).reshape(-1, len(Cue))
        found = {cue: iter(self._fit(*texts, labels[:, cue.rank].tolist())) for cue in Cue}
        return [
            [
                LabelledSentence(start=start, end=end, cues=list(with_implied(c for c in Cue if next(found[c]))))
                for start, end in sentences
            ]
            for sentences in unknown
        ]

    def _fit(self, train: list[str], test: list[str], labels: list[int]) -> list[int]:
        if len(set(labels)) < 2 or not test:
            return [max(labels, default=0)] * len(test)
        known, unknown = (np.stack([self._vectors[text] for text in texts]) for texts in (train, test))
        regression = LogisticRegression(C=_INVERSE_PENALTY, max_iter=500).fit(known, labels)
        return [int(label) for label in regression.predict(unknown)]
