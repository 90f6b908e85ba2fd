"""The `fluxforms` command: picks a subcommand and turns its errors into one line."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import Any

from equations.extras import explained

COMMANDS = {
    "list": "list the equations, or describe one",
    "eval": "evaluate an equation for one state or a table",
    "export": "write an equation as LaTeX, C, Fortran, Python or an Excel formula",
    "fluid": "transport properties of a real fluid",
    "tube": "gas flow through a vacuum line",
    "simulate": "run one molecular-dynamics or kinetic simulation",
    "campaign": "run many simulations and collect them into a table",
    "fit": "refit the default equations, or fit a form to a table",
    "search": "find a closed form for a table",
    "app": "open the dashboard",
}


class _Version(argparse.Action):
    """argparse's own action would look the version up for every command, which is slow."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(parser.prog, version("fluxforms"))
        parser.exit()


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status: 2 for an error, 130 when interrupted."""
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Units and symbols, and users' own text, must survive a pipe whose default encoding lacks them.
        sys.stdout.reconfigure(encoding="utf-8")
    parser = argparse.ArgumentParser(
        prog="fluxforms", description="Closed forms for fluid transport and rarefied gas flow."
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version and exit")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    try:
        for name, summary in COMMANDS.items():
            subparser = subparsers.add_parser(name, help=summary, description=summary)
            # Only the chosen command is imported: some need seconds to load.
            if words[:1] == [name]:
                command = importlib.import_module(f"fluxforms.cli.{name}")
                command.add_arguments(subparser)
        args = parser.parse_args(words)
        return command.run(args)
    except BrokenPipeError:
        # The reader has all it wants (`| head`); keep the interpreter's last flush quiet too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, OSError, RuntimeError, ImportError) as error:
        print(f"fluxforms {words[0]}: error: {explained(error)}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
