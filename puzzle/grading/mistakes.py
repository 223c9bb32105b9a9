"""What a class got wrong: the commonest wrong answers, and the pairs most often reversed."""

from collections import Counter
from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from puzzle.core.tasks import Task
from puzzle.grading.grader import GradeReport
from puzzle.kinds.cards.answers import AnswerScorer, PlacedAnswer, get_cards
from puzzle.kinds.cards.spec import Cards

# Maximum distance in the correct order between two compared items. Keeps the pair count linear.
_MAX_PAIR_DISTANCE = 20


class WrongAnswer(NamedTuple):
    answer: PlacedAnswer
    pupil_count: int


class Reversal(NamedTuple):
    """A pair of items that pupils put in the reverse of the correct order."""

    question_index: int
    earlier: str
    later: str
    reversed_count: int
    answer_count: int  # number of first answers that contain both items


def _count_first_answers(
    report: GradeReport, index: int, max_score: float
) -> Counter[PlacedAnswer]:
    """Count the first answers to question `index` that score less than `max_score`."""
    graded_answers = (graded.questions[index].first for graded in report.submissions)
    return Counter(answer for answer, score in graded_answers if answer and score < max_score)


def find_wrong_answers(report: GradeReport, index: int, max_count: int) -> list[WrongAnswer]:
    """Return the commonest wrong first answers to question `index`, at most `max_count`."""
    question = get_cards(report.document.questions[index])
    if not question:
        return []
    scorer = AnswerScorer(question)
    representatives: dict[object, PlacedAnswer] = {}
    counts = Counter[PlacedAnswer]()
    for answer, count in _count_first_answers(report, index, max_score=1).items():
        if answer.pieces:
            values = (*scorer.get_values(answer), answer.undealt)
            counts[representatives.setdefault(values, answer)] += count
    return [WrongAnswer(*entry) for entry in counts.most_common()[:max_count]]


def has_wrong_answers(report: GradeReport) -> bool:
    """Return True if `find_hardest_questions` finds any."""
    first_answers = (
        graded.questions[index].first
        for index in report.assignment.counted_indices
        for graded in report.submissions
    )
    return any(answer and score < 1 for answer, score in first_answers)


def find_hardest_questions(report: GradeReport, max_count: int) -> list[int]:
    """Return the indices of the card questions that anybody got wrong at first, hardest first."""
    ranked = report.rank_questions_by_difficulty()
    return [index for index in ranked if _count_first_answers(report, index, 1)][:max_count]


def find_reversals(report: GradeReport, max_count: int) -> Task[list[Reversal]]:
    """Return up to `max_count` item pairs that were most often reversed in first answers."""
    keys = report.assignment.keys
    candidates = []
    for question_index, key in enumerate(keys):
        question = get_cards(key.question)
        if key.is_excluded or not question:
            continue
        scorer = AnswerScorer(question, key.accepted_answers)
        answer_counts = Counter[tuple[str, str]]()
        reversed_counts = Counter[tuple[str, str]]()
        answers = _count_first_answers(report, question_index, max_score=inf)
        for answer, pupil_count in answers.items():
            yield question_index / len(keys)
            for pair, is_reversed in _iterate_pairs(question, scorer.rank_items(answer)):
                answer_counts[pair] += pupil_count
                # Adding 0 still inserts the pair, which fixes its rank among equal counts.
                reversed_counts[pair] += pupil_count if is_reversed else 0
        candidates += [
            Reversal(question_index, *pair, count, answer_counts[pair])
            for pair, count in reversed_counts.most_common()[:max_count]
            if count
        ]
    return sorted(
        candidates, key=lambda reversal: (-reversal.reversed_count, reversal.answer_count)
    )[:max_count]


def _iterate_pairs(
    question: Cards, items: list[tuple[int, str]]
) -> Iterator[tuple[tuple[str, str], bool]]:
    """Yield each pair of item texts in its correct order, and whether ranked `items` reverse it.

    Repeated items, and pairs that are tied or independent, have no defined order and are skipped.
    """
    occurrences = Counter(text for _, text in items)
    ranked = sorted(
        (rank, slot, text) for slot, (rank, text) in enumerate(items) if occurrences[text] == 1
    )
    for next_index, (rank, slot, text) in enumerate(ranked, 1):
        successors = ranked[next_index : next_index + _MAX_PAIR_DISTANCE]
        for later_rank, later_slot, later_text in successors:
            if rank < later_rank and question.requires_order(text, later_text):
                yield (text, later_text), later_slot < slot
