"""An assignment with the teacher's decisions applied, and the edits that make those decisions.

A decision is a line of words, which docs/results.md specifies. It names a question by a version's
quiz id and pieces by their canonical ids, so it stays valid for later versions.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from puzzle.core.document import Document
from puzzle.core.rules import State, to_percent
from puzzle.core.tasks import Task
from puzzle.errors import PuzzleError
from puzzle.formats.answer_encoding import decode_answer, encode_answer
from puzzle.formats.quiz_versions import match_versions
from puzzle.grading import repeats
from puzzle.grading.assignment import Assignment, QuestionKey
from puzzle.grading.grader import GradedSubmission, Grader, GradeReport
from puzzle.grading.matching import PupilMatcher
from puzzle.kinds.cards import answers, key_correction
from puzzle.kinds.cards.answers import PlacedAnswer
from puzzle.kinds.cards.spec import Cards
from puzzle.storage.results import StoredResults

_KEY_CACHE_SIZE = 64
_replace_key = lru_cache(_KEY_CACHE_SIZE)(key_correction.replace_key)


class _Correction(NamedTuple):
    """A decision about one question of the version that has the key."""

    decision: str
    action: str  # exclude, accept or key
    question_index: int
    answers: tuple[PlacedAnswer, ...]  # the accepted answer; or the replaced key, and the new one


class MarkChange(NamedTuple):
    before: GradedSubmission
    after: GradedSubmission


def _iterate_corrections(stored: StoredResults) -> Iterator[_Correction]:
    """Yield the corrections in force. One that is damaged or names no version is skipped."""
    versions = stored.parse_versions()
    document = versions[0].document
    sources = {version.quiz_ids[0]: version.document for version in reversed(versions)}
    matches = {quiz_id: match_versions(source, document) for quiz_id, source in sources.items()}
    for decision in stored.list_decisions():
        with suppress(ValueError):
            action, quiz_id, number, *words = decision.split()
            if not (match := matches.get(quiz_id)):
                continue
            index = [question.source_index for question in match.questions].index(int(number))
            source = answers.get_cards(sources[quiz_id].questions[int(number)])
            decoded = tuple(
                decode_answer(source, _parse_state(word)).renumber_pieces(
                    match.questions[index].pieces
                )
                for word in words
                if source
            )
            yield _Correction(decision, action, index, decoded)


def _parse_state(word: str) -> State:
    return tuple(map(int, word.split(",")))


def _format_decision(stored: StoredResults, action: str, index: int, *values: PlacedAnswer) -> str:
    """Return a decision about question `index`. `values` number its pieces as it was sent."""
    version = stored.parse_versions()[0]
    question = answers.get_cards(version.document.questions[index])
    words = [",".join(map(str, encode_answer(question, answer))) for answer in values if question]
    return " ".join((action, version.quiz_ids[0], str(index), *words))


def _map_pieces(source: Cards, target: Cards) -> Sequence[int]:
    """Return the piece of `target` for each of `source`. Raises PuzzleError if they differ."""
    match = match_versions(Document.from_question(source), Document.from_question(target))
    if not match or match.questions[0].similarities:
        raise PuzzleError("key_changes_pieces")
    return match.questions[0].pieces


def _apply_corrections(question: Cards, corrections: Sequence[_Correction]) -> QuestionKey:
    """Apply `corrections`. A corrected key is ignored once a version with another key is sent."""
    written = answers.get_written_answer(question)
    corrected = question
    is_corrected = False
    accepted: list[PlacedAnswer] = []
    for _, action, _, values in corrections:
        if action == "key" and values[:-1] == (written,):
            with suppress(PuzzleError):
                corrected = _replace_key(question, values[-1])
                is_corrected = True
        elif action == "accept":
            accepted += values
    if accepted and is_corrected:
        pieces = _map_pieces(question, corrected)
        accepted = [answer.renumber_pieces(pieces) for answer in accepted]
    return QuestionKey(corrected, tuple(accepted), is_corrected=is_corrected)


def build_assignment(stored: StoredResults) -> Assignment:
    """Return the versions of `stored`, and its key with the corrections. Raises PuzzleError."""
    versions = stored.parse_versions()
    sent = versions[0].document
    corrections = list(_iterate_corrections(stored))
    keys = []
    for index, question in enumerate(sent.questions):
        own = [correction for correction in corrections if correction.question_index == index]
        cards = answers.get_cards(question)
        key = _apply_corrections(cards, own) if cards else QuestionKey(question)
        is_excluded = any(correction.action == "exclude" for correction in own)
        keys.append(key._replace(is_excluded=is_excluded))
    document = replace(sent, questions=tuple(key.question for key in keys))
    return Assignment(document, tuple(keys), tuple(versions))


def _get_repeat_choices(stored: StoredResults) -> dict[str, str]:
    choices = dict.fromkeys(stored.allowed_codes, repeats.COUNT)
    for decision in stored.list_decisions():
        action, _, code = decision.partition(" ")
        if action in (repeats.COUNT, repeats.PREFER):
            choices.setdefault(code, action)
    return choices


def grade_results(
    stored: StoredResults, matcher: PupilMatcher | None = None, grader: Grader | None = None
) -> Task[GradeReport]:
    """Grade the codes of `stored`. A `grader` that has graded it before reuses its work."""
    return (grader or Grader()).grade_codes(
        build_assignment(stored), stored.codes, _get_repeat_choices(stored), matcher
    )


def find_mark_changes(before: GradeReport, after: GradeReport) -> list[MarkChange]:
    """Return the submissions in both reports whose first or last percentage differs."""
    previous = {graded.code: graded for graded in before.submissions}
    changes = (
        MarkChange(previous[graded.code], graded)
        for graded in after.submissions
        if graded.code in previous
    )
    return [change for change in changes if _get_marks(change.before) != _get_marks(change.after)]


def _get_marks(graded: GradedSubmission) -> tuple[int, int]:
    return to_percent(graded.first_score), to_percent(graded.score)


# Edits. An `answer` numbers pieces as the question in `build_assignment` does.


def to_sent_answer(
    assignment: Assignment, index: int, answer: PlacedAnswer
) -> tuple[Cards, PlacedAnswer]:
    """Return question `index` as it was sent, and `answer` with that question's piece numbers."""
    sent = answers.get_cards(assignment.versions[0].document.questions[index])
    corrected = answers.get_cards(assignment.keys[index].question)
    if not (sent and corrected):
        raise ValueError(f"question {index} is a board")
    return sent, answer.renumber_pieces(_map_pieces(corrected, sent))


def _replace_corrections(
    stored: StoredResults, action: str, index: int, added: Sequence[str]
) -> StoredResults:
    removed = {
        correction.decision
        for correction in _iterate_corrections(stored)
        if (correction.action, correction.question_index) == (action, index)
    }
    return stored.with_decisions({*stored.list_decisions()} - removed | {*added})


def correct_key(stored: StoredResults, index: int, answer: PlacedAnswer) -> StoredResults:
    """Make `answer` the key of question `index`. Raises PuzzleError if it is not a valid key."""
    sent, new_key = to_sent_answer(build_assignment(stored), index, answer)
    _map_pieces(sent, _replace_key(sent, new_key))
    decision = _format_decision(stored, "key", index, answers.get_written_answer(sent), new_key)
    return _replace_corrections(stored, "key", index, [decision])


def restore_key(stored: StoredResults, index: int) -> StoredResults:
    return _replace_corrections(stored, "key", index, [])


def set_accepted_answers(
    stored: StoredResults, index: int, accepted: Sequence[PlacedAnswer]
) -> StoredResults:
    assignment = build_assignment(stored)
    decisions = [
        _format_decision(stored, "accept", index, to_sent_answer(assignment, index, answer)[1])
        for answer in accepted
    ]
    return _replace_corrections(stored, "accept", index, decisions)


def set_excluded(stored: StoredResults, index: int, is_excluded: bool) -> StoredResults:
    """Leave question `index` out, or count it again. Raises PuzzleError if none would count."""
    decisions = [_format_decision(stored, "exclude", index)] if is_excluded else []
    updated = _replace_corrections(stored, "exclude", index, decisions)
    if all(key.is_excluded for key in build_assignment(updated).keys):
        raise PuzzleError("last_question_counted")
    return updated


def mark_distinct(stored: StoredResults, other: StoredResults) -> StoredResults:
    """Record that `other` is not a version of the quiz of `stored`."""
    return stored.with_decisions([*stored.list_decisions(), f"apart {other.list_quiz_ids()[0]}"])


def are_marked_distinct(first: StoredResults, second: StoredResults) -> bool:
    return any(
        f"apart {quiz_id}" in stored.list_decisions()
        for stored, other in ((first, second), (second, first))
        for quiz_id in other.list_quiz_ids()
    )


def count_repeat(stored: StoredResults, code: str) -> StoredResults:
    """Count `code` as well as the other submission under its name."""
    return stored.with_decisions([*stored.list_decisions(), f"{repeats.COUNT} {code}"])


def prefer_repeat(stored: StoredResults, code: str, displaced_code: str) -> StoredResults:
    """Count `code` in place of `displaced_code`."""
    decisions = {*stored.list_decisions(), f"{repeats.PREFER} {code}"}
    return stored.with_decisions(decisions - {f"{repeats.PREFER} {displaced_code}"})
