"""Cheap format detection, which decides which importer, if any, must be downloaded."""

import re

_WORD = r"[^\W\d_]++"
_SETTING_OR_NOTE = re.compile(r"(?:@[a-z-]++|>) [^\t`]++")
_TITLE = re.compile(r"# [^\t]++")
# Several words are accepted only in Latin script, where a list label needs punctuation.
# Labels such as ア and 初代 need only a space.
_PLAIN_ITEM = re.compile(rf"{_WORD}|[A-Za-zÀ-ɏ]++(?:[ '’-][A-Za-zÀ-ɏ]++)++")
_BOARD_ROW = re.compile(r"[0-9x]++(?: ++[0-9x]++)++ *+\|[0-9x* ]++")
_XML = r"\s*+<(?:\?xml|!--|!DOCTYPE|quiz\b|question\b)"
# A GIFT ordering question's answer block starts with `>`, a count and optional flags.
_GIFT_ORDERING = r"\{\s*+>\s*+[0-9]++[A-Za-z0-9_ \t]*+[\r\n]"
_FRONT_MATTER = r"---\r?\n\w++:"
# A list item that starts with bold text or a link. A search for `\n` is faster than one for `^`.
_MARKDOWN_ITEM = r"\n(?:[-*]|\d++\.) (?:\*\*\w|\[[^\]\n]++\]\()"


def detect_file_suffix(text: str) -> str:
    """Return the file suffix with which `files.open_file` should read pasted `text`, or ""."""
    if re.match(_XML, text) and re.search(r"<question\s++type\s*+=", text):
        return ".xml"
    if re.search(_GIFT_ORDERING, text):
        return ".gift"
    if re.match(_FRONT_MATTER, text) or re.search(_MARKDOWN_ITEM, f"\n{text}"):
        return ".md"
    return ""


def is_simple_puzzle_text(text: str) -> bool:
    """Return True only if the list importer would leave `text` unchanged.

    The test is conservative: it accepts only a list of plain words or a block board.
    """
    lines = list(filter(None, map(str.strip, re.split("[\r\n]", text))))
    if lines and _TITLE.fullmatch(lines[0]):
        lines = lines[1:]
    body = [line.replace("\xa0", " ") for line in lines if not _SETTING_OR_NOTE.fullmatch(line)]
    is_word_list = (
        all(_PLAIN_ITEM.fullmatch(line) and line[0].isalpha() for line in body)
        and "@kind" not in text  # It could declare the words to be sentences.
        and not any(re.match(r"[a-z]++ ", line) for line in body)  # It could be code.
        and not re.search(r"\S[^\S\t\r\n]*+\t", text)  # A tab after a word separates cells.
    )
    return len(body) > 1 and (is_word_list or all(map(_BOARD_ROW.fullmatch, body)))
