"""The group of subcommands. Each is a module, imported only when it is used."""

import click

from solvers.errors import UsageError, choices, loaded

COMMANDS = {
    "compare": "compare",
    "solve": "solve",
    "diagnose": "diagnose",
    "explain": "explain",
    "playground": "playground",
    "export": "export",
    "generate": "generate",
    "report": "report",
    "list": "listing",
}  # name: module


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            raise UsageError(f"unknown command {cmd_name!r}: {choices(cmd_name, COMMANDS)}")
        command: click.Command = loaded(f"solvers.app.cli.{COMMANDS[cmd_name]}", cmd_name).command
        return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="sudoku-solvers")
def commands() -> None:
    """Compare constraint-programming approaches to Sudoku."""
