"""Parses scrambled pieces: `I ( to / want / be ) a doctor.` and `ア egg イ larva`."""

import re
import unicodedata
from itertools import islice
from typing import NamedTuple

from puzzle.formats.lists.formulas import mask_formulas, split_outside_formulas

# The labels of choices, by style, from the least to the most likely to number questions instead.
CHOICE_ALPHABETS = {
    "katakana": "アイウエオカキクケコサシスセソ",
    "iroha": "イロハニホヘトチリヌ",
    "hiragana": "あいうえおかきくけこ",
    "lower": "abcdefghijklmnopqrst",
    "upper": "ABCDEFGHIJKLMNOPQRST",
    "circled": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
}
MAX_PIECES = 60
_MAX_GROUPS = 20  # pairs of brackets that are examined in one line

_GROUP = re.compile(r"[(（\[［【{｛〔]([^()（）\[\]［］【】{}｛｝〔〕]++)[)）\]］】}｝〕]")
_INLINE_LABEL = re.compile(
    r"([①-⑳])[.．]?|(?:^|(?<=[\s/／,、，]))"
    r"(?:[(（]([ア-ンあ-こa-tA-T])[)）]|([ア-ンあ-こa-tA-T])[.．)）:：]|([ア-ン])(?=[\sA-Za-z]))"
)
_BLANK_RUN = re.compile(r"(?:(?:[(（\[［]\s*+[)）\]］]|[_＿]{2,}+)\s*+){2,}+")
_SLASH = re.compile("[/／|｜]")
_COMMA = re.compile("[,、，]")
_ANSWER_START = re.compile(r"[→⇒]|[_＿]{3,}+[.。?]?$")
_PIECE_PADDING = " \t\u3000\xa0/／,、，"


class Piece(NamedTuple):
    text: str
    label: str = ""  # normalized by `normalize_label`


class Scramble(NamedTuple):
    """Pieces in printed order, with the text before and after them."""

    pieces: tuple[Piece, ...]
    before: str = ""
    after: str = ""
    delimiter: str = "label"  # "label", "slash", "comma", or "bare" for slashes with no brackets
    answer_area: str = ""  # the text after an arrow that follows bare pieces


def normalize_label(label: str) -> str:
    return unicodedata.normalize("NFKC", label).lower()


def split_labelled_pieces(text: str) -> tuple[Piece, ...]:
    """Return the pieces of `text` if it is a run of at least two labelled ones, else ()."""
    masked = mask_formulas(text)
    matches = list(_INLINE_LABEL.finditer(masked)) if _INLINE_LABEL.match(masked) else []
    if len(matches) < 2:
        return ()
    labels = [match[match.lastindex or 0] for match in matches]
    if not any(alphabet.startswith("".join(labels)) for alphabet in CHOICE_ALPHABETS.values()):
        return ()
    ends = [*(match.start() for match in matches[1:]), len(text)]
    pieces = tuple(
        Piece(text[match.end() : end].strip(_PIECE_PADDING), normalize_label(label))
        for match, end, label in zip(matches, ends, labels, strict=True)
    )
    return pieces if all(any(map(str.isalnum, piece.text)) for piece in pieces) else ()


def _split_pieces(text: str, delimiter: re.Pattern[str], min_count: int) -> tuple[Piece, ...]:
    if not delimiter.search(text):
        return ()
    parts = (part.strip() for part in split_outside_formulas(text, delimiter.split))
    pieces = tuple(Piece(part) for part in parts if part)
    has_words = 2 * sum(any(map(str.isalpha, piece.text)) for piece in pieces) > len(pieces)
    return pieces if has_words and min_count <= len(pieces) <= MAX_PIECES else ()


def find_scramble(text: str) -> Scramble | None:
    """Return the first group of pieces in `text`, in brackets or between slashes."""
    if "://" in text or "](" in text:
        return None
    scrambles = []
    for group in islice(_GROUP.finditer(mask_formulas(text)), _MAX_GROUPS):
        content = text[group.start(1) : group.end(1)].strip()
        before = text[: group.start()].strip()
        after = text[group.end() :].strip()
        if pieces := split_labelled_pieces(content):
            return Scramble(pieces, before, after)
        if pieces := _split_pieces(content, _SLASH, 2 if " / " in content else 3):
            return Scramble(pieces, before, after, "slash")
        if pieces := _split_pieces(content, _COMMA, 3):
            scrambles.append(Scramble(pieces, before, after, "comma"))
    before, _, last_cell = text.rpartition("\t")
    if scrambles or not _SLASH.search(last_cell):
        return scrambles[0] if scrambles else None
    content, *answer_area = _ANSWER_START.split(last_cell, maxsplit=1)
    if pieces := _split_pieces(content, _SLASH, 3):
        return Scramble(pieces, before, delimiter="bare", answer_area="".join(answer_area).strip())
    return None


def split_at_blanks(text: str) -> tuple[str, str] | None:
    """Return the text before and after a run of blanks, as in `I ( ) ( ) a doctor.`, or None."""
    blanks = _BLANK_RUN.search(text)
    return (text[: blanks.start()].strip(), text[blanks.end() :].strip()) if blanks else None
