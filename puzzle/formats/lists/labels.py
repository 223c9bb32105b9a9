"""Distinguishes list numbering and bullets from content that resembles them.

Detection considers the whole list: "A. Lincoln" is numbered only if another line starts with "B.".
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

_KANJI_DIGITS = "〇一二三四五六七八九"
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50}
_KATAKANA = "アイウエオカキクケコサシスセソタチツテトナニヌネノ"
_HIRAGANA = "あいうえおかきくけこさしすせそたちつてとなにぬねの"
_IROHA = "イロハニホヘトチリヌルヲワカヨタレソツネナラム"

_OPEN = r"[(（\[［【〔]?"
_CLOSE = r"(?:[.．]?[)）\]］】〕][.．:：]?|\t)"
_LABEL_END = rf"(?:{_CLOSE}|\\?\.|[．、。]|\s?[:：]|\s?[-–—－]\s)"
# After a letter, a full stop is not enough ("a.m."), and a colon marks a speaker ("A: Hello").
_LETTER_END = rf"(?:{_CLOSE}|．|\.(?![!-~]))"
_LABEL_WORDS = "step|stage|phase|part|chapter|lesson|unit|day|no|q|問|ステップ|手順|工程|その"
_COUNTERS = "代目?|番目?|位|章|段階|つ目|日目"
_WORD_LABEL = (
    rf"{_OPEN}(?:(?:{_LABEL_WORDS})\.?\s?|第|[#＃№]|(?=.{{1,4}}?(?:{_COUNTERS}|st|nd|rd|th[.:)\t])))"
    rf"(?P<number>\d{{1,4}}|[{_KANJI_DIGITS}十]{{1,3}}|初)"
    rf"(?:{_COUNTERS}|(?:st|nd|rd|th)(?=[.:)\t]))?(?:{_LABEL_END}(?!\d)|\s)"
)
# Punctuation inside a number, time or expression: 1.5 kg, 10:30, 3 - 2. 1.645年 is label and year.
_INSIDE_NUMBER = re.compile(r"[(\[]?\d++(?:[.．:：、]|\s?[-–—－]\s)(?!\d{3,4}年)\d")
# Includes the private-use characters that Word pastes for Symbol and Wingdings bullets.
_DOTS = "•◦‣⁃∙·▪▫・･\uf0b7\uf0a7\uf0d8\uf0fc\uf076\uf06c\uf06e"
_SHAPES = "●○◯〇◎■□◆◇▶►▸➢➤★☆✓✔☐＊"
_BULLET = re.compile(
    rf"(?:[{_DOTS}](?![{_DOTS}])|o\t|(?P<shape>[{_SHAPES}])(?![{_SHAPES}])"
    r"|(?P<sign>[-*+–—－])\s(?:\[[ xX]\]\s)?|(?P<dash>-)(?=[^\W\da-z_]\w))\s*+(?P<content>.+)",
    re.DOTALL,
)
_PLACEHOLDER_ITEM = "…"


class NumberedLine(NamedTuple):
    value: int
    label: str
    content: str


def _parse_number(numeral: str) -> int:
    """Return the value of decimal digits, an enclosed number such as ①, or kanji numerals."""
    if numeral.isdecimal():
        return int(numeral)
    if len(numeral) == 1:
        return int(unicodedata.numeric(numeral, 1))  # 初 has no numeric value and means "first".
    tens, ten_sign, units = numeral.rpartition("十")
    digits = "".join(str(_KANJI_DIGITS.find(digit)) for digit in units) or "0"
    return int(digits) + (10 * _KANJI_DIGITS.find(tens or "一") if ten_sign else 0)


def _parse_roman(numeral: str) -> int:
    values = [_ROMAN_DIGITS[letter] for letter in unicodedata.normalize("NFKC", numeral).lower()]
    pairs = zip(values, [*values[1:], 0], strict=True)
    return sum(-value if value < next_value else value for value, next_value in pairs)


def _create_letter_parser(alphabet: str) -> Callable[[str], int]:
    """Return a function that gives a letter's 1-based position in `alphabet`."""

    def parse_letter(letter: str) -> int:
        return alphabet.find(unicodedata.normalize("NFKC", letter).lower().strip("()")) + 1

    return parse_letter


def _is_dense(lines: Sequence[NumberedLine]) -> bool:
    """Return True if the values look like line numbers, perhaps with gaps, not years or amounts."""
    values = [line.value for line in lines]
    has_small_range = min(values) < 100 and max(values) - min(values) <= 2 * len(values)
    return has_small_range or (values[:2] == [1, 2] and max(values) < 100)


def _is_decimal_numbering(lines: Sequence[NumberedLine]) -> bool:
    partial_number_count = sum(
        bool(line.content[0].isdecimal() and _INSIDE_NUMBER.match(line.label + line.content))
        for line in lines
    )
    return 2 * partial_number_count <= len(lines) and _is_dense(lines)


def _is_word_numbering(lines: Sequence[NumberedLine]) -> bool:
    """Allow large gaps, as from 3代 to 15代, only after a low start. 20代 and 30代 are ages."""
    return min(line.value for line in lines) < 10 or _is_dense(lines)


def is_complete(lines: Sequence[NumberedLine]) -> bool:
    """Return True if the values are a permutation of 1 to `len(lines)`."""
    return sorted(line.value for line in lines) == list(range(1, len(lines) + 1))


def _is_unpunctuated_numbering(lines: Sequence[NumberedLine]) -> bool:
    """Return True for labels, as in "1 Mercury", and False for quantities, as in "1 cup"."""
    has_full_width_space = all(line.label.endswith("\u3000") for line in lines)
    are_names = not any(line.content[0].islower() or line.content[0].isdigit() for line in lines)
    are_distinct = len({line.content for line in lines}) == len(lines)
    is_labelled = has_full_width_space or (are_names and len(lines) > 2)
    return is_labelled and is_complete(lines) and are_distinct


_parse_latin = _create_letter_parser("abcdefghijklmnopqrstuvwxyz")
_parse_katakana = _create_letter_parser(_KATAKANA)
_parse_iroha = _create_letter_parser(_IROHA)
_parse_hiragana = _create_letter_parser(_HIRAGANA)
# For each style: its label pattern, its number parser, and a predicate on all the matching lines.
_STYLES: Sequence[tuple[str, Callable[[str], int], Callable[[Sequence[NumberedLine]], bool]]] = (
    (rf"{_OPEN}(?P<number>\d{{1,4}}){_LABEL_END}", int, _is_decimal_numbering),
    (r"(?P<number>[①-⒛⓪⓫-⓾❶-➓㉑-㉟㊱-㊿㈠-㈩㊀-㊉])[.．:：、]?", _parse_number, _is_dense),
    (_WORD_LABEL, _parse_number, _is_word_numbering),
    (rf"{_OPEN}(?P<number>[{_KANJI_DIGITS}十]{{1,3}}){_LABEL_END}", _parse_number, is_complete),
    (rf"{_OPEN}(?P<number>(?a:[ivxl]{{1,7}})){_LETTER_END}", _parse_roman, is_complete),
    (rf"{_OPEN}(?P<number>[Ⅰ-Ⅻ])(?:{_LABEL_END}|\s)", _parse_roman, is_complete),
    (rf"{_OPEN}(?P<number>[a-zａ-ｚ]){_LETTER_END}", _parse_latin, is_complete),
    (r"(?P<number>[⒜-ⓩ])", _parse_latin, is_complete),
    (r"(?P<number>[㋐-㋨])", _parse_katakana, is_complete),
    (rf"{_OPEN}(?P<number>[{_KATAKANA}ｱ-ﾉ])(?:{_LABEL_END}|\s)", _parse_katakana, is_complete),
    (rf"{_OPEN}(?P<number>[{_IROHA}ｱ-ﾉ])(?:{_LABEL_END}|\s)", _parse_iroha, is_complete),
    (rf"{_OPEN}(?P<number>[{_HIRAGANA}]){_LABEL_END}", _parse_hiragana, is_complete),
    (r"(?P<number>\d{1,4})\s", int, _is_unpunctuated_numbering),
)


class Numbering(NamedTuple):
    """A numbering style and its matches in a list."""

    pattern: re.Pattern[str]
    lines: list[NumberedLine | None]  # one per input line; None if it has no label
    numbered_lines: list[NumberedLine]
    values: list[int]  # of `numbered_lines`

    def is_bare_label(self, text: str) -> bool:
        """Return True if `text` is a label with no content."""
        return self.strip_label(f"{text}\t{_PLACEHOLDER_ITEM}") == _PLACEHOLDER_ITEM

    def strip_label(self, text: str) -> str:
        match = self.pattern.match(text)
        return match["content"] if match else text


@cache
def _compile_style(label_pattern: str) -> re.Pattern[str]:
    return re.compile(rf"((?:{label_pattern})\s*+)(?P<content>.+)", re.DOTALL | re.IGNORECASE)


@lru_cache(maxsize=64)  # Several normalization steps examine the same lines.
def _find_label_patterns(text: str) -> frozenset[str]:
    return frozenset(pattern for pattern, _, _ in _STYLES if _compile_style(pattern).match(text))


def find_numbering(texts: Sequence[str]) -> Numbering | None:
    """Return the first numbering style that enough of `texts` use, usually at least half."""
    candidates = frozenset[str]().union(*map(_find_label_patterns, texts[:8]))
    for label_pattern, parse_value, is_numbering in _STYLES:
        if label_pattern not in candidates:
            continue
        pattern = _compile_style(label_pattern)
        lines = [
            NumberedLine(parse_value(match["number"]), match[1], match["content"])
            if match
            else None
            for match in map(pattern.match, texts)
        ]
        numbered = [line for line in lines if line]
        if is_numbering is _is_unpunctuated_numbering:
            has_enough = all(lines[1:])
        else:
            is_majority = 2 * len(numbered) >= len(lines)
            has_enough = is_majority or (len(numbered) > 2 and is_complete(numbered))
        if len(numbered) > 1 and has_enough and is_numbering(numbered):
            return Numbering(pattern, lines, numbered, [line.value for line in numbered])
    return None


def parse_serial_numbers(cells: Sequence[str]) -> list[int]:
    """Return the values of `cells` if each holds only a numbering label, otherwise []."""
    numbering = find_numbering([f"{cell}\t{_PLACEHOLDER_ITEM}" for cell in cells])
    return numbering.values if numbering and all(map(numbering.is_bare_label, cells)) else []


def find_first_descent(values: Sequence[int]) -> int | None:
    """Return the index of the first value that is less than its predecessor."""
    indexes = range(1, len(values))
    return next((index for index in indexes if values[index] < values[index - 1]), None)


def is_bullet(cell: str) -> bool:
    match = _BULLET.match(f"{cell}\t{_PLACEHOLDER_ITEM}")
    return match is not None and match["content"] == _PLACEHOLDER_ITEM


def find_bullets(texts: Sequence[str]) -> list[str | None]:
    """Return the content after each line's bullet, or None if it has none.

    Return [] if `texts` is not a bulleted list.
    """
    matches = [_BULLET.match(text) for text in texts]
    bullets = [
        match and (match["shape"] or match["sign"] or match["dash"] or "•") for match in matches
    ]
    counts = Counter(filter(None, bullets))
    if not counts:
        return []
    main_bullet, count = max(counts.items(), key=lambda entry: entry[1])
    # Mixed signs are content, as in "+ 3" and "- 2". Mixed dots only indicate nesting levels.
    if count < 2 or (main_bullet != "•" and (len(counts) > 1 or 2 * count < len(texts))):
        return []
    return [
        match["content"] if match and bullet == main_bullet else None
        for match, bullet in zip(matches, bullets, strict=True)
    ]
