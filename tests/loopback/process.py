"""The bot as a process of its own, logged in to the loopback Discord."""

import os
import subprocess
import sys
import threading
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
START_SECONDS = 90
EXIT_SECONDS = 30


class BotProcess:
    """Runs `heard run` (or other `args`) in a folder; a `with` block starts and stops it."""

    def __init__(self, discord, folder, env=None, args=("run",)):
        self.discord = discord
        self.folder = folder
        self.env = dict(env or {})
        self.args = args
        self.process = None
        self._lines = []

    def __enter__(self):
        return self.start()

    def __exit__(self, *exc_info):
        self.stop()
        # Pytest shows this when the test fails.
        print(self.output)

    @property
    def output(self):
        """Everything printed so far, by every run, on either stream."""
        return "".join(self._lines)

    @property
    def running(self):
        """Whether the process is alive."""
        return self.process is not None and self.process.poll() is None

    def start(self, *, wait=True):
        """Start the bot and, unless told not to, wait until it has identified and its commands are synced."""
        identifies = self.discord.gateway.identifies
        self.process = subprocess.Popen(
            [sys.executable, "-m", "tests.loopback.launch", *self.args],
            cwd=self.folder,
            env=self._environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        self._reader = threading.Thread(target=self._read, args=[self.process.stdout], daemon=True)
        self._reader.start()
        if wait:
            self._wait_until_ready(identifies)
        return self

    def wait(self, timeout=EXIT_SECONDS):
        """Wait for the process to end, and return its exit code; one that outstays the timeout is killed."""
        try:
            return self.process.wait(timeout)
        finally:
            self.process.kill()
            self.process.wait()
            self._reader.join(EXIT_SECONDS)

    def stop(self):
        """Send SIGTERM, and return the exit code."""
        self.process.terminate()
        return self.wait()

    def kill(self):
        """Send SIGKILL, and return the exit code."""
        self.process.kill()
        return self.wait()

    def restart(self):
        """Stop the bot if it is running, and start it again."""
        self.stop()
        return self.start()

    def _wait_until_ready(self, identifies):
        def ready_or_dead():
            return not self.running or (self.discord.gateway.identifies > identifies and self.discord.commands)

        try:
            self.discord.wait_for(ready_or_dead, START_SECONDS, what="the bot to log in and sync its commands")
        except TimeoutError as error:
            self.kill()
            error.add_note(self.output)
            raise
        if not self.running:
            raise RuntimeError(f"the bot exited with code {self.wait()}:\n{self.output}")

    def _read(self, stream):
        with stream:
            for line in stream:
                self._lines.append(line)

    def _environment(self):
        """The developer's own settings are left out, and a None in `env` unsets a variable."""
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("HEARD_", "OPENAI_"))}
        loopback = {
            "PYTHONPATH": os.pathsep.join(filter(None, [str(REPOSITORY), os.environ.get("PYTHONPATH")])),
            "PYTHONUNBUFFERED": "1",
            "HEARD_TOKEN": self.discord.token,
            "LOOPBACK_API_URL": self.discord.api_url,
            "LOOPBACK_GATEWAY_URL": self.discord.gateway_url,
            "LOOPBACK_CLOCK_FILE": self.discord.clock.path,
        }
        return {name: str(value) for name, value in (inherited | loopback | self.env).items() if value is not None}
