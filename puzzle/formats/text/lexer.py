"""Splits puzzle text into sections of settings and entries, independently of the puzzle kind."""

import re
from collections.abc import Sequence
from functools import cache

from puzzle import limits
from puzzle.core.body import DEPENDS_DIRECTIVE, TIE_MARKER, Entry, split_note
from puzzle.core.document import Document
from puzzle.core.markup import validate_long_text
from puzzle.core.puzzle import Puzzle
from puzzle.core.search import finish
from puzzle.core.settings import Configurable, normalize_keyword
from puzzle.core.tasks import Task
from puzzle.errors import PuzzleError, truncate_text
from puzzle.formats.text import code_blocks
from puzzle.formats.text.code_blocks import INNER_BREAK as INNER_BREAK
from puzzle.formats.text.code_blocks import Line as Line
from puzzle.formats.text.fences import SHORTEST_FENCE, FenceScanner
from puzzle.kinds.table import KINDS

# Version 2 added sets and fences. Version 3 added dependencies, code blocks and their annotations,
# and changed how a sentence is split.
VERSION = 3

UNTITLED_HEADING = "##"

SETTING = re.compile(r"@([A-Za-z][A-Za-z0-9_-]*)[:：]?(.*)", re.DOTALL)
MARKED = re.compile(r"([#>=])(?:\s+(.*))?", re.DOTALL)
HEADING = re.compile(rf"##?\s+(.+)|{UNTITLED_HEADING}", re.DOTALL)
# A backslash before a letter is not an escape, so \alpha is preserved.
ESCAPED = re.compile(r"\\(?![A-Za-z])\s*(.+)", re.DOTALL)
# Nor is the one that opens a formula, from version 3.
_LEADING_FORMULA = re.compile(r"\\\(.*\\\)", re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")
_LINES_PER_STEP = 500


class Section:
    """A heading with the settings and entries below it. It starts at line number `line`."""

    def __init__(self, line: int) -> None:
        self.line = line
        self.title: str | None = None
        self.title_line = line
        self.settings: dict[str, Line] = {}
        self.body: list[Entry] = []
        self.has_fence = False
        self.repeatable_count = 0  # entries of `body` that are `@name` lines, such as `@extra`

    @property
    def has_rows(self) -> bool:
        return len(self.body) > self.repeatable_count


def normalize_newlines(text: str) -> str:
    """Return `text` with LF in place of each CRLF and CR."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def get_repeatable_names() -> set[str]:
    """Return the names of the `@name` lines that may repeat and are stored as body entries."""
    return {name for kind in KINDS.values() for name in kind.REPEATABLE_DIRECTIVES}


def get_setting_names(version: int = VERSION) -> Sequence[str]:
    """Return every `@name` that is valid in `version`, without duplicates."""
    return _collect_setting_names(tuple(KINDS.values()), version)


@cache
def _collect_setting_names(kinds: tuple[type[Puzzle], ...], version: int) -> Sequence[str]:
    owners: list[type[Configurable]] = [*kinds, Document]
    setting_names = [
        name
        for owner in owners
        for name, definition in owner.get_settings().items()
        if definition.version <= max(version, 2)  # `link.decode` checks version 1.
    ]
    names = ["kind", *setting_names, *sorted(get_repeatable_names())]
    return tuple(dict.fromkeys([*names, DEPENDS_DIRECTIVE] if version > 2 else names))


def match_escape(text: str, version: int) -> re.Match[str] | None:
    """Match the line `text` if it starts with an escaping backslash. Group 1 is the item."""
    return None if version > 2 and _LEADING_FORMULA.match(text) else ESCAPED.fullmatch(text)


class Lexer:
    """Reads puzzle text of format `version` into `sections`."""

    def __init__(self, version: int = VERSION) -> None:
        self.sections = [Section(1)]
        self._version = version
        self._pending_notes: list[str] = []  # notes below the last entry
        self._first_note_line = 0  # the line number of `_pending_notes[0]`
        self._next_note_line = 0  # the line number after that of the latest note
        self._pending_code: list[Line] = []  # consecutive code lines, not yet split into blocks
        self._setting_names = get_setting_names(version)
        self._repeatable_names = get_repeatable_names()

    @property
    def has_preface(self) -> bool:
        """Whether the first section holds only a set's title and shared settings."""
        return len(self.sections) > 1 and not self.sections[0].body

    def read(self, text: str) -> None:
        """Raises PuzzleError, in which case `sections` holds what was read before the error."""
        finish(self.read_steps(text))

    def read_steps(self, text: str) -> Task[None]:
        """Task version of `read`."""
        # JavaScript strings allow lone surrogates, which could be neither saved nor linked.
        text = text if text.isascii() else _SURROGATE.sub("\ufffd", text)
        lines = normalize_newlines(text.removeprefix("\ufeff")).split("\n")
        scanner = FenceScanner()
        fence_line_number = fence_indent = 0
        for number, line in enumerate(lines, start=1):
            if number % _LINES_PER_STEP == 0:
                yield number / len(lines)
            stripped = line.strip()
            if not stripped:
                self._add_blank_line(number)
                continue
            if number == self._next_note_line and stripped.startswith("> "):
                self._add_note(_decode_value(stripped[2:]), number)  # A table has many in a row.
                continue
            role = scanner.scan_line(stripped) if self._version > 1 else "text"
            if role == "text":
                if self._is_unfenced_code(stripped, lines, number):
                    self._add_verbatim(line, number)
                else:
                    self._add_pending_code()
                    self._add_line(stripped, number)
            elif role == "code":
                self._add_verbatim(line[:fence_indent].lstrip() + line[fence_indent:], number)
            elif role == "closing":
                self._add_pending_code()
            else:
                self._add_pending_code()
                self.sections[-1].has_fence = True
                fence_line_number = number
                fence_indent = line.index("`")
        self._add_pending_code()
        if scanner.is_open:
            raise PuzzleError("fence_open", fence_line_number)
        self._attach_notes()

    def _is_unfenced_code(self, text: str, lines: Sequence[str], number: int) -> bool:
        """Return True if `text`, which is line `number` of `lines`, is code without a fence.

        Under `@kind code`, every line is code except leading settings and a set's next heading.
        """
        section = self.sections[-1]
        shared_settings = self.sections[0].settings if self.has_preface else {}
        kind_line = section.settings.get("kind") or shared_settings.get("kind")
        kind = kind_line and KINDS.get(normalize_keyword(kind_line.text))
        if not (kind and kind.VERBATIM) or section.has_fence:
            return False
        has_rows = section.has_rows or bool(self._pending_code)
        if setting := SETTING.fullmatch(text):
            return has_rows or setting[1].lower() not in self._setting_names
        if not HEADING.fullmatch(text):
            return True
        is_empty = not (section.body or has_rows)
        if section.title is None and is_empty and "kind" not in section.settings:
            return False
        next_line = _find_next_nonblank_line(lines, number)
        starts_question = next_line.startswith(("@kind", SHORTEST_FENCE)) or len(self.sections) > 1
        follows_text = bool(lines[number - 2].strip())
        return follows_text or (has_rows and not starts_question)

    def _add_blank_line(self, number: int) -> None:
        if self._pending_code:
            self._pending_code.append(Line(number, ""))

    def _add_verbatim(self, line: str, number: int) -> None:
        if self._version > 2:
            self._pending_code.append(Line(number, line))
        else:
            self._add_entry(code_blocks.read_legacy_line(Line(number, line)))

    def _add_pending_code(self) -> None:
        if self._pending_code:
            for entry in code_blocks.read_blocks(self._pending_code):
                self._add_entry(entry)
            self._pending_code = []

    def _add_line(self, text: str, number: int) -> None:
        marked = MARKED.fullmatch(text)
        # In version 1, a heading is recognised only above the first row.
        allows_heading = self._version > 1 or (marked and not self.sections[-1].has_rows)
        if setting := SETTING.fullmatch(text):
            self._add_setting(setting[1].lower(), _decode_value(setting[2]), number)
        elif allows_heading and (heading := HEADING.fullmatch(text)):
            self._add_heading(_decode_value(heading[1] or ""), number)
        elif marked and marked[2] and marked[1] != "#":
            self._add_tie_or_note(marked[1], _decode_value(marked[2]), number)
        else:
            escaped = match_escape(text, self._version)
            self._add_entry(Entry(_decode_value(escaped[1] if escaped else text), line=number))

    def _add_heading(self, title: str, number: int) -> None:
        self._attach_notes()
        if self.sections[-1].title is not None or self.sections[-1].has_rows:
            self.sections.append(Section(number))
        if len(self.sections) - self.has_preface > limits.MAX_QUESTIONS:
            raise PuzzleError("too_many_questions", number, maximum=limits.MAX_QUESTIONS)
        validate_long_text(title, number)
        self.sections[-1].title = title
        self.sections[-1].title_line = number

    def _add_entry(self, entry: Entry) -> None:
        self._attach_notes()
        body = self.sections[-1].body
        if len(body) == limits.MAX_ITEMS:
            raise PuzzleError("too_many_items", entry.line, maximum=limits.MAX_ITEMS)
        if not entry.verbatim:
            validate_long_text(entry.text, entry.line)
        body.append(entry)

    def _add_tie_or_note(self, mark: str, text: str, number: int) -> None:
        if not self.sections[-1].body:
            raise PuzzleError("nothing_above", number, mark=mark)
        if mark == TIE_MARKER:
            self._add_entry(Entry(text, TIE_MARKER, line=number))
        else:
            self._add_note(text, number)

    def _add_note(self, text: str, number: int) -> None:
        if not self._pending_notes:
            self._first_note_line = number
        self._pending_notes.append(text)
        self._next_note_line = number + 1

    def _attach_notes(self) -> None:
        """Attach all pending notes to the last entry. Joining line by line would be quadratic."""
        if not self._pending_notes:
            return
        note = "\n".join(self._pending_notes)
        validate_long_text(note, self._first_note_line)
        body = self.sections[-1].body
        body[-1] = body[-1]._replace(
            notes=body[-1].notes + split_note(note), note_line=self._first_note_line
        )
        self._pending_notes = []

    def _add_setting(self, name: str, value: str, number: int) -> None:
        if name not in self._setting_names:
            nearest = max(self._setting_names, key=lambda known: _get_similarity(known, name[:20]))
            raise PuzzleError("unknown_setting", number, name=truncate_text(name), nearest=nearest)
        if not value:
            raise PuzzleError("setting_empty", number, name=name)
        section = self.sections[-1]
        if name == DEPENDS_DIRECTIVE:
            if not section.body:
                raise PuzzleError("nothing_above", number, mark=f"@{name}")
            section.body[-1] = code_blocks.with_dependencies(section.body[-1], value, number)
            return
        if name in self._repeatable_names:
            self._add_entry(Entry(value, name, line=number))
            section.repeatable_count += 1
            return
        first_line = section.settings.setdefault(name, Line(number, value))
        if first_line.text.casefold() != value.casefold():
            raise PuzzleError("setting_twice", number, name=name, first=first_line.number)


def _decode_value(text: str) -> str:
    return text.strip().replace(INNER_BREAK, "\n")


def _find_next_nonblank_line(lines: Sequence[str], number: int) -> str:
    """Return the first non-blank line of the three after line `number`, stripped, or ""."""
    return next((line.strip() for line in lines[number : number + 3] if line.strip()), "")


def _get_similarity(first: str, second: str) -> float:
    """Return the Jaccard index of two names' letters, which stays high after a single typo."""
    return len(set(first) & set(second)) / len(set(first) | set(second))
