"""`narabe gradebook`."""

__lazy_modules__ = [
    "puzzle.cli.rosters",
    "puzzle.grading",
    "puzzle.grading.gradebook",
    "puzzle.grading.matching",
]

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from puzzle.cli import Subparsers
from puzzle.cli.options import report_errors_for
from puzzle.cli.results import (
    check_output_path,
    list_rejection_warnings,
    load_quiz,
    read_codes,
    write_csv,
)
from puzzle.cli.rosters import list_match_warnings, load_matcher
from puzzle.core.document import Document
from puzzle.core.markup import to_plain_text
from puzzle.core.search import finish
from puzzle.errors import truncate_text
from puzzle.formats import result_code
from puzzle.grading import grader
from puzzle.grading.gradebook import MarkColumn, build_gradebook, list_marks
from puzzle.grading.matching import PupilMatcher
from puzzle.site.puzzle_files import BadFileError, get_english_translator


def _load_quizzes(sources: Sequence[str], codes: Sequence[str]) -> list[Document]:
    documents = []
    sources_by_id: dict[str, str] = {}
    for source in sources:
        document = load_quiz(source, codes)
        label = truncate_text(source, 60)
        with report_errors_for(label):
            document.require_key()
        quiz_id = result_code.compute_quiz_id(document)
        if quiz_id in sources_by_id:
            raise BadFileError(
                f"{label}: has the same title and pieces as {sources_by_id[quiz_id]},"
                " so their codes cannot be told apart; give only one of them"
            )
        sources_by_id[quiz_id] = label
        documents.append(document)
    return documents


def _grade_columns(
    documents: Sequence[Document], codes: Sequence[str], matcher: PupilMatcher, warnings: list[str]
) -> list[MarkColumn]:
    """Grade each of `codes` by its own quiz. Append to `warnings` for each that is not counted."""
    quiz_ids = {code: result_code.read_quiz_id(code) for code in codes}
    unrouted_codes = dict.fromkeys(codes)
    columns = []
    for index, document in enumerate(documents):
        own_ids = result_code.compute_quiz_ids(document)
        own_codes = [code for code in codes if quiz_ids[code] in own_ids]
        for code in own_codes:
            unrouted_codes.pop(code, None)
        report = finish(grader.grade_submissions(document, own_codes, matcher=matcher))
        display_name = document.get_display_name(get_english_translator())
        title = to_plain_text(display_name, has_math=document.has_math)
        warnings += [f"{line} ({title})" for line in list_rejection_warnings(report)]
        columns.append(MarkColumn(str(index), title, list_marks(report)))
    # Any quiz rejects the remaining codes, each with its reason.
    warnings += list_rejection_warnings(
        finish(grader.grade_submissions(documents[0], list(unrouted_codes)))
    )
    return columns


def _run_command(options: Namespace) -> None:
    check_output_path(options.out, options.quiz, [*options.files, options.roster])
    matcher = load_matcher(options.roster)
    # The limit on codes applies to each file, since a term has more than one quiz may.
    codes = [code for path in options.files for code in read_codes([path], options.warnings)]
    documents = _load_quizzes(options.quiz, codes)
    columns = _grade_columns(documents, codes, matcher, options.warnings)
    marks = [mark for column in columns for mark in column.marks]
    options.warnings += list_match_warnings(matcher, marks)
    gradebook = finish(build_gradebook(columns, matcher))
    listed = gradebook._replace(
        rows=gradebook.rows[: len(matcher.pupils)], uses_first_score=options.first_score
    )
    write_csv(listed.to_csv(), options.out)


def add_command(commands: Subparsers) -> None:
    parser = commands.add_parser("gradebook", help="mark several quizzes for a roster, as CSV")
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    help_text = "a quiz's file or link; repeat it for each column"
    parser.add_argument("--quiz", action="append", required=True, metavar="QUIZ", help=help_text)
    help_text = "the class lists, which give the rows"
    parser.add_argument("--roster", type=Path, required=True, metavar="FILE", help=help_text)
    help_text = "use the scores of the first answers, not the last"
    parser.add_argument("--first-score", action="store_true", help=help_text)
    parser.add_argument("-o", "--out", type=Path, help="write a CSV file that Excel opens")
    parser.set_defaults(run=_run_command)
