"""The `sentence` kind: pieces whose punctuation and capitalization do not reveal their order."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal, Self

from puzzle import limits
from puzzle.core.body import DISTRACTOR_MARKER, TIE_MARKER, Entry, split_note
from puzzle.core.rules import State
from puzzle.core.settings import BooleanSetting, ChoiceSetting, TextSetting, setting
from puzzle.core.tex import find_formulas
from puzzle.errors import PuzzleError, truncate_text
from puzzle.kinds.cards import tokenizer_v2
from puzzle.kinds.cards.alternatives import fold_piece, group_tokens, normalize_piece, resolve_order
from puzzle.kinds.cards.common_words import may_be_name
from puzzle.kinds.cards.content import Item
from puzzle.kinds.cards.keyless_case import (
    WORD,
    capitalize_names,
    normalize_case,
    remove_initial_capital,
)
from puzzle.kinds.cards.spec import Cards
from puzzle.kinds.cards.tokenizer import (
    OPENING_MARKS,
    join_sentence,
    join_words,
    split_sentence,
    strip_marks,
)

MAX_ALTERNATIVES = 50

type Splitter = Callable[[str], tuple[list[str], str]]

# Stands for the pieces in the first line of a keyless body, between the fixed punctuation.
_PIECES_PLACEHOLDER = "…"


def _lowercase_first_word(text: str) -> str:
    return WORD.sub(lambda word: word[0].lower(), text, count=1)


@dataclass(frozen=True, kw_only=True)
class Sentence(Cards):
    KIND = "sentence"
    IMPORT_SHAPE = "sentences"
    ALLOWS_DEPENDENCIES = False

    # Redeclared as plain fields, so that they are not settings of this kind.
    mode: Literal["swap", "insert"] = "insert"
    pick_count: int | None = None
    layout: Literal["column", "row"] = "row"

    capitalization: Literal["auto", "keep", "lower"] = setting(
        "capital",
        ChoiceSetting("auto", "keep", "lower"),
        "auto",
        version=2,
        is_answer_key=True,
        carries_over=False,
    )
    prefix: str = setting(
        "prefix", TextSetting(), "", version=3, carries_over=False, lost_in=("moodle",)
    )
    suffix: str = setting(
        "suffix", TextSetting(), "", version=3, carries_over=False, lost_in=("moodle",)
    )
    # Version 2 always ignores case. Parsing it sets this only where that changes the grading.
    ignores_case: bool = setting(
        "ignore-case", BooleanSetting(), False, version=3, is_answer_key=True, carries_over=False
    )
    final_punctuation: str = ""
    keyless_opening_mark: str = ""  # With a key, it is part of the first item instead.
    note: str = ""
    # The pieces of each other correct answer, as written.
    alternatives: tuple[tuple[str, ...], ...] = ()

    def with_body(self, body: Sequence[Entry], setting_lines: Mapping[str, int]) -> Self:
        split = partial(split_sentence, has_math=self.math)
        sentence, alternatives = self._read_sentence(body, setting_lines, split)
        tokenize = partial(split, attaches_punctuation=False)
        return sentence._with_alternatives(alternatives, tokenize, strip_marks)

    def with_legacy_body(self, body: Sequence[Entry], setting_lines: Mapping[str, int]) -> Self:
        split = tokenizer_v2.split_sentence
        sentence, alternatives = self._read_sentence(body, setting_lines, split)
        sentence = sentence._with_alternatives(alternatives, split, tokenizer_v2.strip_commas)
        folded = replace(sentence, ignores_case=True)
        exact = replace(sentence, ignores_case=False)
        return exact if exact.value_ids == folded.value_ids else folded

    def _read_sentence(
        self, body: Sequence[Entry], setting_lines: Mapping[str, int], split: Splitter
    ) -> tuple[Self, list[Entry]]:
        """Return a copy with the sentence and distractors of `body`, and its `=` entries."""
        answers = [entry for entry in body if entry.marker != DISTRACTOR_MARKER]
        if not answers:
            raise PuzzleError("sentence_missing")
        first, *others = answers
        for entry in others:
            if entry.marker != TIE_MARKER:
                raise PuzzleError("second_sentence", entry.line)
        if len(others) > MAX_ALTERNATIVES:
            raise PuzzleError("too_many_answers", others[-1].line, maximum=MAX_ALTERNATIVES)
        pieces, punctuation = split(first.text)
        if len(pieces) > limits.MAX_ITEMS:
            raise PuzzleError("too_many_items", first.line, maximum=limits.MAX_ITEMS)
        if len(set(map(self.get_comparison_key, pieces))) < 2:
            raise PuzzleError("sentence_uncut", first.line)
        entries = [Entry(piece, line=first.line) for piece in pieces]
        entries += [entry for entry in body if entry.marker == DISTRACTOR_MARKER]
        sentence = replace(
            super().with_body(entries, setting_lines),
            final_punctuation=punctuation,
            note="\n".join(note for entry in answers for note in entry.notes),
        )
        return sentence, others

    def _with_alternatives(
        self, entries: Sequence[Entry], split: Splitter, strip: Callable[[str], str]
    ) -> Self:
        """Return a copy that also accepts `entries`. Raises PuzzleError for an unknown piece."""
        alternatives = []
        for entry in entries:
            texts = group_tokens(split(entry.text)[0], self._item_texts, strip, entry.line)
            if len(texts) < 2:
                raise PuzzleError("alternative_short", entry.line)
            alternatives.append(texts)
        return replace(self, alternatives=tuple(alternatives))

    @cached_property
    def _item_texts(self) -> tuple[str, ...]:
        return tuple(item.text for item in self.items)

    def join_pieces(self, pieces: Sequence[str]) -> str:
        """Return a line that `split_sentence` splits into `pieces`, with slashes only if needed."""
        return join_sentence(pieces, self.final_punctuation, self.math)

    def without_key(self) -> Self:
        return replace(
            super().without_key(),
            keyless_opening_mark=self._opening_mark,
            final_punctuation=self.final_punctuation,
        )

    @property
    def _written_card_texts(self) -> list[str]:
        """The text of each card, whatever `@capital` does to the first."""
        first_text = self.items[0].text
        if not self.is_keyless:
            first_text = first_text.removeprefix(self._opening_mark)
        return [first_text, *(card.text for card in self.items[1:] + self.distractors)]

    def get_keyless_texts(self) -> list[str]:
        texts = normalize_case(self._written_card_texts, self.math)
        value_ids: dict[str, int] = {}
        for text, value_id in zip(texts, self.value_ids, strict=True):
            if value_ids.setdefault(text, value_id) != value_id:
                raise PuzzleError("test_case", piece=truncate_text(text))
        return texts

    def with_keyless_body(self, body: Sequence[Entry]) -> Self:
        frame = body[0] if body else Entry("")
        opening_mark, placeholder, punctuation = frame.text.partition(_PIECES_PLACEHOLDER)
        if not placeholder or opening_mark not in ("", *OPENING_MARKS):
            raise PuzzleError("keyless_has_key", frame.line)
        return replace(
            super().with_keyless_body(body[1:]),
            keyless_opening_mark=opening_mark,
            final_punctuation=punctuation,
        )

    def with_written_order_as_key(self) -> Self:
        first, *rest = self.cards if self.is_keyless else self.items
        items = (first._replace(text=self.keyless_opening_mark + first.text), *rest)
        return replace(self, is_keyless=False, keyless_opening_mark="", items=items)

    def to_body(self) -> list[Entry]:
        if self.is_keyless:
            frame = self.keyless_opening_mark + _PIECES_PLACEHOLDER + self.final_punctuation
            return [Entry(frame), *super().to_body()]
        return self._build_body(self.join_pieces)

    def to_legacy_body(self) -> list[Entry]:
        if self.is_keyless:
            return self.to_body()
        return self._build_body(
            partial(tokenizer_v2.join_sentence, punctuation=self.final_punctuation)
        )

    def _build_body(self, join: Callable[[Sequence[str]], str]) -> list[Entry]:
        sentence = Entry(join(self._item_texts), "", split_note(self.note))
        others = [Entry(join(pieces), TIE_MARKER) for pieces in self.alternatives]
        return [sentence, *others, *super().to_body()[len(self.items) :]]

    @property
    def version(self) -> int:
        return 2 if not self.is_keyless and self._fits_version_2 else 3

    @cached_property
    def _fits_version_2(self) -> bool:
        """Whether writing and parsing this sentence as version 2 preserves it."""
        has_short_answer = any(len(texts) < len(self.items) for texts in self.alternatives)
        if has_short_answer or replace(self, ignores_case=False).settings_version > 2:
            return False
        try:
            return self.with_legacy_body(self.to_legacy_body(), {}) == self
        except PuzzleError:
            return False

    @cached_property
    def cards(self) -> tuple[Item, ...]:
        if self.is_keyless:
            return tuple(map(Item, capitalize_names(self._item_texts, self.math)))
        first, *rest = self.items
        text = first.text.removeprefix(self._opening_mark)
        first_card = Item(text if self.keeps_capital else _lowercase_first_word(text))
        return (first_card, *rest, *self.distractors)

    @cached_property
    def value_ids(self) -> list[int]:
        """Pieces must have the same case, except that the first word's capital is ignored.

        A capital that is kept still counts, unless the sentence also has that word in lowercase.
        """
        normalize = fold_piece if self.ignores_case else normalize_piece
        texts = [normalize(card.text) for card in self.cards]
        written = normalize(self.items[0].text)
        lowercased = _lowercase_first_word(written)
        if not self.prefix and lowercased in texts[: len(self.items)]:
            texts = [lowercased if text == written else text for text in texts]
        first_pieces: dict[str, int] = {}
        return [first_pieces.setdefault(text, piece) for piece, text in enumerate(texts)]

    @property
    def piece_contents(self) -> Sequence[tuple[str, ...]]:
        """Capitals and commas depend on the word order, so they only break ties."""
        return [
            (strip_marks(fold_piece(text)), remove_initial_capital(text, self.math), text)
            for text in self._written_card_texts
        ]

    @property
    def keeps_capital(self) -> bool:
        """Whether the first word keeps its capital: by `@capital`, or as a proper noun.

        It is a proper noun if it is capitalized mid-sentence in any answer, or if it never occurs
        in lowercase and `may_be_name` accepts it. After `@prefix` or in a formula, a capital does
        not mark the start of the sentence.
        """
        match = WORD.search(self.items[0].text)
        if self.capitalization != "auto" or not match:
            return self.capitalization == "keep"
        formulas = find_formulas(self.items[0].text) if self.math else ()
        if self.prefix or any(formula.start() < match.start() for formula in formulas):
            return True
        first_word = match[0]
        orders = (self._item_texts, *self.alternatives)
        later_words = {word for order in orders for word in WORD.findall(" ".join(order))[1:]}
        if first_word in later_words or not first_word.istitle():
            return True
        leading_words = WORD.findall(" ".join(item.text for item in self.items[:2]))
        next_word = leading_words[1] if len(leading_words) > 1 else ""
        return first_word.lower() not in later_words and may_be_name(
            first_word, next_word, later_words
        )

    @cached_property
    def alternative_orders(self) -> tuple[State, ...]:
        return tuple(resolve_order(texts, self._item_texts) for texts in self.alternatives)

    def get_written_texts(self, pieces: Sequence[int]) -> list[str] | None:
        values = [self.value_ids[piece] for piece in pieces]
        orders = (range(len(self.items)), *self.alternative_orders)
        for order, texts in zip(orders, (self._item_texts, *self.alternatives), strict=True):
            if values == [self.value_ids[piece] for piece in order]:
                return [texts[0].removeprefix(self._opening_mark), *texts[1:]]
        return None

    def join_answer(self, texts: Sequence[str]) -> str:
        line = join_words([self.fixed_prefix, *texts]) + self.final_punctuation
        return join_words([line, self.suffix])

    @property
    def has_bank(self) -> bool:
        return True

    @property
    def _opening_mark(self) -> str:
        if self.is_keyless:
            return self.keyless_opening_mark
        first = self.items[0].text
        return first[0] if first[0] in OPENING_MARKS and len(first) > 1 else ""

    @property
    def fixed_prefix(self) -> str:
        return join_words([self.prefix, self._opening_mark])

    @property
    def fixed_suffix(self) -> str:
        return join_words([self.final_punctuation, self.suffix])

    def get_comparison_key(self, text: str) -> str:
        return fold_piece(text)

    def get_noted_cards(self, pieces: Sequence[int]) -> list[Item]:
        sentence_notes = [Item("", self.note)] if self.note and 0 in pieces else []
        return sentence_notes + super().get_noted_cards(pieces)
