"""The command line, in this process."""

from typer.testing import CliRunner

from rolecast.cli.main import app


def invoke(*arguments):
    """An `InputError` is raised, and not printed."""
    return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)
