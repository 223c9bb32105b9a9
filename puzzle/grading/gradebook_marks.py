"""Keeps each assignment's marks in the library, and grades it again only after a change."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from puzzle.core.question_set import Pupil
from puzzle.core.roster import MAX_PUPIL_COUNT
from puzzle.core.tasks import Task, scale_progress
from puzzle.errors import PuzzleError
from puzzle.grading.gradebook import Mark, MarkColumn, list_marks
from puzzle.grading.grader import GradeReport
from puzzle.grading.regrading import grade_results
from puzzle.storage import keys, serialization
from puzzle.storage.library import Library
from puzzle.storage.marks import StoredMarks
from puzzle.storage.pictures import compute_digest
from puzzle.storage.results import StoredResults
from puzzle.storage.results_library import ResultsLibrary

# Increment this when a stored code would get another score, or when the rows' format changes.
_GRADING_VERSION = 2


def _format_row(mark: Mark) -> str:
    pupil_fields = (" ".join(field.split()) for field in mark.pupil)
    return "\t".join(map(str, (*mark[1:], *pupil_fields)))


@lru_cache(MAX_PUPIL_COUNT)
def _parse_pupil(text: str) -> Pupil:
    name, class_name, number = text.split("\t")
    return Pupil(name, class_name, number)


def _parse_row(row: str) -> Mark:
    """Reverse `_format_row`. Raises ValueError."""
    timestamp, first_score, last_score, choice, pupil_text = row.split("\t", 4)
    return Mark(_parse_pupil(pupil_text), int(timestamp), int(first_score), int(last_score), choice)


class MarksLibrary:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._results = ResultsLibrary(library)

    def put_report(self, quiz_id: str, graded: StoredResults, report: GradeReport) -> None:
        """Store the marks in `report`, unless the results have changed since they were `graded`."""
        self._put_marks(quiz_id, graded, list_marks(report))

    def load_columns(self) -> Task[list[MarkColumn]]:
        """Return a column for each assignment that has marks, in the order they were handed in."""
        all_results = self._results.get_all_results()
        columns = []
        for index, (quiz_id, stored) in enumerate(all_results.items()):
            yield index / len(all_results)
            marks = self._read_marks(quiz_id) if stored.codes else []
            if marks is None:
                start = index / len(all_results)
                end = (index + 1) / len(all_results)
                marks = yield from scale_progress(_grade_marks(stored), start, end)
                self._put_marks(quiz_id, stored, marks)
            if marks:
                columns.append(MarkColumn(quiz_id, stored.title, marks))
        return sorted(columns, key=lambda column: (column.median_timestamp, column.title))

    def count_unmarked_codes(self, columns: Sequence[MarkColumn]) -> dict[str, int]:
        """Return, by quiz id, how many distinct stored codes have no mark in `columns`."""
        mark_counts = {column.quiz_id: len(column.marks) for column in columns}
        counts = {}
        for quiz_id, stored in self._results.get_all_results().items():
            codes = set(stored.codes)
            mark_count = mark_counts.get(quiz_id, 0)
            if len(codes) > mark_count:
                # A truncated code is a part of its whole code, if that has since arrived.
                all_codes = "\n".join(codes)
                counts[quiz_id] = sum(all_codes.count(code) == 1 for code in codes) - mark_count
        return {quiz_id: count for quiz_id, count in counts.items() if count > 0}

    def _compute_fingerprint(self, quiz_id: str) -> str:
        value = self._library.get_packed(keys.get_results_key(quiz_id))
        return f"{_GRADING_VERSION}.{compute_digest(value)[:16]}"

    def _read_marks(self, quiz_id: str) -> list[Mark] | None:
        """Return the stored marks, or None if they are missing, stale or damaged."""
        stored: StoredMarks | None = self._library.read_record(keys.get_marks_key(quiz_id))
        if stored and stored.fingerprint == self._compute_fingerprint(quiz_id):
            with suppress(ValueError):
                return list(map(_parse_row, stored.rows.splitlines()))
        return None

    def _put_marks(self, quiz_id: str, graded: StoredResults, marks: list[Mark]) -> None:
        if graded != self._results.get(quiz_id):  # Another tab changed them during grading.
            return
        rows = "\n".join(map(_format_row, marks))
        stored = StoredMarks(self._compute_fingerprint(quiz_id), graded.modified_at, rows)
        with suppress(PuzzleError):  # A later release's cache stays as it is.
            value = serialization.serialize_record(stored)
            self._library.put_value(keys.get_marks_key(quiz_id), value)


def _grade_marks(stored: StoredResults) -> Task[list[Mark]]:
    """Grade `stored`. A test without its answer key gives no marks."""
    try:
        return list_marks((yield from grade_results(stored)))
    except PuzzleError:
        return []
