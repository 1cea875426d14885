"""Defines the `rolecast check` command and its options."""

from typing import Annotated

import typer

from ....config.errors import InputError
from ...options import DEFAULT_CONFIG, ConfigOption, HostOption, JsonOption, PortOption, print_json, printable


def check(
    config: ConfigOption = DEFAULT_CONFIG,
    offline: Annotated[bool, typer.Option("--offline", help="Call no model and run no agent.")] = False,
    host: HostOption = "127.0.0.1",
    port: PortOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check the config, and try each model and the eval.

    It makes one tiny call to each model. Each candidate then gets a stream and a two-turn tool loop, with the settings
    that its role has sent. It also runs each agent on one eval item, with its tools for real, and
    estimates a search's cost. No search starts, and the database is left as it is. The exit status is 1 if anything
    failed.
    """
    from ....controller.runtime.configuration import prepare
    from .findings import examine
    from .report import report

    try:
        configuration = prepare(config)
    except InputError as error:
        if as_json:
            print_json({"ok": False, "failures": str(error).splitlines()})
        raise
    findings = examine(configuration, offline, host, port)
    if as_json:
        print_json(findings)
    else:
        print(printable(report(configuration.settings, findings)))
    if not findings["ok"]:
        raise typer.Exit(1)
