"""The group of subcommands. Each is a module, imported only when it is used."""

import click

from solvers.errors import UsageError, choices, loaded

COMMANDS = "compare solve diagnose explain playground export generate report list"


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS.split()

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in (names := self.list_commands(ctx)):
            raise UsageError(f"unknown command {cmd_name!r}: {choices(cmd_name, names)}")
        module = "listing" if cmd_name == "list" else cmd_name
        command: click.Command = loaded(f"solvers.app.cli.{module}", cmd_name).command
        return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="sudoku-solvers")
def commands() -> None:
    """Compare constraint-programming approaches to Sudoku."""
