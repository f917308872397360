"""The model and the optional LLM extractor, run off the event loop."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from bot.language import can_judge
from model import Risk, Score, Scorer
from model.findings import Findings
from model.llm import LlmExtractor
from model.reading import Reading
from model.windows import Floats


@dataclass(frozen=True, slots=True)
class Appraisal:
    """All that the model makes of one message alone."""

    reading: Reading
    risk: Risk
    worrying: bool
    """Whether it shows risk by the lower threshold that posts are judged by."""
    judgeable: bool
    cues: Floats | None
    """The highest probability of each cue over its sentences."""


def appraise(scorer: Scorer, text: str, has_media: bool) -> Appraisal:
    reading = scorer.read(text)
    cues = scorer.runtime.cue_probabilities(None, reading).max(0) if reading.spans else None
    worrying = scorer.judge_post(reading).risk is not Risk.NONE
    return Appraisal(reading, scorer.screen(reading), worrying, can_judge(text, has_media=has_media), cues)


class Models:
    """One thread of model work. Commands have a `Models` of their own, so that no backlog delays them."""

    def __init__(self, scorer: Scorer, llm: LlmExtractor | None = None) -> None:
        self.scorer = scorer
        self.llm = llm
        self._thread = ThreadPoolExecutor(1, "model")

    async def appraise(self, text: str, has_media: bool = False) -> Appraisal:
        return await asyncio.wrap_future(self._thread.submit(appraise, self.scorer, text, has_media))

    async def score(self, post: Reading | str, reply: Reading, findings: Findings | None = None) -> Score:
        return await asyncio.wrap_future(self._thread.submit(self.scorer.score, post, reply, findings))

    async def score_with_llm(self, post: Reading | str, reply: Reading) -> Score | None:
        """None if the LLM extractor is off or failed, and so the local score stands."""
        if not self.llm:
            return None
        findings = await asyncio.wrap_future(self.llm.submit(post if isinstance(post, str) else post.text, reply.text))
        return await self.score(post, reply, findings) if findings else None
