"""The `narabe` command.

Every command's module is imported to build the parser. So each lists what only that command needs
in `__lazy_modules__`, which Python then imports on first use (PEP 810).
"""

import io
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import NoReturn

from puzzle.cli import build, export, gradebook, link, results, serve, show, solve
from puzzle.site.puzzle_files import BadFileError

EXIT_BAD_INPUT = 2


class _OneLineParser(ArgumentParser):
    """Reports a usage error in one line, without the usage text."""

    def error(self, message: str) -> NoReturn:
        self.exit(EXIT_BAD_INPUT, f"{self.prog}: {message}\n")


def _create_parser() -> ArgumentParser:
    description = "Put-it-in-order puzzles that run in a browser."
    parser = _OneLineParser(prog="narabe", description=description)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    export.add_command(commands)
    serve.add_command(commands)
    build.add_command(commands)
    show.add_command(commands)
    link.add_command(commands)
    results.add_command(commands)
    gradebook.add_command(commands)
    solve.add_command(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command in `arguments` (default: `sys.argv`), and return the exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    options = _create_parser().parse_args(arguments, Namespace(warnings=[]))
    try:
        options.run(options)
    except BadFileError as error:
        print(" ".join(str(error).splitlines()), file=sys.stderr)
        return EXIT_BAD_INPUT
    except OSError as error:
        print(f"narabe: {error}", file=sys.stderr)
        return EXIT_BAD_INPUT
    # Warnings are deferred until success, so that an error is the only line on stderr.
    sys.stderr.writelines(f"{warning}\n" for warning in options.warnings)
    return 0


if __name__ == "__main__":
    sys.exit(main())
