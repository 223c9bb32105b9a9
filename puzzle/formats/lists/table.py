"""Normalizes a list of several columns by assigning a role to each column."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from puzzle.core.tasks import Task, map_in_steps
from puzzle.errors import PuzzleError, truncate_text
from puzzle.formats.lists import headers
from puzzle.formats.lists.diagnostics import ImportDiagnostics
from puzzle.formats.lists.labels import find_first_descent, is_bullet, parse_serial_numbers
from puzzle.formats.lists.models import ColumnRole, LineRole, Table
from puzzle.formats.lists.plain import strip_labels
from puzzle.formats.lists.rows import Row, Sheet
from puzzle.formats.lists.sentences import find_sentence_columns
from puzzle.formats.lists.values import is_date, join_date_parts, sort_rows, tie_equal_rows
from puzzle.formats.lists.years import check_year_order, move_years_to_notes


class _Column(NamedTuple):
    position: int  # 0-based
    header: str
    name: str  # for messages: the header, the first cell or the column number
    content_type: Literal["serials", "dates", "numbers", "text"]


_DATE_PART_WORDS = "month|day|月|日|月日"
_LINE_ROLES: Mapping[ColumnRole, LineRole] = {"item": "item", "prompt": "question"}


def normalize_table(sheet: Sheet, diagnostics: ImportDiagnostics) -> Task[None]:
    choices = diagnostics.choices
    input_rows = list(sheet.rows)
    header = headers.extract_header(sheet, diagnostics)
    first_item_index = input_rows.index(sheet.rows[0])
    headers.drop_footer(sheet, diagnostics)
    indexes = range(len(header))
    columns = yield from map_in_steps(
        lambda index: _classify_column(index, header[index], sheet.rows, diagnostics), indexes, 1
    )
    text_columns = [column.position for column in columns if column.content_type == "text"]
    sentence_columns = (
        [] if sheet.is_list else find_sentence_columns(sheet.rows, text_columns, diagnostics)
    )
    if sentence_columns:
        item_index = sentence_columns[0]
    elif choices.column is not None and choices.column in indexes:
        item_index = choices.column
    else:
        item_index = _choose_item_column(columns, sheet.rows, diagnostics)
    yield 0
    item_indexes = (item_index, *choices.joined)
    roles = [
        _get_role(column, item_indexes, sentence_columns[1:], choices.keep_numbering)
        for column in columns
    ]
    sort_by = choices.sort_by if choices.sort_by in indexes else None
    diagnostics.record_choices(column=item_index, sort_by=sort_by)
    grid = tuple(_fit_cells(row, len(header)) for row in input_rows)
    names = tuple(column.name for column in columns)
    diagnostics.table = Table(grid, first_item_index, names, tuple(roles))
    _drop_rows_without_item(sheet, roles, diagnostics)
    if sort_by is not None:
        cells = _get_dates(sheet.rows, sort_by, columns)
        sort_rows(sheet, cells, names[sort_by], diagnostics)
    elif not sentence_columns:
        other_columns = [column for column in columns if column.position != item_index]
        _check_order(sheet.rows, other_columns, diagnostics)
    yield 0
    for index, role in enumerate(roles):
        if role in ("serial", "note") and any(row.cells[index] for row in sheet.rows):
            diagnostics.add_notice(f"{role}_column", column=names[index])
    for row in sheet.rows:
        if row.second_line:
            for number, role in zip((row.line, row.second_line), roles, strict=False):
                is_answer = role == "item" and sentence_columns
                diagnostics.line_roles[number] = (
                    "answer" if is_answer else _LINE_ROLES.get(role, "note")
                )
        row.notes = _get_cells(row, roles, "note")
        row.cells = [" ".join(_get_cells(row, roles, "item")), *_get_cells(row, roles, "prompt")]
    yield 0
    strip_labels(sheet, diagnostics)
    sheet.has_sentences = bool(sentence_columns)
    yield from move_years_to_notes(sheet, diagnostics, may_sort=False)


def _fit_cells(row: Row, width: int) -> tuple[str, ...]:
    """Return exactly `width` cells of `row`. A removed title row may have another width."""
    cells = row.cells if len(row.cells) == width else row.filled_cells
    return (*cells, *[""] * width)[:width]


def _get_cells(row: Row, roles: Sequence[ColumnRole], role: ColumnRole) -> list[str]:
    """Return the non-empty cells of `row` in the columns that have `role`."""
    pairs = zip(row.cells, roles, strict=True)
    return [cell for cell, column_role in pairs if cell and column_role == role]


def _classify_column(
    index: int, header: str, rows: Sequence[Row], diagnostics: ImportDiagnostics
) -> _Column:
    name = truncate_text(header or rows[0].cells[index] or str(index + 1))
    if _parse_serial_column(index, header, rows):
        return _Column(index, header, name, "serials")
    sample = [row for row in rows[:20] if row.cells[index]]
    date_count = sum(is_date(row, row.cells[index], diagnostics.source) for row in sample)
    if 2 * date_count > len(sample):
        return _Column(index, header, name, "dates")
    number_count = sum(bool(headers.NUMERIC.match(row.cells[index])) for row in sample)
    return _Column(index, header, name, "numbers" if 2 * number_count > len(sample) else "text")


def _get_role(
    column: _Column,
    item_indexes: Sequence[int],
    prompt_indexes: Sequence[int],
    keep_numbering: bool,
) -> ColumnRole:
    if column.position in item_indexes:
        return "item"
    if column.position in prompt_indexes:
        return "prompt"
    return "serial" if column.content_type == "serials" and not keep_numbering else "note"


def _parse_serial_column(index: int, header: str, rows: Sequence[Row]) -> dict[Row, int]:
    """Return each untied row's number if the column only numbers the rows, otherwise {}."""
    # Programs that store every number as a float write 1.0.
    labels = {row: row.cells[index].removesuffix(".0") for row in rows if not row.tied}
    cells = list(labels.values())
    has_order_header = headers.is_header_word(header, headers.ORDER_WORDS)
    if has_order_header and all(re.fullmatch(r"\d{0,9}", cell) for cell in cells):
        return {row: int(cell) for row, cell in labels.items() if cell}  # Gaps are allowed.
    if len(set(cells)) == 1 and is_bullet(cells[0]):
        return dict.fromkeys(labels, 0)
    if index > 0 and not has_order_header and (header or not _may_be_permutation(cells)):
        return {}  # Under another header, numbers are data, such as counts of moons.
    values = parse_serial_numbers(cells)
    # Under another header, letters are data, such as vitamins A, B and C.
    is_content = header and "".join(cells).isalpha()
    is_increasing = index == 0 and values[:1] <= [1] and values == sorted(set(values))
    is_permutation = sorted(values) == list(range(1, len(values) + 1))
    is_serial = not is_content and (is_increasing or is_permutation)
    return dict(zip(labels, values, strict=False)) if has_order_header or is_serial else {}


def _may_be_permutation(cells: Sequence[str]) -> bool:
    """Return False if a repeated cell or a large number rules out labels for 1 to `len(cells)`."""
    has_large_number = any(cell.isdecimal() and int(cell[:9]) > len(cells) for cell in cells)
    return not has_large_number and len(set(cells)) == len(cells)


def _choose_item_column(
    columns: Sequence[_Column], rows: Sequence[Row], diagnostics: ImportDiagnostics
) -> int:
    """Return the index of the first column that no rule excludes.

    A rule that would exclude every remaining column is skipped. Add an ambiguity if a column to
    its left was excluded only for a few repeated cells.
    """
    is_calendar = any(column.content_type == "dates" for column in columns)  # Days may be empty.
    cells = {
        column: [row.cells[column.position] for row in rows if row.cells[column.position]]
        for column in columns
    }

    def is_unique(column: _Column) -> bool:
        return 5 * len(set(cells[column])) >= 4 * len(cells[column])

    def has_item_header(column: _Column) -> bool:
        is_named = headers.is_header_word(column.header, headers.ITEM_WORDS)
        return is_named and is_unique(column) and column.content_type != "dates"

    def is_varied_text(column: _Column) -> bool:
        row_count = len(cells[column]) if is_calendar else len(rows)
        return column.content_type == "text" and 2 * len(set(cells[column])) > max(2, row_count)

    rules: Sequence[Callable[[_Column], bool]] = (
        lambda column: column.content_type != "serials",
        has_item_header,
        is_varied_text,
        lambda column: 2 * len(set(cells[column])) > len(rows),
        is_unique,
    )
    candidates = columns
    for rule in rules:
        candidates = list(filter(rule, candidates)) or candidates
    best = candidates[0]
    alternatives = list(filter(is_varied_text, columns[: best.position]))
    if alternatives and not has_item_header(best):
        alternative = alternatives[-1]
        diagnostics.add_ambiguity(
            "column",
            best.name,
            diagnostics.create_offer("column", best.name, column=best.position),
            diagnostics.create_offer("column", alternative.name, column=alternative.position),
            diagnostics.create_offer("join", column=alternative.position, joined=(best.position,)),
        )
    return best.position


def _drop_rows_without_item(
    sheet: Sheet, roles: Sequence[ColumnRole], diagnostics: ImportDiagnostics
) -> None:
    """Remove the unfilled rows of a form or calendar. Raises PuzzleError if one contains words."""
    empty_rows = [row for row in sheet.rows if not _get_cells(row, roles, "item")]
    for row in empty_rows:
        has_words = any(len(cell) > 1 and not re.search(r"\d", cell) for cell in row.filled_cells)
        if len(empty_rows) == len(sheet.rows) or _get_cells(row, roles, "prompt") or has_words:
            raise PuzzleError(
                "item_missing", row.line, text=truncate_text(" ".join(row.filled_cells))
            )
        diagnostics.add_notice("rows_empty", count=len(empty_rows))
    sheet.remove(empty_rows)


def _check_order(
    rows: Sequence[Row], columns: Sequence[_Column], diagnostics: ImportDiagnostics
) -> None:
    """Check the order of `rows` against every serial column and the first date column."""
    if not diagnostics.choices.keep_numbering:
        for column in columns:
            if column.content_type == "serials":
                _check_serial_order(rows, column, diagnostics)
    date_indexes = [column.position for column in columns if column.content_type == "dates"]
    if date_indexes:
        index = date_indexes[0]
        check_year_order(_get_dates(rows, index, columns), index, diagnostics)


def _get_dates(rows: Sequence[Row], index: int, columns: Sequence[_Column]) -> dict[Row, str]:
    """Return each row's cell in the column `index`, with the month and day columns of a year."""
    part_indexes = [
        column.position
        for column in columns
        if column.position != index and headers.is_header_word(column.header, _DATE_PART_WORDS)
    ]
    return {
        row: join_date_parts(row.cells[index], [row.cells[part] for part in part_indexes])
        for row in rows
    }


def _check_serial_order(
    rows: Sequence[Row], column: _Column, diagnostics: ImportDiagnostics
) -> None:
    """Tie rows with equal numbers. Raises PuzzleError for a missing or unsorted number."""
    diagnostics.add_offer("keep_numbering", keep_numbering=True)
    numbers = _parse_serial_column(column.position, column.header, rows)
    for row in rows:
        if not (row.tied or row.cells[column.position]):
            raise PuzzleError(
                "number_missing", row.line, text=truncate_text(" ".join(row.filled_cells))
            )
    if index := find_first_descent(list(numbers.values())):
        diagnostics.add_offer("sort", column.name, sort_by=column.position)
        raise PuzzleError("column_unsorted", list(numbers)[index].line, column=column.name)
    tie_equal_rows(numbers, diagnostics)
