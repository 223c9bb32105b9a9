"""Gives a test's sentence pieces a case that is the same in every word order.

Without the order, a proper noun is indistinguishable from the capitalized first word, so every
piece of a link has a lowercase initial. Well-known names get their capital back when displayed.
"""

import re
from collections.abc import Sequence

from puzzle.core.tex import find_formulas
from puzzle.kinds.cards.common_words import is_english, is_known_name, is_other_language

WORD = re.compile(r"[^\W\d_]+")


def _find_first_word(text: str, has_math: bool) -> re.Match[str] | None:
    """Return the first word of `text`, or None if it has none or a formula starts before it."""
    match = WORD.search(text)
    formulas = find_formulas(text) if has_math else ()
    if match and any(formula.start() < match.start() for formula in formulas):
        return None
    return match


def _replace_word(match: re.Match[str], word: str) -> str:
    return match.string[: match.start()] + word + match.string[match.end() :]


def remove_initial_capital(text: str, has_math: bool) -> str:
    """Return `text` with its first word in lowercase, unless that has other capitals too."""
    match = _find_first_word(text, has_math)
    return _replace_word(match, match[0].lower()) if match and match[0].istitle() else text


def _capitalize_pronoun(text: str, has_math: bool) -> str:
    match = _find_first_word(text, has_math)
    is_pronoun = match and match[0] == "i" and not text[match.end() :].startswith(".")
    return _replace_word(match, "I") if match and is_pronoun else text


def normalize_case(texts: Sequence[str], has_math: bool) -> list[str]:
    """Return `texts` without initial capitals, except for the English pronoun "I"."""
    lowered = [remove_initial_capital(text, has_math) for text in texts]
    if not is_english(set(WORD.findall(" ".join(lowered)))):
        return lowered
    return [_capitalize_pronoun(text, has_math) for text in lowered]


def _capitalize_name(text: str, has_math: bool) -> str:
    match = _find_first_word(text, has_math)
    if not (match and match[0].islower() and is_known_name(WORD.findall(text)[:2])):
        return text
    return _replace_word(match, match[0].capitalize())


def capitalize_names(texts: Sequence[str], has_math: bool) -> list[str]:
    """Return the normalized `texts` with an initial capital on each that starts with a known name.

    The names are spelled as in English, so text in another known language is left unchanged.
    """
    if is_other_language(set(WORD.findall(" ".join(texts)))):
        return list(texts)
    return [_capitalize_name(text, has_math) for text in texts]
