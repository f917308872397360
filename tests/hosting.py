"""What an operator does on the host: running commands, and looking into the files that Heard keeps."""

import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

from tests.loopback import BotProcess
from tests.loopback.process import REPOSITORY, START_SECONDS


def heard(folder, *args, env=None, stdin=None):
    """Runs a command that needs no Discord."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("HEARD_", "OPENAI_"))}
    ours = {"PYTHONPATH": REPOSITORY, "HEARD_DATA_DIR": folder / "data", "HF_HUB_OFFLINE": 1, "COLUMNS": 100}
    return subprocess.run(
        [sys.executable, "-c", "from bot.cli import main; main()", *map(str, args)],
        cwd=folder,
        env={name: str(value) for name, value in (inherited | ours | (env or {})).items()},
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=START_SECONDS,
    )


def run_to_end(host, *args, **env):
    """Runs a command on the host, against its Discord, and returns the exit code and the output."""
    process = BotProcess(host.discord, host.bot.folder, host.bot.env | env, args).start(wait=False)
    return process.wait(START_SECONDS), process.output


def only_line(code, output):
    """What a command that failed had to say."""
    assert code == 1, output
    assert len(output.splitlines()) == 1, output
    return output


def eventually(check, seconds=30):
    """Unlike `Discord.wait_for`, it lets `check` run commands."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def wait_until_held(member, channel, records):
    """Waits until /privacy shows that Heard has taken in the member's messages."""
    eventually(lambda: records in member.command("privacy", channel).text)


def query(host, sql, *values):
    with closing(sqlite3.connect(host.data / "heard.sqlite")) as connection, connection:
        return connection.execute(sql, values).fetchall()


def tables_holding(host, value):
    """The tables in which any cell has the value, or has it within its text."""
    tables = [name for (name,) in query(host, "SELECT name FROM sqlite_schema WHERE type = 'table'")]
    return {table for table in tables if str(value) in repr(query(host, f"SELECT * FROM {table}"))}


def stored_bytes(host):
    return b"".join(path.read_bytes() for path in host.data.iterdir())
