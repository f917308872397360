"""Tells moderators of a problem once, wherever they can still be reached."""

import logging
from contextlib import suppress

from bot.cards.status import problems_card
from bot.courier import Courier
from bot.events import UnavailableError
from bot.services import Services
from storage import guilds

log = logging.getLogger(__name__)


async def tell_new_problems(services: Services, courier: Courier, guild_id: int, problems: list[str]) -> None:
    """A problem that is fixed is forgotten, so that it is told again if it comes back."""
    told = await guilds.told_problems(services.db, guild_id)
    by_digest = {services.keys.digest(problem): problem for problem in problems}
    still_told = told & by_digest.keys()
    if new := [problem for digest, problem in by_digest.items() if digest not in told]:
        card = problems_card("Heard needs attention", [*new, "Until it is fixed, `/queue` still lists open cases."])
        for channel_id in services.configs[guild_id].private_channels:
            with suppress(UnavailableError):
                await courier.send(channel_id, card, nonce=None)
                still_told = set(by_digest)
                break
        else:
            log.warning("Server %s has a problem, and no channel to be told of it in: run `heard doctor`", guild_id)
    if still_told != told:
        await guilds.set_told_problems(services.db, guild_id, still_told)
