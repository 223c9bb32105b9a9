"""Splits a sentence line into pieces and final punctuation, and joins them again."""

import re
from collections.abc import Sequence
from unicodedata import category, east_asian_width

from puzzle.core.tex import find_formulas

OPENING_MARKS = "¿¡"
PICTURE_PATTERN = r"!\[[^\[\]]{0,500}\]\([^\s()]++\)"

type Span = tuple[int, int]

_SLASHES = "/／"
# Unicode classes these as "other punctuation", but they stand for words or belong to one.
_NON_MARKS = frozenset("#%&*@\\/\"'＃％＆＊＠＼／＂＇§¶†‡‰‱٪′″‴׳״" + OPENING_MARKS)
_MASK = "x"
_PICTURE = re.compile(PICTURE_PATTERN)
_SLASH = re.compile(f"[{_SLASHES}]")
_ESCAPED_SLASH = re.compile(rf"\\[{_SLASHES}]")
_FRACTION_SLASH = re.compile(r"(?<=\d)/(?=\d)")
_SEPARATE_SLASH = re.compile(r"／|(?<!\S)/|/(?!\S)")
_SLASH_DELIMITED_PIECE = re.compile(rf"[^{_SLASHES}\s]++(?:\s++[^{_SLASHES}\s]++)*+")
_SPACE_DELIMITED_PIECE = re.compile(r"\S+")


def is_mark(character: str) -> bool:
    """Return True for punctuation that ends a clause or a sentence, in any script."""
    return category(character) == "Po" and character not in _NON_MARKS


def is_punctuation(text: str) -> bool:
    """Return True if `text` has only marks and closing quotes, which belong to the word before."""
    return all(is_mark(character) or category(character) == "Pf" for character in text)


def strip_marks(text: str) -> str:
    """Return `text` without trailing marks and spaces, but with at least its first character."""
    end = len(text)
    while end and (is_mark(text[end - 1]) or text[end - 1].isspace()):
        end -= 1
    return text[: max(end, 1)]


def join_words(texts: Sequence[str]) -> str:
    """Join the non-empty `texts` with spaces, except next to wide characters or before a mark."""
    parts: list[str] = []
    for text in filter(None, texts):
        if parts and not is_mark(text[0]) and parts[-1][-1] not in OPENING_MARKS:
            is_spaced = any(map(_is_spaced_script, (parts[-1][-1], text[0])))
            parts.append(" " if is_spaced else "")
        parts.append(text)
    return "".join(parts)


def _is_spaced_script(character: str) -> bool:
    return east_asian_width(character) not in "WF" or "가" <= character <= "힣"


def _mask_matches(line: str, matches: Sequence[re.Match[str]]) -> str:
    """Return `line` with each character of `matches` replaced by a letter."""
    if not matches:
        return line
    characters = list(line)
    for match in matches:
        characters[match.start() : match.end()] = _MASK * len(match[0])
    return "".join(characters)


def _mask_markup(line: str, has_math: bool) -> str:
    """Mask the pictures of `line` and, if `has_math`, its formulas, so that neither is split."""
    masked = _mask_matches(line, list(_PICTURE.finditer(line)))
    return _mask_matches(masked, list(find_formulas(masked))) if has_math else masked


def _find_final_marks(masked: str) -> list[int]:
    """Return the indices of the marks that only marks, closers and separators follow."""
    indices = []
    for index in reversed(range(len(masked))):
        character = masked[index]
        # 》 ends furigana, which may itself end in a mark.
        is_closer = category(character) in ("Pe", "Pf", "Pi") and character != "》"
        if is_mark(character):
            indices.append(index)
        elif not (is_closer or character.isspace() or character in f"\"'{_SLASHES}"):
            break
    return indices[::-1]


def _has_slash_boundaries(masked: str) -> bool:
    """Return True unless `masked` has spaces and its only slash, if any, is inside a word."""
    slash_count = len(_SLASH.findall(masked))
    if slash_count != 1:
        return slash_count > 1
    return bool(_SEPARATE_SLASH.search(masked)) or len(masked.split()) == 1


def _attach_punctuation(masked: str, spans: Sequence[Span]) -> list[Span]:
    """Merge each span that is only punctuation into the word that it belongs to."""
    merged: list[Span] = []
    follows_opener = False
    for start, end in spans:
        token = masked[start:end]
        if merged and (follows_opener or is_punctuation(token)):
            merged[-1] = (merged[-1][0], end)
        else:
            merged.append((start, end))
        follows_opener = len(token) == 1 and (token in OPENING_MARKS or category(token) == "Pi")
    return merged


class _Tokens:
    """The piece spans of `line`, the indices of its escaping backslashes, and its punctuation."""

    def __init__(self, line: str, has_math: bool, attaches_punctuation: bool = True) -> None:
        masked = _mask_markup(line, has_math)
        escapes = list(_ESCAPED_SLASH.finditer(masked))
        self.escape_indices = {match.start() for match in escapes}
        masked = _mask_matches(masked, escapes)
        marks = _find_final_marks(masked)
        if marks and masked[: marks[0]].endswith("\\"):
            self.escape_indices.add(marks.pop(0) - 1)
        end = marks[0] if marks else len(masked)
        self.punctuation = "".join(_SLASH.sub("", line[end:]).split())
        masked = masked[:end].rstrip().rstrip(_SLASHES).rstrip()
        if len(masked.split()) > 1:
            masked = _FRACTION_SLASH.sub(_MASK, masked)
        if _has_slash_boundaries(masked):
            self.spans = [match.span() for match in _SLASH_DELIMITED_PIECE.finditer(masked)]
            return
        self.spans = [match.span() for match in _SPACE_DELIMITED_PIECE.finditer(masked)]
        if attaches_punctuation:
            self.spans = _attach_punctuation(masked, self.spans)


def find_piece_spans(line: str, has_math: bool = False) -> list[Span]:
    """Return the start and end of each piece in `line`, escapes included."""
    return _Tokens(line, has_math).spans


def split_sentence(
    line: str, has_math: bool = False, *, attaches_punctuation: bool = True
) -> tuple[list[str], str]:
    """Return the pieces of `line`, split at slashes or else spaces, and its final punctuation.

    Unless `attaches_punctuation` is false, punctuation between spaces is part of a word's piece.
    """
    tokens = _Tokens(line, has_math, attaches_punctuation)
    pieces = [
        "".join(line[index] for index in range(start, end) if index not in tokens.escape_indices)
        if tokens.escape_indices
        else line[start:end]
        for start, end in tokens.spans
    ]
    return pieces, tokens.punctuation


def join_sentence(pieces: Sequence[str], punctuation: str, has_math: bool = False) -> str:
    """Return the simplest line that `split_sentence` splits into `pieces` and `punctuation`."""
    for separator in (" ", " / "):
        line = separator.join(pieces) + punctuation
        if split_sentence(line, has_math) == (list(pieces), punctuation):
            return line
    line = " / ".join(_escape_slashes(piece, has_math) for piece in pieces)
    masked = _mask_markup(line, has_math)
    if marks := _find_final_marks(_mask_matches(masked, list(_ESCAPED_SLASH.finditer(masked)))):
        line = f"{line[: marks[-1]]}\\{line[marks[-1] :]}"
    return f"{line} {punctuation}".rstrip() if line.endswith("\\") else line + punctuation


def _escape_slashes(piece: str, has_math: bool) -> str:
    masked = _mask_markup(piece, has_math)
    return "".join(
        f"\\{character}" if masked_character in _SLASHES else character
        for character, masked_character in zip(piece, masked, strict=True)
    )
