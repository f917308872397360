"""Lets a test wait until the bot has nothing left to do, so that "nothing happened" can be checked without sleeping.

The request travels as a gateway event, and so reaches the bot after every event that came before it.
"""

import asyncio
import json
from datetime import UTC, datetime, timedelta

from .gateway import SETTLED

# The command itself, its gateway session, its wait for SIGTERM, and the timeouts of private panels.
NEVER_ENDING = ("<locals>.start", "Client.start", "Event.wait", "__timeout_task_impl")
A_TICK_AT_MOST = timedelta(seconds=5)

_answering = set()


def parse_loopback_settle(state, request):
    """Runs in the bot's process, as one more of discord.py's event parsers."""
    task = asyncio.create_task(_answer(state._get_client(), request))
    _answering.add(task)
    task.add_done_callback(_answering.discard)


async def _answer(bot, request):
    await _until_idle()
    await _tick(bot.scheduler)
    await _until_idle()
    # Past discord.py's own sending, which allows only two frames a second.
    await bot.ws.socket.send_str(json.dumps({"op": SETTLED, "d": request}))


async def _until_idle():
    while busy := [task for task in asyncio.all_tasks() - _answering if _will_end(task)]:
        await asyncio.wait(busy)


def _will_end(task):
    return not task.get_coro().__qualname__.endswith(NEVER_ENDING)


async def _tick(scheduler):
    """Has the scheduler start its frequent jobs now."""
    now = datetime.now(UTC)
    for job in scheduler.get_jobs():
        if job.next_run_time - now < A_TICK_AT_MOST:
            job.modify(next_run_time=now)
    while any(job.next_run_time == now for job in scheduler.get_jobs()):
        await asyncio.sleep(0)
