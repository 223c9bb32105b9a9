"""Replaces a question's written order, and keeps the rest of its key wherever that still fits."""

from typing import NamedTuple

from puzzle.core.body import DISTRACTOR_MARKER, TIE_MARKER, Entry, split_note
from puzzle.kinds.cards.answers import PlacedAnswer
from puzzle.kinds.cards.dependencies import find_direct_predecessors
from puzzle.kinds.cards.partial_order import iterate_bits
from puzzle.kinds.cards.sentence import Sentence
from puzzle.kinds.cards.spec import Cards

type PiecePair = tuple[int, int]


class KeyLosses(NamedTuple):
    """What a corrected key does not keep. Each pair is the first such, in the corrected order."""

    reversed_pair: PiecePair | None = None  # which `@depends` required in the other order
    constrained_pair: PiecePair | None = None  # which `@depends` or a tie allowed in either order
    alternative_count: int = 0  # of the `=` answers that have a piece that is now a distractor


def replace_key(question: Cards, answer: PlacedAnswer) -> Cards:
    """Return `question` with `answer` as its written order, and its other pieces as distractors.

    Raises PuzzleError if that is not a valid question.
    """
    unused = [piece for piece in range(len(question.cards)) if piece not in answer.pieces]
    if isinstance(question, Sentence):
        body = _create_sentence_entries(question, answer)
    else:
        body = []
        partners = {piece: unit[0] for unit in question.choice_groups for piece in unit[1:]}
        for piece, entry in zip(answer.pieces, _create_item_entries(question, answer), strict=True):
            paired = [other for other in unused if partners.get(other) == piece]
            body += [entry, *(_create_distractor(question, other, True) for other in paired)]
        unused = [piece for piece in unused if partners.get(piece) not in answer.pieces]
    body += [_create_distractor(question, piece, False) for piece in unused]
    return question.with_body(body, {})


def find_losses(question: Cards, answer: PlacedAnswer) -> KeyLosses:
    """Return the parts of the key of `question` that `replace_key` drops for `answer`."""
    if isinstance(question, Sentence):
        orders = question.alternative_orders
        return KeyLosses(
            alternative_count=sum(not {*order} <= {*answer.pieces} for order in orders)
        )
    if not question.has_dependencies:
        return KeyLosses(constrained_pair=_find_separated_tie(question, answer))
    pairs = [
        (answer.pieces[earlier_slot], later)
        for later, mask in zip(answer.pieces, _compute_ancestors(question, answer), strict=True)
        for earlier_slot in iterate_bits(mask)
        if max(answer.pieces[earlier_slot], later) < len(question.items)
    ]
    reversed_pairs = (pair for pair in pairs if question.ancestors[pair[0]] >> pair[1] & 1)
    constrained_pairs = (pair for pair in pairs if not _are_ordered(question, *pair))
    return KeyLosses(next(reversed_pairs, None), next(constrained_pairs, None))


def _find_separated_tie(question: Cards, answer: PlacedAnswer) -> PiecePair | None:
    """Return two tied items that `answer` puts another piece between."""
    last_slots: dict[int, int] = {}  # by tie group
    for slot, piece in enumerate(answer.pieces):
        if piece < len(question.items):
            last_slot = last_slots.get(question.groups[piece], slot - 1)
            if last_slot != slot - 1:
                return answer.pieces[last_slot], piece
            last_slots[question.groups[piece]] = slot
    return None


def _are_ordered(question: Cards, piece: int, other: int) -> bool:
    """Return False if both pieces are items that `question` accepts in either order."""
    earlier, later = sorted((piece, other))
    return later >= len(question.items) or bool(question.ancestors[later] >> earlier & 1)


def _compute_ancestors(question: Cards, answer: PlacedAnswer) -> list[int]:
    """Return, for each slot of `answer`, a bit mask of the slots that must precede it.

    Two pieces that had a required order get that of `answer`. Any other two stay independent,
    unless transitivity orders them.
    """
    ancestors: list[int] = []
    for slot, piece in enumerate(answer.pieces):
        mask = 0
        for earlier_slot in reversed(range(slot)):
            is_included = mask >> earlier_slot & 1
            if not is_included and _are_ordered(question, piece, answer.pieces[earlier_slot]):
                mask |= ancestors[earlier_slot] | 1 << earlier_slot
        ancestors.append(mask)
    return ancestors


def _create_item_entries(question: Cards, answer: PlacedAnswer) -> list[Entry]:
    """Keep the dependencies if there are any, and otherwise the ties between adjacent pieces."""
    entries = []
    for slot, piece in enumerate(answer.pieces):
        indent = " " * question.indent_width * answer.get_level(slot)
        lines = (line and indent + line for line in question.cards[piece].text.split("\n"))
        entries.append(_create_entry(question, piece)._replace(text="\n".join(lines)))
    if question.has_dependencies:
        ancestors = _compute_ancestors(question, answer)
        for slot, predecessors in enumerate(find_direct_predecessors(ancestors)):
            if ancestors[slot].bit_count() < slot:
                numbers = tuple(predecessor + 1 for predecessor in predecessors)
                entries[slot] = entries[slot]._replace(depends=numbers)
        return entries
    groups = dict(enumerate(question.groups))
    for slot, piece in enumerate(answer.pieces[1:], start=1):
        if piece in groups and groups[piece] == groups.get(answer.pieces[slot - 1]):
            entries[slot] = entries[slot]._replace(marker=TIE_MARKER)
    return entries


def _create_entry(question: Cards, piece: int) -> Entry:
    note = (question.items + question.distractors)[piece].note
    return Entry(question.cards[piece].text, "", split_note(note), question.VERBATIM)


def _create_distractor(question: Cards, piece: int, is_paired: bool) -> Entry:
    return _create_entry(question, piece)._replace(marker=DISTRACTOR_MARKER, paired=is_paired)


def _create_sentence_entries(sentence: Sentence, answer: PlacedAnswer) -> list[Entry]:
    """Return `answer`, and each other `=` answer that uses only its pieces."""
    entries = [Entry(_write_sentence(sentence, answer), notes=split_note(sentence.note))]
    for texts, order in zip(sentence.alternatives, sentence.alternative_orders, strict=True):
        if {*order} <= {*answer.pieces} and order != answer.pieces:
            entries.append(Entry(sentence.join_pieces(texts), TIE_MARKER))
    return entries


def _write_sentence(sentence: Sentence, answer: PlacedAnswer) -> str:
    """Return `answer` as a line, moving the first word's capital and any opening mark."""
    first, *rest = (sentence.cards[piece].text for piece in answer.pieces)
    opening_mark = sentence.fixed_prefix.removeprefix(sentence.prefix).strip()
    written_first = sentence.items[0].text.removeprefix(opening_mark)
    if written_first[:1].isupper() and not sentence.prefix and sentence.capitalization != "keep":
        first = first[0].upper() + first[1:]
    return sentence.join_pieces([opening_mark + first, *rest])
