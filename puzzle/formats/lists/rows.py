"""A question's lines as mutable rows to normalize. Puzzle text syntax passes through."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain

from puzzle import limits
from puzzle.core.tasks import Task, map_in_steps
from puzzle.errors import PuzzleError, truncate_text
from puzzle.formats.lists.boilerplate import is_instruction
from puzzle.formats.lists.cells import read_cells
from puzzle.formats.lists.diagnostics import ImportDiagnostics
from puzzle.formats.text.lexer import INNER_BREAK, SETTING, Line, get_setting_names
from puzzle.formats.text.writer import escape_item

# All whitespace, zero-width characters, NUL, and the end-of-file character of DOS programs.
_PADDING = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\u2060\ufeff\x1a\0"
_FULL_WIDTH_SETTING = re.compile(r"[@＠][A-Za-zＡ-Ｚａ-ｚ]{1,40}")
# ＝ must be followed by a space, because the steps of a calculation also start with it.
_FULL_WIDTH_MARK = re.compile(r"(＞|＝(?=\s))\s*+(.+)", re.DOTALL)
# Allows for heading rows, so that the parser enforces the item limit with the exact count.
MAX_ROWS = limits.MAX_ITEMS + 20
MAX_HEADING_ROWS = 3
MAX_ROWS_ABOVE_NUMBERS = 7  # The number 1 shows where the items start, so more are allowed.


def strip_padding(text: str) -> str:
    return text.strip(_PADDING)


def get_mark(text: str) -> str:
    """Return the first character of `text` if it is puzzle text syntax, otherwise ""."""
    is_marked = len(text) > 1 and text[0] in "#@>=\\" and escape_item(text) != text
    return text[0] if is_marked else ""


def is_setting(text: str) -> bool:
    """Return True if `text` is an `@name` line with a valid name."""
    match = SETTING.fullmatch(text.strip())
    return match is not None and match[1].lower() in get_setting_names()


def normalize_marks(line: str, is_after_item: bool, diagnostics: ImportDiagnostics) -> str:
    """Strip `line` and convert a full-width mark to ASCII.

    Note and tie marks are converted only if `is_after_item`, since they need an item above.
    """
    original = line.lstrip(_PADDING).rstrip()
    text = original
    if setting := _FULL_WIDTH_SETTING.match(text):
        text = unicodedata.normalize("NFKC", setting[0]) + text[setting.end() :]
    elif is_after_item and (marked := _FULL_WIDTH_MARK.fullmatch(text)):
        text = f"{unicodedata.normalize('NFKC', marked[1])} {marked[2]}"
    if text != original:
        diagnostics.add_notice("mark", typed=original[0], mark=text[0])
    return text


@dataclass(slots=True, eq=False)
class Row:
    line: int
    cells: list[str]
    tied: bool = False
    notes: list[str] = field(default_factory=list)
    trailing_lines: list[Line] = field(default_factory=list)  # puzzle text that moves with the row
    follows_blank: bool = False
    indent: int = 0
    second_line: int | None = None  # the line number of the second cell, if it has its own

    @property
    def text(self) -> str:
        return self.cells[0]

    @property
    def filled_cells(self) -> list[str]:
        return list(filter(None, self.cells))

    def to_lines(self) -> list[Line]:
        item = f"= {self.text}" if self.tied else escape_item(self.text)
        texts = [item, *(f"> {note}" for note in self.notes if note)]
        lines = [Line(self.line, text.replace("\n", INNER_BREAK)) for text in texts]
        return lines + self.trailing_lines


@dataclass
class Sheet:
    leading_lines: list[Line] = field(default_factory=list)  # puzzle text before the first row
    rows: list[Row] = field(default_factory=list)
    has_cells: bool = False
    has_header: bool = False  # whether the source explicitly marks a header row
    is_list: bool = False  # whether puzzle text declares one list, so that no row is a question
    has_parts: bool = False  # whether part headings were removed, at which numbering may restart
    has_sentences: bool = False  # whether each row is a question: a sentence and optional prompt

    def to_lines(self) -> Task[list[Line]]:
        row_lines = yield from map_in_steps(Row.to_lines, self.rows)
        return list(chain(self.leading_lines, *row_lines))

    @property
    def last_lines(self) -> list[Line]:
        """The list that holds the puzzle text at the end of the sheet."""
        return self.rows[-1].trailing_lines if self.rows else self.leading_lines

    def has_line(self, prefix: str) -> bool:
        """Return True if a line of puzzle text starts with the lowercase `prefix`."""
        lines = chain(self.leading_lines, *(row.trailing_lines for row in self.rows))
        return any(line.text.lower().startswith(prefix) for line in lines)

    def add(self, row: Row) -> None:
        """Append `row` unless it is empty. Raises PuzzleError past the row limit."""
        if len(self.rows) >= MAX_ROWS:
            raise PuzzleError(
                "too_many_items", self.rows[limits.MAX_ITEMS].line, maximum=limits.MAX_ITEMS
            )
        if any(row.cells):
            self.rows.append(row)

    def remove(self, rows: Sequence[Row]) -> None:
        """Remove `rows`, preserving their trailing puzzle text."""
        removed_rows = set(rows)
        old_rows = self.rows
        self.rows = []
        for row in old_rows:
            if row in removed_rows:
                self.last_lines.extend(row.trailing_lines)
            else:
                self.rows.append(row)

    def remove_with_notice(self, rows: Sequence[Row], diagnostics: ImportDiagnostics) -> None:
        self.remove(rows)
        for row in rows:
            diagnostics.add_notice("row_dropped", text=truncate_text(" ".join(row.filled_cells)))

    def replace_rows(self, items: Sequence[Line]) -> None:
        """Replace all rows with one row per item. Trailing puzzle text moves to the last row."""
        trailing_lines = [line for row in self.rows for line in row.trailing_lines]
        self.rows = []
        self.has_cells = False
        for number, item in items:
            self.add(Row(number, [item]))
        self.rows[-1].trailing_lines = trailing_lines

    def extract_headings(self, row_count: int, diagnostics: ImportDiagnostics) -> None:
        """Remove the first `row_count` rows, using them for a missing title and prompt."""
        headings = self.rows[:row_count]
        instructions = [row for row in headings[1:] if is_instruction(row.text)]
        for row in headings:
            text = " ".join(" ".join(row.filled_cells).splitlines())
            if not self.has_line("#"):
                code = "title"
                self.leading_lines.insert(0, Line(row.line, f"# {text.rstrip(':：') or text}"))
            elif not self.has_line("@prompt") and (row in instructions or not instructions):
                code = "prompt"
                self.leading_lines.append(Line(row.line, f"@prompt {text}"))
            else:
                code = "row_dropped"
            diagnostics.add_notice(code, text=truncate_text(text))
        self.remove(self.rows[:row_count])


def has_cells(lines: Sequence[Line]) -> bool:
    """Return True if any unmarked line contains a tab after its indentation."""
    return any("\t" in text.lstrip() and not get_mark(text.strip()) for _, text in lines)


def split_rows(lines: Sequence[Line], diagnostics: ImportDiagnostics) -> Sheet:
    """Separate `lines` into rows of cells and lines that are already puzzle text."""
    sheet = Sheet(has_cells=has_cells(lines))
    follows_blank = False
    for record_line, cells in read_cells("\n".join(line.text for line in lines)):
        number, line = lines[record_line - 1]
        is_after_item = bool(
            sheet.rows or (sheet.leading_lines and sheet.leading_lines[-1].text[0] not in "#@")
        )
        text = normalize_marks(line, is_after_item, diagnostics)
        mark = _get_row_mark(text, sheet.has_cells, is_after_item)
        if mark == "=" and sheet.has_cells and sheet.rows:
            sheet.add(Row(number, list(map(strip_padding, text[1:].split("\t"))), tied=True))
        elif mark == "#" and sheet.has_line("#"):  # An exported table may start with comments.
            diagnostics.add_notice("row_dropped", text=truncate_text(text))
        elif mark:
            sheet.last_lines.append(Line(number, text))
        elif text:
            stripped_cells = list(map(strip_padding, cells))
            row_cells = stripped_cells if sheet.has_cells else [strip_padding("\t".join(cells))]
            indent = len(line) - len(line.lstrip())
            sheet.add(Row(number, row_cells, follows_blank=follows_blank, indent=indent))
            if stripped_cells != list(map(str.strip, cells)):
                diagnostics.add_notice("invisible")
            if any("\n" in cell for cell in cells):
                diagnostics.add_notice("several_lines")
                break_count = sum(cell.count("\n") for cell in cells)
                for merged in lines[record_line : record_line + break_count]:
                    diagnostics.line_roles[merged.number] = "item"
        follows_blank = not text
    return sheet


def _get_row_mark(text: str, is_table: bool, is_after_item: bool) -> str:
    """Return the mark of `text`, or "" if it is only the start of a cell, such as a `#` header."""
    mark = get_mark(text)
    is_cell = is_table and "\t" in text and not (is_setting(text) or text.startswith(("= ", "\\")))
    return "" if is_cell or (mark == "#" and is_after_item) else mark
