"""Results go to standard output, and progress to standard error."""

import re

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.text import Text

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")

out = Console(highlight=False, markup=False, emoji=False)
err = Console(stderr=True, highlight=False, markup=False, emoji=False)


def harmless(text: str) -> Text:
    """Members' text cannot drive the terminal. Offsets stay as they were."""
    return Text(_CONTROL.sub(" ", text))


def progress(*, shown: bool = True) -> Progress:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    hidden = not (shown and err.is_terminal)
    return Progress(*columns, console=err, transient=True, redirect_stdout=False, disable=hidden)
