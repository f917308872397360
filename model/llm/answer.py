"""The shape of the LLM's answer, and the checks that turn it into findings."""

from pydantic import BaseModel, Field, ValidationError

from model.findings import Findings
from model.labels import SENTIMENTS, Cue, with_implied
from model.llm.outcomes import Fallback, Outcome

# Given a list without a bound, a small model repeats a cue until the time-out.
_MAX_CUES_A_SENTENCE = 6


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


class _Answer(BaseModel, strict=True):
    sentences: dict[str, list[Cue]]
    post_sentiment: int = Field(ge=min(SENTIMENTS), le=max(SENTIMENTS))
    reply_sentiment: int = Field(ge=min(SENTIMENTS), le=max(SENTIMENTS))


def answer_schema(numbers: list[str]) -> dict[str, object]:
    """Sentence numbers are keys, so a server that enforces this can neither skip one nor invent one."""
    sentiment = {"type": "integer", "enum": list(SENTIMENTS)}
    sentences = _closed_object({number: {"$ref": "#/$defs/cues"} for number in numbers})
    answer = _closed_object({"sentences": sentences, "post_sentiment": sentiment, "reply_sentiment": sentiment})
    # Defined once, because OpenAI limits the enum values in a whole schema.
    names = {"type": "string", "enum": [cue.value for cue in Cue]}
    return {**answer, "$defs": {"cues": {"type": "array", "items": names, "maxItems": _MAX_CUES_A_SENTENCE}}}


def _closed_object(properties: dict[str, object]) -> dict[str, object]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def read_findings(body: bytes, numbers: list[str]) -> Findings:
    """Checks everything again, because some servers take a schema and ignore it."""
    try:
        choice = _Completion.model_validate_json(body).choices[0]
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise Fallback(Outcome.REFUSED)
        if choice.finish_reason == "length":
            raise Fallback(Outcome.MALFORMED, "cut off by the token limit")
        answer = _Answer.model_validate_json(_without_fence(choice.message.content or ""))
    except ValidationError:
        raise Fallback(Outcome.MALFORMED, "not the JSON asked for") from None
    if answer.sentences.keys() != set(numbers):
        raise Fallback(Outcome.MALFORMED, "wrong sentence numbers")
    cues = [with_implied(answer.sentences[number]) for number in numbers]
    return Findings(cues, answer.post_sentiment, answer.reply_sentiment, "llm")


def _without_fence(content: str) -> str:
    return content.strip().strip("`").removeprefix("json")
