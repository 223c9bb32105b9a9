"""`narabe serve`."""

__lazy_modules__ = ["puzzle.site"]

from argparse import Namespace
from pathlib import Path

from puzzle.cli import Subparsers
from puzzle.cli.options import create_integer_parser
from puzzle.site import serve


def _run_command(options: Namespace) -> None:
    serve.serve_site(options.puzzle_directory, options.port)


def add_command(commands: Subparsers) -> None:
    parser = commands.add_parser("serve", help="serve the site on this machine")
    parser.add_argument(
        "puzzle_directory", metavar="folder", nargs="?", type=Path, help="puzzle files to add"
    )
    parser.add_argument("--port", type=create_integer_parser(0, 65535))
    parser.set_defaults(run=_run_command)
