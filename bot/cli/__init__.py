"""The `heard` command. Each subcommand imports what it needs when it runs, so that `--help` is quick."""

import sys

import typer

from bot.cli import audit, evaluate, run, score, train

app = typer.Typer(
    help="Heard tells a Discord server's moderators who asked for support and has not had it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (audit.demo, audit.audit, score.score, run.run, run.doctor, run.backup, train.train, evaluate.evaluate):
    app.command()(command)


def main() -> None:
    try:
        app(prog_name="heard")
    except ValueError as error:
        from bot.errors import InputError

        if not isinstance(error, InputError):
            raise
        sys.exit(str(error))
