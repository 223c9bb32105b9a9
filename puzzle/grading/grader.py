"""Grades result codes, and rejects invalid and duplicate ones."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from itertools import compress, count
from operator import is_not
from typing import NamedTuple

from puzzle import limits
from puzzle.core.document import Document
from puzzle.core.pupil import get_identity
from puzzle.core.question_set import Pupil
from puzzle.core.status import Result
from puzzle.core.tasks import Task
from puzzle.errors import PuzzleError
from puzzle.formats import result_code
from puzzle.formats.result_code import Submission
from puzzle.grading import repeats
from puzzle.grading.assignment import (
    Assignment,
    GradedAnswer,
    QuestionGrader,
    QuestionKey,
    QuestionSource,
    find_sources,
)
from puzzle.grading.matching import Match, PupilMatcher


class GradedQuestion(NamedTuple):
    result: Result  # as in the code, so its answers are encoded
    first: GradedAnswer
    last: GradedAnswer

    @property
    def is_answered(self) -> bool:
        return bool(self.result.attempt_count or self.last.answer or self.last.score)


class GradedSubmission(NamedTuple):
    code: str
    submission: Submission
    questions: tuple[GradedQuestion, ...]  # in the order of the key's questions
    first_scores: tuple[float, ...]  # of each of `questions`, like `scores`
    scores: tuple[float, ...]
    first_score: float  # the mean over the questions that count, like `score`
    score: float
    seconds: int


class RejectedCode(NamedTuple):
    code: str
    reason: str  # an error code, with the message key `error.<reason>`
    submission: Submission | None = None
    counted: GradedSubmission | None = None  # for a repeat, the submission that counts instead

    @property
    def name(self) -> str:
        return (
            self.submission.pupil.name
            if self.submission
            else result_code.read_pupil_name(self.code)
        )


class GradeReport(NamedTuple):
    assignment: Assignment
    submissions: list[GradedSubmission]
    rejected_codes: list[RejectedCode]
    # Every valid code once, counted or not, in order of arrival, with its `Arrival.choice`.
    arrivals: list[tuple[GradedSubmission, str]]

    @property
    def document(self) -> Document:
        return self.assignment.document

    def compute_mean_first_scores(self) -> list[float]:
        """Return the mean first score of each question."""
        return self._compute_column_means([graded.first_scores for graded in self.submissions])

    def compute_mean_scores(self) -> list[float]:
        return self._compute_column_means([graded.scores for graded in self.submissions])

    def _compute_column_means(self, rows: Sequence[Sequence[float]]) -> list[float]:
        if not rows:
            return [0.0] * len(self.assignment.keys)
        return list(map(compute_mean, zip(*rows, strict=True)))

    def rank_questions_by_difficulty(self) -> list[int]:
        """Return counted questions' indices by ascending first score, as most last ones are 1."""
        means = self.compute_mean_first_scores()
        return sorted(self.assignment.counted_indices, key=means.__getitem__)


def compute_mean(values: Sequence[float]) -> float:
    return sum(values) / len(values) if values else 0.0


type _SourceId = tuple[str, int]  # a quiz id and a code version


class Grader:
    """Grades codes. Between calls it keeps all work that a new code or key leaves valid."""

    def __init__(self) -> None:
        self._submissions: dict[str, Submission] = {}
        self._question_graders: dict[tuple[QuestionKey, QuestionSource], QuestionGrader] = {}
        self._assignment: Assignment | None = None
        self._is_counted: list[bool] = []  # for each question
        self._graders_by_source: dict[_SourceId, list[QuestionGrader]] = {}
        self._outcomes: dict[str, GradedSubmission | RejectedCode] = {}
        # The last graders of each code, and their result.
        self._graded: dict[str, tuple[list[QuestionGrader], GradedSubmission]] = {}
        self._default_matcher = PupilMatcher()

    def grade_codes(
        self,
        assignment: Assignment,
        codes: Sequence[str],
        choices: Mapping[str, str],
        matcher: PupilMatcher | None = None,
    ) -> Task[GradeReport]:
        """Put every code in either the report's submissions or its rejected codes.

        `codes` are in order of arrival. `choices` maps a repeat's code to its `Arrival.choice`.
        An exact duplicate never counts. Raises PuzzleError if `assignment` has no key.
        """
        assignment.document.require_key()
        if assignment != self._assignment:
            self._assignment = assignment
            self._is_counted = [not key.is_excluded for key in assignment.keys]
            self._graders_by_source = {}
            self._outcomes = {}
        matcher = matcher or self._default_matcher
        report = GradeReport(assignment, [], [], [])
        matches: dict[str, Match] = {}
        for index, code in enumerate(codes):
            if code not in self._outcomes:
                yield index / len(codes)
                self._outcomes[code] = self._grade_code(assignment, code)
            outcome = self._outcomes[code]
            if isinstance(outcome, RejectedCode):
                report.rejected_codes.append(outcome)
            elif code in matches:
                report.rejected_codes.append(RejectedCode(code, "code_copy", outcome.submission))
            else:
                submission = outcome.submission
                matches[code] = matcher.match_pupil(submission.pupil, submission.timestamp)
                report.arrivals.append((outcome, choices.get(code, "")))
        _remove_resent_codes(report)
        _add_submissions(report, matches)
        return report

    def _get_graders(self, assignment: Assignment, submission: Submission) -> list[QuestionGrader]:
        """Return a grader for each question, or none if `submission` is for another quiz."""
        source_id = (submission.quiz_id, submission.version)
        if source_id not in self._graders_by_source:
            sources = find_sources(assignment, *source_id) or []
            graders = []
            for key, source in zip(assignment.keys, sources, strict=False):
                cache_key = (QuestionKey(key.question, key.accepted_answers), source)
                if cache_key not in self._question_graders:
                    self._question_graders[cache_key] = QuestionGrader(*cache_key)
                graders.append(self._question_graders[cache_key])
            self._graders_by_source[source_id] = graders
        return self._graders_by_source[source_id]

    def _grade_code(self, assignment: Assignment, code: str) -> GradedSubmission | RejectedCode:
        if code not in self._submissions:
            try:
                self._submissions[code] = result_code.read(code)
            except PuzzleError as error:
                return RejectedCode(code, error.code)
        submission = self._submissions[code]
        graders = self._get_graders(assignment, submission)
        if not graders or len(graders) != len(submission.results):
            return RejectedCode(code, "code_other_quiz", submission)
        try:
            graded = self._grade_questions(code, submission, graders)
        except ValueError:
            return RejectedCode(code, "code_damaged", submission)
        self._graded[code] = (graders, graded)
        return graded

    def _grade_questions(
        self, code: str, submission: Submission, graders: list[QuestionGrader]
    ) -> GradedSubmission:
        """Grade the questions whose grader has changed since `code` was last graded."""
        previous_graders, previous = self._graded.get(code, ((), None))
        if previous:
            questions = list(previous.questions)
            first_scores = list(previous.first_scores)
            scores = list(previous.scores)
            for index in compress(count(), map(is_not, graders, previous_graders, strict=True)):
                question = questions[index] = _grade_question(graders[index], submission)
                first_scores[index] = question.first.score
                scores[index] = question.last.score
            seconds = previous.seconds
        else:
            questions = [_grade_question(grader, submission) for grader in graders]
            first_scores = [question.first.score for question in questions]
            scores = [question.last.score for question in questions]
            seconds = sum(result.elapsed_milliseconds for result in submission.results) // 1000
        return GradedSubmission(
            code,
            submission,
            tuple(questions),
            tuple(first_scores),
            tuple(scores),
            compute_mean(list(compress(first_scores, self._is_counted))),
            compute_mean(list(compress(scores, self._is_counted))),
            seconds,
        )


def _grade_question(grader: QuestionGrader, submission: Submission) -> GradedQuestion:
    result = submission.results[grader.source_index]
    first = grader.grade_answer(result, result.first_answer)
    return GradedQuestion(result, first, grader.grade_answer(result, result.last_answer))


def _remove_resent_codes(report: GradeReport) -> None:
    """Remove from the rejected codes each truncated one whose whole code has since arrived."""
    cut_codes = {entry.code for entry in report.rejected_codes if entry.reason == "code_cut"}
    if not cut_codes:
        return
    whole_codes = "\n".join(graded.code for graded, _ in report.arrivals)
    resent = {code for code in cut_codes if code in whole_codes}
    report.rejected_codes[:] = [
        entry for entry in report.rejected_codes if entry.code not in resent
    ]


def _add_submissions(report: GradeReport, matches: Mapping[str, Match]) -> None:
    """Add each arrival to the submissions or the rejected codes. `matches` is by code."""
    flags = repeats.select_counted(
        [
            repeats.Arrival(matches[graded.code].key, graded.submission.timestamp, choice)
            for graded, choice in report.arrivals
        ]
    )
    counted_by_pupil = {}
    uncounted: list[GradedSubmission] = []
    for (graded, choice), is_counted in zip(report.arrivals, flags, strict=True):
        (report.submissions if is_counted else uncounted).append(graded)
        if is_counted and choice != repeats.COUNT:
            counted_by_pupil[matches[graded.code].key] = graded
    for graded in uncounted:
        counted = counted_by_pupil[matches[graded.code].key]
        lag = counted.submission.timestamp - graded.submission.timestamp
        reason = "code_clock" if lag > repeats.MAX_CLOCK_LAG_SECONDS else "code_second"
        report.rejected_codes.append(RejectedCode(graded.code, reason, graded.submission, counted))
    report.submissions.sort(
        key=lambda graded: (
            get_roster_sort_key(graded.submission.pupil),
            graded.submission.timestamp,
        )
    )


def grade_submissions(
    document: Document,
    codes: Sequence[str],
    allowed_repeats: Collection[str] = (),
    matcher: PupilMatcher | None = None,
) -> Task[GradeReport]:
    """Grade `codes` by `document` alone. See `Grader.grade_codes`."""
    assignment = Assignment.from_document(document)
    choices = dict.fromkeys(allowed_repeats, repeats.COUNT)
    return Grader().grade_codes(assignment, codes, choices, matcher)


def find_undecodable_codes(codes: Sequence[str]) -> list[RejectedCode]:
    """Return the codes that are invalid regardless of the quiz."""
    rejected_codes = []
    for code in codes:
        if result_code.read_quiz_id(code):
            continue
        try:
            result_code.read(code)
        except PuzzleError as error:
            rejected_codes.append(RejectedCode(code, error.code))
    return rejected_codes


@lru_cache(limits.MAX_RESULT_CODES)
def get_roster_sort_key(pupil: Pupil) -> list[str]:
    """Return a natural sort key (2 before 10) of class name, number and name."""
    name, class_name, number = get_identity(pupil)
    return [
        re.sub("[0-9]+", lambda match: match[0].zfill(9), field)
        for field in (class_name, number, name)
    ]
