"""Pupils' answers as values that any answer key over the same pieces can score."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from puzzle.core.puzzle import Puzzle
from puzzle.core.rules import State
from puzzle.kinds.cards.key import AnswerKey
from puzzle.kinds.cards.ranked_order import RankedOrder, combine_value, split_value
from puzzle.kinds.cards.scores import score_answer
from puzzle.kinds.cards.spec import Cards


class PlacedAnswer(NamedTuple):
    """The pieces that a pupil placed, as indices into a question's `cards`."""

    pieces: State
    levels: State = ()  # the indentation of each of `pieces`, or empty without `@indent`
    undealt: frozenset[int] = frozenset()  # the pieces that `@pick` did not deal

    def renumber_pieces(self, new_pieces: Sequence[int]) -> PlacedAnswer:
        """Return a copy in which each piece is replaced by its element of `new_pieces`."""
        get_piece = new_pieces.__getitem__
        undealt = frozenset(map(get_piece, self.undealt))
        return PlacedAnswer(tuple(map(get_piece, self.pieces)), self.levels, undealt)

    def get_level(self, slot: int) -> int:
        return self.levels[slot] if self.levels else 0


def get_cards(question: Puzzle) -> Cards | None:
    """Return `question` if its answers are `PlacedAnswer` values, or None for a board."""
    return question if isinstance(question, Cards) else None


def get_written_answer(question: Cards) -> PlacedAnswer:
    """Return the items of `question` in the order in which its author wrote them."""
    levels = question.indent_levels if question.is_indentable else ()
    return PlacedAnswer(tuple(range(len(question.items))), levels)


class AnswerScorer:
    """Scores answers by the key of `question`, to which `accepted` adds correct orders."""

    def __init__(self, question: Cards, accepted: Sequence[PlacedAnswer] = ()) -> None:
        self._question = question
        self._accepted = accepted
        self._keys: dict[frozenset[int], AnswerKey] = {}

    def get_values(self, answer: PlacedAnswer) -> list[int]:
        """Return a comparison key for `answer`, in which interchangeable pieces are equal."""
        value_ids = map(self._question.value_ids.__getitem__, answer.pieces)
        if answer.levels:
            return list(map(combine_value, value_ids, answer.levels, strict=True))
        return list(value_ids)

    def _get_key(self, undealt: frozenset[int]) -> AnswerKey:
        if undealt not in self._keys:
            key = self._create_written_key(undealt)
            accepted_orders = [
                RankedOrder(self.get_values(answer), range(len(answer.pieces)))
                for answer in self._accepted
                if answer.undealt == undealt
            ]
            self._keys[undealt] = AnswerKey(key.value_ids, [*key.orders, *accepted_orders])
        return self._keys[undealt]

    def _create_written_key(self, undealt: frozenset[int]) -> AnswerKey:
        question = self._question
        item_count = len(question.items)
        items = [piece for piece in range(item_count) if piece not in undealt]
        if len(items) != question.dealt_item_count:
            # A corrected key may have turned a dealt item into a distractor, or the reverse.
            question = replace(question, pick_count=len(items) or None)
        others = range(item_count, len(question.cards) + question.has_bank)
        return question.create_key((*(items or range(item_count)), *others))

    def compute_score(self, answer: PlacedAnswer) -> float:
        method = self._question.score_method
        values = self.get_values(answer)
        order = self._get_key(answer.undealt).find_nearest_order(values, method)
        return score_answer(order, values, method).fraction

    def rank_items(self, answer: PlacedAnswer) -> list[tuple[int, str]]:
        """Return (rank, text) for each item of `answer`. A correct one's ranks never decrease."""
        question = self._question
        values = self.get_values(answer)
        order = self._get_key(answer.undealt).find_nearest_order(values, question.score_method)
        return [
            (order.groups[rank], question.cards[split_value(value)[0]].text)
            for rank, value in zip(order.assign_ranks(values), values, strict=True)
            if rank is not None
        ]
