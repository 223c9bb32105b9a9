"""`narabe results`."""

__lazy_modules__ = [
    "puzzle.cli.rosters",
    "puzzle.grading",
    "puzzle.grading.assignment",
    "puzzle.grading.grader",
]

import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from puzzle.cli import Subparsers
from puzzle.cli.options import report_errors_for
from puzzle.cli.rosters import list_match_warnings, load_matcher
from puzzle.core.document import Document
from puzzle.core.pupil import format_pupil
from puzzle.core.search import finish
from puzzle.errors import PuzzleError, truncate_text
from puzzle.formats import link, result_code
from puzzle.formats.quiz_versions import find_closest_version
from puzzle.grading import csv_export, repeats, responses
from puzzle.grading.assignment import Assignment
from puzzle.grading.grader import Grader, GradeReport
from puzzle.site.puzzle_files import BadFileError, get_english_translator


def _read_bytes(path: Path) -> bytes:
    responses.check_size(path.stat().st_size)
    return path.read_bytes()


def _read_text(path: Path) -> str:
    return finish(responses.extract_text(_read_bytes(path)))


def _is_link(path_or_link: str) -> bool:
    return link.is_link(path_or_link.rpartition("#")[2])


def _load_candidates(path_or_link: str) -> list[Document]:
    if _is_link(path_or_link):
        with report_errors_for(truncate_text(path_or_link, 60)):
            return [link.decode(path_or_link.rpartition("#")[2])]
    with report_errors_for(path_or_link):
        return finish(responses.load_quiz_candidates(path_or_link, _read_bytes(Path(path_or_link))))


def load_quiz(path_or_link: str, codes: Sequence[str]) -> Document:
    """Return the linked quiz, or the file's candidate document that matches the most `codes`."""
    quiz_ids = list(map(result_code.read_quiz_id, codes))

    def count_codes(document: Document) -> int:
        return sum(map(quiz_ids.count, set(result_code.compute_quiz_ids(document))))

    return max(_load_candidates(path_or_link), key=count_codes)


def read_codes(paths: Sequence[Path], warnings: list[str]) -> list[str]:
    """Return the codes in the files `paths`. Append to `warnings` for a file that has none."""
    codes: list[str] = []
    for path in paths:
        with report_errors_for(path):
            file_codes = result_code.find_codes(_read_text(path))
            codes += file_codes
            result_code.check_code_count(codes)
        if not file_codes:
            warnings.append(f"{path}: {get_english_translator()('error.no_codes')}")
    return codes


def _load_assignment(options: Namespace, codes: Sequence[str]) -> Assignment:
    """Return the quiz, with the key of `--key` if it is given."""
    sent = load_quiz(options.quiz, codes)
    candidates = _load_candidates(options.key) if options.key else [sent]
    with report_errors_for(truncate_text(options.key or options.quiz, 60)):
        corrected = find_closest_version(sent, candidates)
        if not corrected:
            raise PuzzleError("key_other_pieces")
        corrected.require_key()
    return Assignment.from_document(corrected, sent)


def check_output_path(
    out: Path | None, quiz_sources: Sequence[str], paths: Sequence[Path | None]
) -> None:
    """Raise BadFileError if `out` is one of the input files, under any name."""
    if not (out and out.exists()):
        return
    quiz_paths = [Path(source) for source in quiz_sources if source and not _is_link(source)]
    for input_path in filter(None, [*quiz_paths, *paths]):
        if input_path.exists() and out.samefile(input_path):
            raise BadFileError(f"{out}: the output would overwrite an input file")


def list_rejection_warnings(report: GradeReport) -> list[str]:
    warnings = []
    for rejected in report.rejected_codes:
        label = rejected.name or truncate_text(rejected.code, 24)
        reason = get_english_translator()(f"error.{rejected.reason}")
        warnings.append(f"not counted: {label}: {reason}")
    return warnings


def write_csv(csv_text: str, out: Path | None) -> None:
    if out:
        out.write_bytes((csv_export.BYTE_ORDER_MARK + csv_text).encode())
    else:
        sys.stdout.write(csv_text.replace("\r\n", "\n"))


def _run_command(options: Namespace) -> None:
    check_output_path(options.out, [options.quiz, options.key], [*options.files, options.roster])
    codes = read_codes(options.files, options.warnings)
    assignment = _load_assignment(options, codes)
    matcher = load_matcher(options.roster)
    choices = dict.fromkeys(codes if options.count_repeats else (), repeats.COUNT)
    report = finish(Grader().grade_codes(assignment, codes, choices, matcher))
    options.warnings += list_rejection_warnings(report)
    if options.roster:
        submissions = [graded.submission for graded, _ in report.arrivals]
        missing = matcher.find_missing(matcher.list_distinct_matches(submissions))
        options.warnings += [f"not handed in: {format_pupil(pupil)}" for pupil in missing]
        options.warnings += list_match_warnings(matcher, submissions)
    write_csv(csv_export.to_csv(report), options.out)


def add_command(commands: Subparsers) -> None:
    parser = commands.add_parser("results", help="mark the result codes in files, as CSV")
    parser.add_argument("quiz", metavar="QUIZ", help="the quiz's file or link")
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("-o", "--out", type=Path, help="write a CSV file that Excel opens")
    help_text = "mark by this corrected file or link of the same pieces"
    parser.add_argument("--key", metavar="CORRECTED", help=help_text)
    parser.add_argument("--roster", type=Path, metavar="FILE", help="say who is missing from it")
    help_text = "count a second hand-in under one name too"
    parser.add_argument("--count-repeats", action="store_true", help=help_text)
    parser.set_defaults(run=_run_command)
