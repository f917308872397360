"""Grades a reply or a draft for the member who asks. Nothing here is stored, or leaves the host."""

from contextlib import suppress
from datetime import datetime

from bot.alerts.views import NEEDS
from bot.cards.card import Card, counted
from bot.cards.intensity import crisis_card, intensity_card
from bot.events import Message, UnavailableError, jump_link
from bot.linking.rooms import CASE_LIFETIME
from bot.models import Models
from bot.services import Services
from model import Score
from model.reading import Reading, join
from storage import cases
from storage.rows import Case, CaseMessage, Part

_UNSCORED = Card("Unscored", "Heard can only judge text in English, so this is unscored. That does not make it weak.")
_OWN_ONLY = Card("Only your own replies", "On this server, `/intensity` grades only what you wrote yourself.")
_OPTED_OUT = Card("Not graded", "You have opted out, so Heard does not read your messages. `/privacy` can undo that.")
_IS_A_POST = Card("That is the post", "Heard grades the support in replies. To check one to this post, give a `draft`.")
NOT_GRADED = Card("Not graded", "Heard does not grade this message.")


class Intensity:
    def __init__(self, services: Services, models: Models) -> None:
        self._services = services
        self._models = models

    async def latest_reply(self, newest_first: list[Message]) -> Message | None:
        """Among one member's messages, the latest that answers someone, else the latest that is not a post."""
        rows = await cases.messages_with_ids(self._services.db, *(message.id for message in newest_first))
        responses = {row.id for row in rows if row.part is Part.RESPONSE}
        own_cases = {row.id for row in rows} - responses
        others = [message for message in newest_first if message.id not in own_cases and not message.starts_forum_post]
        replies = (message for message in others if message.id in responses or message.reply_to)
        return next(replies, next(iter(others), None))

    async def of_reply(self, reply: Message, caller_id: int) -> Card:
        services, is_own = self._services, reply.author_id == caller_id
        if services.configs[reply.guild_id].guild.own_replies_only and not is_own:
            return _OWN_ONLY
        if not services.may_read(reply):
            return _OPTED_OUT if is_own else NOT_GRADED
        if reply.is_forward:
            return NOT_GRADED
        if reply.starts_forum_post:
            return _IS_A_POST
        post, said = await self._in_context(reply)
        if not (reading := await self._read(said)):
            return _UNSCORED
        score = await self._models.score(await self._read(post) or "", reading)
        together = f", with {counted(len(said) - 1, 'other message')} by its writer" if len(said) > 1 else ""
        note = f"Graded: [this message]({_link(reply)}){together}. {_about(score, post)}"
        title = "Support in your reply" if is_own else "Support in this reply"
        return intensity_card(score, reading.text, title=title, note=note, with_tip=is_own)

    async def of_draft(self, draft: str, guild_id: int, post: Message | None) -> Card:
        appraisal = await self._models.appraise(draft)
        # Showing resources alarms nobody, so a draft is judged as readily as a post.
        if appraisal.worrying:
            return crisis_card(self._services.configs[guild_id].guild.crisis_resources)
        if not appraisal.judgeable:
            return _UNSCORED
        posts = [post] if post and self._services.may_read(post) else []
        score = await self._models.score(await self._read(posts) or "", appraisal.reading)
        return intensity_card(score, draft, title="Support in your draft", note=_about(score, posts), with_tip=True)

    async def latest_post(self, guild_id: int, place_id: int, caller_id: int, now: datetime) -> Message | None:
        """What a draft written in a channel most likely answers."""
        services = self._services
        for case in await cases.recent_in_place(services.db, place_id, now - CASE_LIFETIME, 5):
            if case.place_id == place_id and case.member != services.keys.member(guild_id, caller_id):
                return next(iter(await self._post_of(case)), None)
        return None

    async def thread_starter(self, channel_id: int, thread_id: int) -> Message | None:
        """It has the thread's id. A forum's is in the thread, and a channel's stays in the channel."""
        return await self._fetch(thread_id, thread_id) or await self._fetch(channel_id, thread_id)

    async def _fetch(self, place_id: int, message_id: int) -> Message | None:
        with suppress(UnavailableError):
            return await self._services.texts.source.fetch(place_id, message_id)
        return None

    async def _in_context(self, reply: Message) -> tuple[list[Message], list[Message]]:
        """The post that it answers, and all that its writer has said to that post in the same place."""
        services = self._services
        for row in await cases.messages_with_ids(services.db, reply.id):
            if row.part is Part.RESPONSE and (case := await services.db.get(Case, row.case_id)):
                rows = await cases.messages(services.db, case.id)
                theirs = [
                    one for one in rows if (one.member, one.place_id) == (row.member, row.place_id) and one != row
                ]
                said = sorted([reply, *await self._messages(theirs)], key=lambda message: message.id)
                # A post anywhere else may be one that the caller cannot read.
                return await self._post_of(case) if case.place_id in (reply.place_id, reply.channel_id) else [], said
        post = await self._fetch(reply.place_id, reply.reply_to) if reply.reply_to else None
        if not post and reply.in_thread:
            post = await self.thread_starter(reply.channel_id, reply.place_id)
        return [post] if post and services.may_read(post) else [], [reply]

    async def _post_of(self, case: Case) -> list[Message]:
        rows = await cases.messages(self._services.db, case.id)
        return await self._messages([row for row in rows if row.part is Part.POST])

    async def _messages(self, rows: list[CaseMessage]) -> list[Message]:
        with suppress(UnavailableError):
            return [message for row in rows if (message := await self._services.texts.message(row))]
        return []

    async def _read(self, messages: list[Message]) -> Reading | None:
        texts = self._services.texts
        found = [texts.known(one) or await self._models.appraise(one.text, one.has_media) for one in messages]
        readings = [appraisal.reading for appraisal in found if appraisal.judgeable]
        return join(readings) if readings else None


def _link(message: Message) -> str:
    return jump_link(message.guild_id, message.place_id, message.id)


def _about(score: Score, post: list[Message]) -> str:
    if not post:
        return "No post was found for it, so it is graded on its own."
    need = NEEDS.get(score.post.need)
    asks = f"seems to be looking for {need}" if need else "does not seem to ask for support"
    return f"[The post]({_link(post[0])}) {asks}."
