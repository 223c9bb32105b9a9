"""The answer key: which sequences of pieces are correct, independently of how they are dealt."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import Self

from puzzle.errors import PuzzleError
from puzzle.kinds.cards.partial_order import PartialOrder
from puzzle.kinds.cards.ranked_order import RankedOrder
from puzzle.kinds.cards.scores import score_answer


class AnswerKey:
    """One or more partial orders on the pieces. An answer is correct if it satisfies any.

    `value_ids` maps each piece to an integer that is equal for interchangeable pieces. `orders`
    and answers hold values: value ids with an indentation level, from `combine_value`. The first
    order uses every item; an alternative may omit some. A keyless question has no `orders`, so no
    answer is correct, and grading one raises PuzzleError.
    """

    def __init__(
        self, value_ids: Mapping[int, int], orders: Sequence[RankedOrder | PartialOrder]
    ) -> None:
        self.value_ids = value_ids
        self.orders = orders
        # One render queries the same answer several times.
        self._cached_nearest: tuple[list[int], str, RankedOrder] | None = None

    @classmethod
    def from_sequence(cls, pieces: Sequence[int]) -> Self:
        """Return the key whose only correct answer is `pieces`, all of which are distinct."""
        return cls({piece: piece for piece in pieces}, [RankedOrder(pieces, range(len(pieces)))])

    @cached_property
    def full_order(self) -> RankedOrder:
        """A correct order that uses every item."""
        self._require_orders()
        return self.orders[0].find_nearest_extension(())

    def _require_orders(self) -> None:
        if not self.orders:
            raise PuzzleError("no_answer_key")

    def is_correct(self, answer: list[int]) -> bool:
        return any(order.is_correct(answer) for order in self.orders)

    def find_nearest_order(self, answer: list[int], score_method: str) -> RankedOrder:
        """Return the correct order that is nearest to `answer`.

        That has the best score by `score_method`, then the longest common subsequence, then the
        most correct slots.
        """
        self._require_orders()
        if len(self.orders) == 1 and isinstance(self.orders[0], RankedOrder):
            return self.orders[0]
        if self._cached_nearest and self._cached_nearest[:2] == (answer, score_method):
            return self._cached_nearest[2]

        def compute_similarity(order: RankedOrder) -> tuple[int, int]:
            subsequence = order.find_longest_common_subsequence(answer)
            return len(subsequence), sum(order.match_slots(answer))

        candidates = [order.find_nearest_extension(answer) for order in self.orders]
        scores = [score_answer(order, answer, score_method).fraction for order in candidates]
        best_score = max(scores)
        best_orders = list(compress(candidates, (score == best_score for score in scores)))
        is_tied = len(best_orders) > 1
        nearest = max(best_orders, key=compute_similarity) if is_tied else best_orders[0]
        self._cached_nearest = (list(answer), score_method, nearest)
        return nearest
