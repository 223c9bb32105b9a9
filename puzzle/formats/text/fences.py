"""Code fences: lines of three or more backticks that enclose verbatim text."""

import re
from typing import Literal

type FenceRole = Literal["text", "opening", "code", "closing"]

SHORTEST_FENCE = "```"
# The backticks may be followed by an info string, such as a language name.
FENCE = re.compile(r"(`{3,}+)[^`]*+")


class FenceScanner:
    """Tracks whether consecutive lines are inside a code fence."""

    def __init__(self) -> None:
        self._opening_backticks = ""

    @property
    def is_open(self) -> bool:
        return bool(self._opening_backticks)

    def scan_line(self, line: str) -> FenceRole:
        """Advance past `line` and return its role.

        As in CommonMark, a closing fence has no info string and at least as many backticks as
        the opening fence. Surrounding whitespace is ignored.
        """
        text = line.strip()
        if self._opening_backticks:
            if text.startswith(self._opening_backticks) and not text.strip("`"):
                self._opening_backticks = ""
                return "closing"
            return "code"
        if "`" in text and (match := FENCE.fullmatch(text)):
            self._opening_backticks = match[1]
            return "opening"
        return "text"


def is_fence(line: str) -> bool:
    """Return True if `line` would open a code fence."""
    return bool(FENCE.fullmatch(line.strip()))


def create_fence(code: str) -> str:
    """Return a fence longer than any run of backticks in `code`, so that none can close it."""
    return SHORTEST_FENCE + max(re.findall("`+", code), default="")
