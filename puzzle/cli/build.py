"""`narabe build`."""

__lazy_modules__ = ["puzzle.site"]

from argparse import Namespace
from pathlib import Path

from puzzle.cli import Subparsers
from puzzle.site import build


def _run_command(options: Namespace) -> None:
    build.build_site(options.output_directory, options.puzzles, options.warnings)


def add_command(commands: Subparsers) -> None:
    parser = commands.add_parser("build", help="write the site, ready for any static host")
    parser.add_argument("output_directory", metavar="out", type=Path)
    parser.add_argument("--puzzles", type=Path, metavar="FOLDER", help="puzzle files to add")
    parser.set_defaults(run=_run_command)
