"""Normalizes a single-column list: its heading, bullets and numbering."""

import re
from collections.abc import Sequence

from puzzle.core.tasks import Task
from puzzle.errors import PuzzleError, truncate_text
from puzzle.formats.lists.continuation_lines import resolve_continuation_lines
from puzzle.formats.lists.diagnostics import ImportDiagnostics
from puzzle.formats.lists.headers import (
    ITEM_WORDS,
    ORDER_WORDS,
    is_header_word,
    is_numeric_column_header,
)
from puzzle.formats.lists.labels import Numbering, find_bullets, find_first_descent, find_numbering
from puzzle.formats.lists.rows import (
    MAX_HEADING_ROWS,
    MAX_ROWS_ABOVE_NUMBERS,
    Row,
    Sheet,
    strip_padding,
)
from puzzle.formats.lists.sentences import (
    MIN_WORKSHEET_ROWS,
    find_sentence_columns,
    has_title_above_sentences,
)
from puzzle.formats.lists.values import sort_rows, tie_equal_rows
from puzzle.formats.lists.years import move_years_to_notes
from puzzle.formats.text.lexer import Line


def normalize_list(sheet: Sheet, diagnostics: ImportDiagnostics) -> Task[None]:
    resolve_continuation_lines(sheet, diagnostics)
    _extract_heading(sheet, diagnostics)
    yield 0
    is_numbered = strip_labels(sheet, diagnostics, may_sort=True)
    if not (sheet.is_list or sheet.has_line("\\")):
        sheet.has_sentences = bool(find_sentence_columns(sheet.rows, [0], diagnostics))
    yield from move_years_to_notes(sheet, diagnostics, may_sort=not is_numbered)
    if not sheet.has_sentences:
        _report_ties_in_calculations(sheet.rows, diagnostics)


def _report_ties_in_calculations(rows: Sequence[Row], diagnostics: ImportDiagnostics) -> None:
    """Add a notice for each `=` line below arithmetic, where it may not be meant as a tie."""
    for row in rows:
        if row.trailing_lines and re.search("[=+×÷]", row.text):
            next_text = row.trailing_lines[0].text
            if next_text.startswith("="):
                diagnostics.add_notice("tie_sign", text=truncate_text(next_text))


def _extract_heading(sheet: Sheet, diagnostics: ImportDiagnostics) -> None:
    if len(sheet.rows) < 3:
        return
    header_choice = diagnostics.choices.header
    first_text = truncate_text(sheet.rows[0].text)
    heading_count = 0
    if header_choice is not False:
        min_count = 1 if header_choice or sheet.has_header else 0
        heading_count = _count_headings(sheet) or min_count
    diagnostics.record_choices(header=heading_count > 0)
    if heading_count:
        last_heading = sheet.rows[heading_count - 1]
        if is_header_word(last_heading.text):
            sheet.remove([last_heading])
            diagnostics.add_notice("header", text=truncate_text(last_heading.text))
            heading_count -= 1
        sheet.extract_headings(heading_count, diagnostics)
        diagnostics.add_offer("item", first_text, header=False)
    elif (
        header_choice is None
        and (_count_rows_above_blank(sheet.rows) == 1 or has_title_above_sentences(sheet.rows))
        and not sheet.has_line("")  # The input has no puzzle text syntax at all.
    ):
        as_item = diagnostics.create_offer("item", first_text, header=False)
        as_title = diagnostics.create_offer("title", first_text, header=True)
        diagnostics.add_ambiguity("title", first_text, as_item, as_title)


def _count_headings(sheet: Sheet) -> int:
    """Return the number of rows above the first item.

    In typed lines, only labels show where the items start. In cells, so does a header or a blank.
    """
    rows = sheet.rows
    if sheet.has_cells:
        pattern = rf"{ITEM_WORDS}|(?=\w+$)(?:{ORDER_WORDS})"
        for index, row in enumerate(rows[: min(MAX_HEADING_ROWS + 1, len(rows) - 2)]):
            if is_header_word(row.text, pattern) and (index == 0 or row.follows_blank):
                return index + 1
        if count := _count_rows_above_blank(rows):
            return count
        if is_numeric_column_header(rows[0].text, [row.text for row in rows[1:]]):
            return 1
    texts = [row.text for row in rows[: 4 * MAX_ROWS_ABOVE_NUMBERS]]
    numbering = find_numbering(texts)
    labels = numbering.lines if numbering and min(numbering.values) <= 1 else find_bullets(texts)
    count = next((index for index, label in enumerate(labels) if label), 0)
    is_long = len(rows) > MIN_WORKSHEET_ROWS
    if (
        is_long
        and not (labels or sheet.is_list or sheet.has_line("#"))
        and has_title_above_sentences(rows)
    ):
        return 1
    max_count = MAX_ROWS_ABOVE_NUMBERS if numbering else MAX_HEADING_ROWS
    return count if count <= max_count and all(labels[count:]) else 0


def _count_rows_above_blank(rows: Sequence[Row]) -> int:
    """Return the number of rows above the only blank line, if at most 2 and a third, else 0."""
    indexes = [index for index, row in enumerate(rows) if index and row.follows_blank]
    return indexes[0] if len(indexes) == 1 and indexes[0] <= min(2, len(rows) // 3) else 0


def strip_labels(sheet: Sheet, diagnostics: ImportDiagnostics, may_sort: bool = False) -> bool:
    """Strip bullets and numbering from the first cells. Return True if the rows were numbered.

    `may_sort` allows sorting by the numbers. Without it, the caller has applied any `sort_by`.
    """
    choices = diagnostics.choices
    is_sorted = choices.sort_by is not None and not may_sort
    contents = find_bullets([row.text for row in sheet.rows])
    if contents and not choices.keep_numbering:
        for row, content in zip(sheet.rows, contents, strict=True):
            row.cells[0] = strip_padding(content or "") or row.text
        diagnostics.add_notice("bullets")
    rows = [row for row in sheet.rows if not row.tied or is_sorted]
    numbering = find_numbering([row.text for row in rows])
    if (contents or numbering) and not choices.keep_numbering:
        diagnostics.add_offer("keep_numbering", keep_numbering=True)
    if not numbering:
        # In "1 egg, 2 larva", only the author knows whether the numbers are quantities.
        starts_with_number = (
            re.match(rf"{number}\s*+[^\W\d]", row.text) for number, row in enumerate(rows, start=1)
        )
        if all(starts_with_number) and len({row.text[1:] for row in rows[:9]}) > 1:
            diagnostics.add_notice("numbers_kept")
        return False
    if sheet.has_parts:
        is_sorted = True
    elif may_sort and find_first_descent(numbering.values) and all(numbering.lines):
        is_sorted = choices.sort_by == 0
        if is_sorted:
            cells = {row: row.text for row in rows}
            sort_rows(sheet, cells, numbering.numbered_lines[0].label, diagnostics)
        else:
            diagnostics.add_offer("sort_numbers", sort_by=0)
    if not choices.keep_numbering:
        _strip_numbers(sheet, rows, numbering, is_sorted, diagnostics)
    return True


def _strip_numbers(
    sheet: Sheet,
    rows: Sequence[Row],
    numbering: Numbering,
    is_sorted: bool,
    diagnostics: ImportDiagnostics,
) -> None:
    """Strip `numbering` from `rows`, dropping rows that hold only a number.

    Raises PuzzleError if a number is missing, or is out of order and `is_sorted` is False.
    """
    pairs = list(zip(rows, numbering.lines, strict=True))
    # With `header=False`, the first row is an item even if it has no number.
    start = 1 if diagnostics.choices.header is False else 0
    unnumbered = [row for row, numbered in pairs[start:] if not numbered]
    for row in unnumbered:
        if not numbering.is_bare_label(row.text):
            raise PuzzleError("number_missing", row.line, text=truncate_text(row.text))
    sheet.remove_with_notice(unnumbered, diagnostics)
    if not is_sorted:
        numbers = {row: numbered.value for row, numbered in pairs if numbered}
        if index := find_first_descent(numbering.values):
            raise PuzzleError(
                "numbers_unsorted",
                list(numbers)[index].line,
                label=numbering.numbered_lines[index].label.strip(),
                above=numbering.numbered_lines[index - 1].label.strip(),
            )
        tie_equal_rows(numbers, diagnostics)
    for row in sheet.rows:
        row.cells[0] = strip_padding(numbering.strip_label(row.text))
        for index, (line_number, text) in enumerate(row.trailing_lines):
            if text.startswith("="):  # A number is optional on a tied item.
                item = numbering.strip_label(text[1:].lstrip())
                row.trailing_lines[index] = Line(line_number, f"= {item}")
    diagnostics.add_notice("numbering", label=numbering.numbered_lines[0].label.strip())
