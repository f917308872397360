"""Judges posts and grades replies."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from model.evidence import choose_evidence
from model.findings import Findings
from model.labels import Cue, Kind, Level, Need, Risk, with_implied
from model.markup import own_words
from model.reading import Reading, softmax
from model.results import Grade, PostJudgement, Score
from model.runtime import Runtime
from model.weights import find_weights
from model.windows import Floats

_NOTHING_SAID = Grade(Level.WEAK, (1.0, 0.0, 0.0))
# Advice for another problem is not strong. Real strong advice is seldom this far from its post.
_OFF_TOPIC_BELOW = 0.19


class Scorer:
    """The model. Load it once and share it; every method is safe to call from several threads.

    >>> score = Scorer().score("I failed my exam", "I'm so sorry, that really hurts.")
    >>> score.emotional.level, score.evidence[0].text
    """

    def __init__(self, source: str | Path | None = None, threads: int = 0) -> None:
        """`source` is a folder or a Hugging Face repo. With `threads` at 0, each text uses every core."""
        folder, self.manifest = find_weights(source)
        self.runtime = Runtime(folder, threads)
        self._cue_thresholds = np.array([self.manifest.cue_thresholds[cue] for cue in Cue])

    def read(self, text: str) -> Reading:
        """The costly step. Pass the result in place of the text to use one message several times."""
        return self.runtime.read(text)

    def judge_post(self, post: str | Reading) -> PostJudgement:
        """What a message asks for and its writer's own risk, from its words alone."""
        reading = self._reading(post)
        if reading is None:
            return PostJudgement(Need.NONE, Risk.NONE, 0)
        risk = self._risk(reading, self.manifest.risk_threshold)
        asks = risk is not Risk.NONE or reading.need[Need.NONE.rank] < 0.5
        return PostJudgement(likeliest_need(reading) if asks else Need.NONE, risk, reading.sentiment)

    def screen(self, message: Reading) -> Risk:
        """The writer's risk in any message of a channel. Risk is far rarer there than among posts, so it takes more."""
        return self._risk(message, self.manifest.screening_threshold) if message.spans else Risk.NONE

    def score(self, post: str | Reading, reply: str | Reading, findings: Findings | None = None) -> Score:
        """Grades a reply. The post may be empty. `findings` from the LLM extractor replace the local one's."""
        asked, answer = self._reading(post), self._reading(reply)
        judgement = self.judge_post(asked or "")
        if answer is None:
            return Score(_NOTHING_SAID, _NOTHING_SAID, (), 0, judgement, harmful=False, extractor="local")

        own = own_words(answer.text, answer.spans)
        answer = replace(answer, spans=[answer.spans[i] for i in own], vectors=answer.vectors[own])
        probabilities = self.runtime.cue_probabilities(asked, answer)
        if findings:
            findings = replace(findings, cues=[findings.cues[i] for i in own])
        else:
            findings = Findings(self._cues(probabilities), judgement.sentiment, answer.sentiment, "local")
        logits = self.runtime.level_logits(asked, answer, findings.as_features())
        off_topic = asked is not None and float(asked.topic @ answer.topic) < _OFF_TOPIC_BELOW
        grades = {kind: self._grade(kind, logits[kind.rank], off_topic) for kind in Kind}
        return Score(
            informational=grades[Kind.INFORMATIONAL],
            emotional=grades[Kind.EMOTIONAL],
            evidence=choose_evidence(answer, findings.cues, probabilities, grades),
            reply_sentiment=findings.reply_sentiment,
            post=replace(judgement, sentiment=findings.post_sentiment if asked else 0),
            harmful=bool(probabilities[:, Cue.DISMISSIVE.rank].max() >= self.manifest.harm_threshold),
            extractor=findings.extractor,
        )

    def _risk(self, reading: Reading, threshold: float) -> Risk:
        if 1 - reading.risk[Risk.NONE.rank] < threshold:
            return Risk.NONE
        return Risk.URGENT if reading.risk[Risk.URGENT.rank] >= self.manifest.urgent_threshold else Risk.POSSIBLE

    def _reading(self, text: str | Reading) -> Reading | None:
        if isinstance(text, str):
            if not text.strip():
                return None
            text = self.read(text)
        return text if text.spans else None

    def _cues(self, probabilities: Floats) -> list[tuple[Cue, ...]]:
        found = (probabilities >= self._cue_thresholds).tolist()
        return [with_implied(cue for cue, present in zip(Cue, row, strict=True) if present) for row in found]

    def _grade(self, kind: Kind, logits: Floats, off_topic: bool) -> Grade:
        scaling = self.manifest.levels[kind]
        scaled = logits * scaling.scale + scaling.shift
        if off_topic and kind is Kind.INFORMATIONAL:
            scaled[Level.STRONG.rank] = scaled.min() - 1
        chances = softmax(scaled)
        return Grade(list(Level)[int(chances.argmax())], tuple(round(chance, 4) for chance in chances.tolist()))


def likeliest_need(reading: Reading) -> Need:
    """What a message asks for, given that it asks for something."""
    return list(Need)[1 + int(reading.need[1:].argmax())]
