"""What holds of cases whatever members say, edit and delete, and in whatever order."""

import asyncio
from collections import Counter
from dataclasses import replace
from datetime import timedelta
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.alerts.views import view_alert
from bot.events import Deletion, Edit
from bot.keys import Keys
from bot.models import Models
from bot.pipeline import Pipeline
from bot.services import Services
from bot.setup import watch
from model import Scorer
from storage import alerts, cases
from storage.database import Database
from storage.rows import Part
from tests import phrases
from tests.replaying import CHANNEL, GUILD, START, message

NAMES = ("ana", "ben", "cleo")
TEXTS = (
    *(phrases.LONELY, phrases.ASKS_ADVICE, phrases.FOLLOW_UP, phrases.POSSIBLE_RISK, phrases.URGENT_RISK),
    *(phrases.WEAK, phrases.WARM, f"ana {phrases.WARM}", phrases.HURTFUL, phrases.CHATTER, phrases.SPANISH_POST, ""),
)
DEEDS = ("say", "reply", "mention", "in_thread", "forum_post", "by_proxy", "edit", "delete", "repeat", "restart")
steps = st.tuples(
    st.sampled_from(DEEDS),
    st.integers(0, len(NAMES) - 1),
    st.sampled_from(TEXTS),
    st.integers(0, 30),
    st.sampled_from([0, 1, 20, 600]),
)


class Server:
    """Plays members' deeds to a pipeline, and is where it fetches text from."""

    def __init__(self, db, models):
        self.services = Services(db, Keys(), models, self)
        self.pipeline = Pipeline(self.services)
        self.messages = {}
        self.now = START
        self.last_id = 100

    async def fetch(self, place_id, message_id):
        return self.messages.get(message_id)

    async def say(self, author, text, **fields):
        self.last_id += 1
        sent = message(text, id=self.last_id, author_id=author, names=(NAMES[author],), sent_at=self.now, **fields)
        self.messages[sent.id] = sent
        await self.pipeline.handle(sent)
        return sent

    async def delete(self, target):
        del self.messages[target.id]
        await self.pipeline.handle(Deletion(GUILD, (target.id,), self.now))

    async def play(self, deed, author, text, pick, minutes):
        self.now += timedelta(minutes=minutes)
        target = list(self.messages.values())[pick % len(self.messages)] if self.messages else None
        match deed if target else "say":
            case "say":
                await self.say(author, text)
            case "reply":
                await self.say(author, text, reply_to=target.id, place_id=target.place_id)
            case "mention":
                await self.say(author, text, mentions=frozenset({target.author_id}))
            case "in_thread":
                await self.say(author, text, place_id=target.place_id if target.in_thread else target.id)
            case "forum_post":
                await self.say(author, text, place_id=self.last_id + 1)
            case "by_proxy":
                original = await self.say(author, text, reply_to=target.id, place_id=target.place_id)
                if pick % 2:
                    await self.delete(original)
                await self.say(author, text, place_id=target.place_id, is_copy=True)
                if not pick % 2:
                    await self.delete(original)
            case "edit":
                self.messages[target.id] = replace(target, text=text)
                await self.pipeline.handle(Edit(self.messages[target.id], self.now))
            case "delete":
                await self.delete(target)
            case "repeat":
                await self.pipeline.handle(target)
            case "restart":
                self.services.texts.forget_written(GUILD)
                self.pipeline = Pipeline(self.services)


@pytest.fixture(scope="module")
def models():
    scorer = Scorer(threads=1)
    scorer.read = cache(scorer.read)
    return Models(scorer)


async def check(models, story):
    async with Database.open() as db:
        server = Server(db, models)
        await watch(server.services, GUILD, {CHANNEL}, START, backfill=False)
        for step in story:
            await server.play(*step)
        await server.pipeline.advance(GUILD, server.now + timedelta(hours=2))

        answers, own = Counter(), Counter()
        for case in await cases.of_guild(db, GUILD):
            rows = await cases.messages(db, case.id)
            replies = [row for row in rows if row.part is Part.RESPONSE]
            answers.update(row.id for row in replies)
            own.update(row.id for row in rows if row not in replies)
            assert all((row.member != case.member) == (row in replies) for row in rows)
            assert {one.member for one in await cases.responses(db, case.id)} == {row.member for row in replies}
            for alert in await alerts.of_case(db, case.id):
                assert not (alert.kind.is_risk and alert.closed_at)
                await view_alert(server.services, alert)
        assert set(answers.values()) | set(own.values()) <= {1}
        assert answers.keys() <= server.messages.keys()


@settings(derandomize=True, deadline=None, max_examples=100)
@given(story=st.lists(steps, min_size=8, max_size=20))
def test_a_message_is_a_response_at_most_once_and_never_to_its_writers_own_case(models, story):
    asyncio.run(check(models, story))
