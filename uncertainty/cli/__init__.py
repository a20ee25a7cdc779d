"""The ``uncertainty-maps`` command: arguments in, an exit status out."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from ipaddress import IPv4Address
from typing import NoReturn

from uncertainty import __version__, plugins
from uncertainty.cli.output import put, say
from uncertainty.cli.signals import exit_on_signals
from uncertainty.errors import InputError

# Each is a module here with `add_arguments(parser)` and `run(given)`. Its docstring opens its help.
COMMANDS = {
    "inspect": "show what is read from a table",
    "maps": "write maps of uncertainty to a file",
    "score": "predict new rows, with sets and uncertainties",
    "judge": "check a model by its saved outputs, and write a report",
    "benchmark": "compare estimators over sources, sizes and seeds",
    "features": "turn images into a table of learned features",
    "course": "write the lessons as a site that needs no server",
}
PROGRAM = "uncertainty-maps"
BAD_INPUT, INTERRUPTED, BROKEN_PIPE = 2, 130, 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        say(f"{self.prog}: {message} (see --help).", sys.stderr)
        raise SystemExit(BAD_INPUT)


def _port(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"must be a number from 1 to 65535, not {text!r}")
    return int(text)


def _address(text: str) -> str:
    try:
        return str(IPv4Address(text))
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"must be an IPv4 address, not {text!r}") from error


def _add_plugin_flag(parser: argparse.ArgumentParser) -> None:
    text = "a Python file that registers your own estimators and measures; may be repeated"
    parser.add_argument("--plugin", action="append", default=[], metavar="FILE.py", help=text)


def _load_plugins(arguments: Sequence[str]) -> None:
    """Before the flags are made, since a plug-in's settings are among them."""
    _add_plugin_flag(parser := _Parser(prog=PROGRAM, add_help=False, allow_abbrev=False))
    plugins.load(parser.parse_known_args(arguments)[0].plugin)
    # The dashboard shows the fault, and runs the file again once it has been edited.
    if (problems := plugins.loaded().problems) and not COMMANDS.keys().isdisjoint(arguments):
        raise InputError(problems[0])


def _launch(given: argparse.Namespace) -> None:
    for problem in plugins.loaded().problems:
        say(f"A plug-in has stopped at {problem}", sys.stderr)
    # These take seconds to load, and only the dashboard needs them. The workers load meanwhile.
    from uncertainty.app.workers.nursery import shared_nursery

    shared_nursery()
    gc.disable()  # Importing makes many objects, and next to no garbage.
    from uncertainty.app.dashboard.launcher import launch

    gc.freeze()
    gc.enable()
    launch(given.port, given.address, classroom=given.classroom, open_browser=not given.no_browser)


def _parser(arguments: Sequence[str]) -> _Parser:
    parser = _Parser(
        prog=PROGRAM,
        description="See what a classifier does not know. Without a command, start the dashboard.",
    )
    add = parser.add_argument
    add("--version", action="version", version=f"{PROGRAM} {__version__}")
    add("--port", type=_port, help="by default, the first free one from 8501")
    add("--no-browser", action="store_true", help="do not open a browser")
    add("--classroom", action="store_true", help="serve the local network, with warmed lessons")
    add("--address", type=_address, help="with --classroom: the one IPv4 address to listen on")
    _add_plugin_flag(parser)
    parser.set_defaults(run=_launch)
    commands = parser.add_subparsers(title="commands", metavar="[COMMAND]")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if name in arguments:  # A command loads the numerical libraries, which takes seconds.
            module = import_module(f"uncertainty.cli.{name}")
            module.add_arguments(command)
            _add_plugin_flag(command)
            command.description = module.__doc__
            command.set_defaults(run=module.run)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, or without one, the dashboard."""
    if arguments is None:  # The process is this command's own, and so are its signals.
        exit_on_signals()
        # Arrow's own allocator reserves a gigabyte, which counts against `ulimit -v`.
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
        arguments = sys.argv[1:]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            _load_plugins(arguments)
            given = _parser(arguments).parse_args(arguments)
        finally:
            put("")  # Flushes the help.
        given.run(given)
    except MemoryError:
        say(f"{PROGRAM}: Out of memory: use fewer rows, features or members.", sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return BROKEN_PIPE
    except Exception as error:
        if not (line := plugins.explained(error)) and not isinstance(error, InputError):
            raise
        say(f"{PROGRAM}: {line or error}", sys.stderr)
        return BAD_INPUT
    return 0
