"""`narabe solve`."""

from argparse import Namespace
from importlib import import_module
from pathlib import Path
from random import Random

from puzzle.cli import Subparsers, print_json
from puzzle.cli.options import create_integer_parser, report_errors_for
from puzzle.core.puzzle import Puzzle
from puzzle.core.search import HINT_EFFORT, Solver, finish
from puzzle.site import puzzle_files
from puzzle.site.paths import STATIC


def _run_command(options: Namespace) -> None:
    # Load every file before printing, so that invalid input produces no partial output.
    questions = [
        (path, question)
        for path in options.files
        for document in puzzle_files.load_documents(path, options.warnings)
        for question in document.questions
    ]
    for path, question in questions:
        with report_errors_for(path):
            question.require_key()
    for path, question in questions:
        print_json({"file": str(path), **_solve_question(question, options.effort)})


def _solve_question(puzzle: Puzzle, effort: int) -> dict[str, object]:
    """Deal and solve `puzzle`. The result includes the start state if the deal is random."""
    rules = puzzle.create_deal(Random())
    solver: Solver = import_module(puzzle.SOLVER_MODULE)
    tables = {name: (STATIC / "tables" / name).read_bytes() for name in solver.tables_needed(rules)}
    status, moves, optimal = finish(solver.search(rules, rules.start, tables, effort))
    solution: dict[str, object] = {"status": status, "moves": list(moves), "optimal": optimal}
    return {**solution, "start": rules.start} if puzzle.is_shuffled else solution


def add_command(commands: Subparsers) -> None:
    parser = commands.add_parser("solve", help="print a solution for each file, in JSON")
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    help_text = "how many times a hint's work to spend"
    parser.add_argument(
        "--effort", type=create_integer_parser(1, 1000), default=HINT_EFFORT, help=help_text
    )
    parser.set_defaults(run=_run_command)
