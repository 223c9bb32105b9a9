"""Matches the questions and pieces of two versions of a quiz, whatever their answer keys."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from puzzle.core.document import Document
from puzzle.core.puzzle import Puzzle
from puzzle.errors import truncate_text
from puzzle.formats.quiz_id import compute_versioned_id

type Content = tuple[str, ...]

_MIN_TYPO_SIMILARITY = 0.5
_MAX_TYPO_COUNT = 5
# Pairing changed pieces by similarity is quadratic. Beyond this count, they pair in order.
_MAX_COMPARED_COUNT = 20
_DATA_URL = re.compile(r"data:image/[^\s)]+")
_NUMBER = re.compile(r"\d+")


class QuestionMatch(NamedTuple):
    source_index: int  # of the question in the source document
    pieces: tuple[int, ...]  # for each source piece, the target piece
    similarities: tuple[float, ...] = ()  # from 0 to 1, for each piece whose text differs


class VersionMatch(NamedTuple):
    questions: tuple[QuestionMatch, ...]  # for each question of the target document
    is_certain: bool  # False if the documents may be two quizzes, so that the teacher must decide


class VersionChanges(NamedTuple):
    changed_pieces: list[tuple[str, str]]  # the old and new text of the first few
    changed_key_indices: list[int]  # of the new version's questions


def describe_changes(old: Document, new: Document) -> VersionChanges:
    """Return the pieces whose text differs, and the other questions whose body does."""
    changes = VersionChanges([], [])
    match = match_versions(old, new)
    for index, (source_index, pieces, similarities) in enumerate(match.questions if match else ()):
        old_question = old.questions[source_index]
        new_contents = new.questions[index].piece_contents
        for content, piece in zip(old_question.piece_contents, pieces, strict=True):
            if (
                content[0] != new_contents[piece][0]
                and len(changes.changed_pieces) < _MAX_TYPO_COUNT
            ):
                texts = (truncate_text(content[-1]), truncate_text(new_contents[piece][-1]))
                changes.changed_pieces.append(texts)
        is_reordered = list(pieces) != sorted(pieces)
        is_edited = not similarities and old_question.to_body() != new.questions[index].to_body()
        if is_reordered or is_edited:
            changes.changed_key_indices.append(index)
    return changes


def match_versions(source: Document, target: Document) -> VersionMatch | None:
    """Return how `source` maps to `target`, or None if they are not versions of one quiz.

    Every question needs a counterpart with as many pieces, and most pieces must be unchanged.
    """
    if len(source.questions) != len(target.questions) or not _has_piece_overlap(source, target):
        return None
    matches = []
    for question, index in zip(target.questions, _pair_questions(source, target), strict=True):
        match = _match_question(index, source.questions[index], question)
        if not match:
            return None
        matches.append(match)
    similarities = [similarity for match in matches for similarity in match.similarities]
    if 2 * len(similarities) > sum(len(match.pieces) for match in matches):
        return None
    return VersionMatch(tuple(matches), _is_certain(source, target, similarities))


def _has_piece_overlap(source: Document, target: Document) -> bool:
    """Return True if half of the pieces are unchanged. This is linear, and pairing is not."""
    if source.questions == target.questions:
        return True
    source_counts, target_counts = (
        Counter(content[0] for question in questions for content in question.piece_contents)
        for questions in (source.questions, target.questions)
    )
    return 2 * (source_counts - target_counts).total() <= source_counts.total()


def find_closest_version(source: Document, candidates: Iterable[Document]) -> Document | None:
    """Return the first of `candidates` that matches `source` with the fewest changed pieces."""
    ranked = [
        (sum(len(question.similarities) for question in match.questions), candidate)
        for candidate in candidates
        if (match := match_versions(source, candidate))
    ]
    return min(ranked, key=lambda entry: entry[0])[1] if ranked else None


def _is_certain(source: Document, target: Document, similarities: Sequence[float]) -> bool:
    """Return True for a few typos or another key under one title, or for a new title alone.

    A title with other numbers, as from `Week 3` to `Week 4`, may name another assignment.
    """
    if source.explicit_title == target.explicit_title:
        has_only_typos = min(similarities, default=1) >= _MIN_TYPO_SIMILARITY
        return has_only_typos and len(similarities) <= _MAX_TYPO_COUNT
    source_numbers = _NUMBER.findall(source.explicit_title)
    target_numbers = _NUMBER.findall(target.explicit_title)
    if source_numbers and source_numbers != target_numbers:
        return False
    return source.is_test == target.is_test and all(
        source_question.to_body() == target_question.to_body()
        for source_question, target_question in zip(source.questions, target.questions, strict=True)
    )


def _pair_questions(source: Document, target: Document) -> list[int]:
    """Return the index in `source` of each question of `target`."""

    def list_contents(document: Document) -> list[Content]:
        return [
            ("\n".join(sorted(content[0] for content in question.piece_contents)), question.title)
            for question in document.questions
        ]

    def compare_titles(left: Content, right: Content) -> float:
        return (left[1] == right[1]) + _measure_similarity(left[0], right[0])

    if source.questions == target.questions:
        return list(range(len(source.questions)))
    indices, _ = _pair_contents(list_contents(target), list_contents(source), compare_titles)
    return indices


def _match_question(source_index: int, source: Puzzle, target: Puzzle) -> QuestionMatch | None:
    source_contents = source.piece_contents
    if source == target:
        return QuestionMatch(source_index, tuple(range(len(source_contents))))
    target_contents = target.piece_contents
    if source.KIND != target.KIND or len(source_contents) != len(target_contents):
        return None
    if not source_contents:
        is_same_board = _compute_board_id(source) == _compute_board_id(target)
        return QuestionMatch(source_index, ()) if is_same_board else None
    if source.serialize_settings().get("indent") != target.serialize_settings().get("indent"):
        return None
    pieces, similarities = _pair_contents(
        source_contents, target_contents, lambda left, right: _measure_similarity(left[0], right[0])
    )
    return QuestionMatch(source_index, tuple(pieces), tuple(similarities))


def _compute_board_id(board: Puzzle) -> str:
    """Return an id that ignores the title of `board`, and its photo if it has a title."""
    document = Document.from_question(board)
    return compute_versioned_id(document.with_title(board.title and "-"), 2)


def _pair_contents(
    sources: Sequence[Content],
    targets: Sequence[Content],
    measure: Callable[[Content, Content], float],
) -> tuple[list[int], list[float]]:
    """Return the index in `targets` of each of `sources`, and the `measure` of each inexact pair.

    Equal contents pair first, then those with an equal first element, then the most similar.
    """
    pairs: dict[int, int] = {}
    for length in (None, 1):
        used = set(pairs.values())
        unused_by_content: dict[Content, list[int]] = {}
        for index in reversed(range(len(targets))):
            if index not in used:
                unused_by_content.setdefault(targets[index][:length], []).append(index)
        for index, content in enumerate(sources):
            if index not in pairs and (unused := unused_by_content.get(content[:length])):
                pairs[index] = unused.pop()
    changed = [index for index in range(len(sources)) if index not in pairs]
    remaining = sorted(set(range(len(targets))) - set(pairs.values()))
    if len(changed) > _MAX_COMPARED_COUNT:
        pairs.update(zip(changed, remaining, strict=True))
        return [pairs[index] for index in range(len(sources))], [0.0] * len(changed)
    candidates = sorted(
        (-measure(sources[index], targets[other]), index, other)
        for index in changed
        for other in remaining
    )
    similarities = []
    for negated_similarity, index, other in candidates:
        if index not in pairs and other in remaining:
            pairs[index] = other
            remaining.remove(other)
            similarities.append(-negated_similarity)
    return [pairs[index] for index in range(len(sources))], similarities


def _measure_similarity(left: str, right: str) -> float:
    """Return the Dice coefficient of the characters and bigrams of `left` and `right`."""
    left_grams = _collect_grams(left)
    right_grams = _collect_grams(right)
    return 2 * len(left_grams & right_grams) / (len(left_grams) + len(right_grams))


def _collect_grams(text: str) -> set[object]:
    # Any two pictures have nearly all bigrams of base64 in common, and are slow to compare.
    padded = f" {_DATA_URL.sub('', text).casefold()} "
    return {*padded, *pairwise(padded)}
