"""What an extractor hands to the classifier."""

from dataclasses import dataclass

from model.labels import Cue
from model.results import ExtractorName


@dataclass(frozen=True, slots=True)
class Findings:
    """The cues on each sentence of a reply, in order, and the tone of post and reply from -2 to 2."""

    cues: list[tuple[Cue, ...]]
    post_sentiment: int
    reply_sentiment: int
    extractor: ExtractorName

    def as_features(self) -> list[float]:
        found = {cue for cues in self.cues for cue in cues}
        vector = [float(cue in found) for cue in Cue]
        return [*vector, self.post_sentiment / 2, self.reply_sentiment / 2, float(self.extractor == "llm")]
