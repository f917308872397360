"""Results go to standard output, and progress to standard error."""

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

out = Console(highlight=False, markup=False, emoji=False)
err = Console(stderr=True, highlight=False, markup=False, emoji=False)


def progress(*, shown: bool = True) -> Progress:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(*columns, console=err, transient=True, redirect_stdout=False, disable=not shown)
