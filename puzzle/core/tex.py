"""Finds TeX formulas in text, and validates their structure. The browser renders them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from puzzle.errors import PuzzleError, truncate_text

# As in Pandoc, `$` opens a formula only before a non-space, and closes it after a non-space and
# before a non-digit. So `$5 or $10` and `$5-$10` are prices. The bounds keep scanning linear.
# The last two branches consume what cannot open a formula: a picture, and an escaped character.
_FORMULA_PATTERN = (
    r"\$\$(?P<display>(?:[^$\\]|\\.){1,2000}+)\$\$"
    r"|\$(?!\s)(?P<inline>(?:[^$\\]|\\.){1,2000}+)(?<!\s)\$(?![0-9])"
    r"|\\\((?P<parenthesized>(?:[^\\]|\\[^()]){1,2000}+)\\\)"
    r"|\\\[(?P<bracketed>(?:[^\\]|\\[^][]){1,2000}+)\\\]"
    r"|!\[[^][]{0,500}+\]\([^\s()]++\)"
    r"|\\[\\$]"
)
_TOKEN_PATTERN = r"\\(?:begin|end)\{[^{}]*+\}|\\[A-Za-z]++|\\.|[{}]"


class Formula(NamedTuple):
    source: str  # TeX, without its delimiters
    is_display: bool = False


def find_formulas(text: str) -> Iterator[re.Match[str]]:
    """Yield a match for each formula of `text`, including its delimiters."""
    if "$" in text or "\\" in text:
        yield from (match for match in re.finditer(_FORMULA_PATTERN, text) if match.lastgroup)


def split_formulas(text: str) -> Iterator[str | Formula]:
    r"""Yield the formulas of `text` and the text between them, in which `\$` is a dollar sign."""
    position = 0
    for match in find_formulas(text):
        yield text[position : match.start()].replace("\\$", "$")
        group = str(match.lastgroup)
        yield Formula(match[group], is_display=group in ("display", "bracketed"))
        position = match.end()
    yield text[position:].replace("\\$", "$")


def validate_formulas(text: str, line: int | None) -> None:
    """Raise PuzzleError if a formula of `text` is unclosed, unbalanced or ends in `^` or `_`."""
    for span in split_formulas(text):
        if isinstance(span, Formula):
            if not _is_balanced(span.source) or re.search(r"(?<!\\)[_^]\s*$", span.source):
                raise PuzzleError("tex_malformed", line, formula=truncate_text(span.source))
        elif "\\(" in span:
            unclosed = span[span.index("\\(") :]
            raise PuzzleError("tex_malformed", line, formula=truncate_text(unclosed))


def split_reaction(source: str) -> str:
    r"""Return `\ce{A + B}` as `\ce{A} + \ce{B}`, which can wrap. Other TeX is unchanged."""
    match = re.fullmatch(r"\\ce\{([^$&]*)\}", source)
    terms = match[1].split(" + ") if match else []
    if terms and all(_is_balanced(term) and term.count("[") == term.count("]") for term in terms):
        return " + ".join(f"\\ce{{{term}}}" for term in terms)
    return source


def _is_balanced(source: str) -> bool:
    r"""Return True if the braces, environments and `\left`/`\right` pairs of `source` nest."""
    expected_closers = []
    for token in re.findall(_TOKEN_PATTERN, source):
        if token == "{":
            expected_closers.append("}")
        elif token == "\\left":
            expected_closers.append("\\right")
        elif token.startswith("\\begin{"):
            expected_closers.append(token.replace("begin", "end", 1))
        elif token in ("}", "\\right") or token.startswith("\\end{"):
            if expected_closers[-1:] != [token]:
                return False
            expected_closers.pop()
    return not expected_closers
