"""Streaming reader for .xlsx workbooks.

openpyxl's readers cannot yield progress, allocate every empty cell, and drop visibility, so only
its conversion utilities are used. Memory use is proportional to the non-empty cells.
"""

import re
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import NamedTuple
from xml.etree.ElementTree import Element

from openpyxl.utils import column_index_from_string, get_column_letter
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_ISO8601, to_excel
from openpyxl.utils.escape import unescape

from puzzle import limits
from puzzle.core.tasks import Task
from puzzle.errors import PuzzleError, truncate_text
from puzzle.formats.files.archive import MAX_UNPACKED_BYTES, convert_parse_errors, create_size_error
from puzzle.formats.files.cell_text import BUILT_IN_FORMATS, Cell, create_number_cell
from puzzle.formats.files.office_package import OfficePackage
from puzzle.formats.files.readers import InputFile
from puzzle.formats.lists import Notice, Source
from puzzle.formats.lists.cells import join_cell_rows, write_cell_row
from puzzle.formats.lists.headers import MAX_COLUMNS
from puzzle.formats.lists.rows import MAX_ROWS

_MAX_EMPTY_ROWS = 20
_EMPTY_ROW_SIZE = 10  # The memory cost of an empty row's list object, in cells.
_LAST_COLUMN = 16_384
_TRUE_VALUES = ("1", "true")
_EMPTY_CELL = Cell("")
# "Instructions" is not included, since a sheet of that name may hold steps to put in order.
_README_SHEET_NAME = re.compile(
    r"\W*+(?:read[ _-]?me(?: first)?|how to use|about|はじめに|使い方|説明|お読みください)\W*+",
    re.IGNORECASE,
)


class Worksheet(NamedTuple):
    name: str
    rows: list[list[Cell]]
    notices: tuple[Notice, ...]


def read_sources(file: InputFile) -> Task[list[Source]]:
    """Return a source for each worksheet. Raises PuzzleError."""
    sources = []
    for sheet in (yield from read_sheets(file.data)):
        sources.append((yield from _create_sheet_source(sheet)))
    return sources


def _create_sheet_source(sheet: Worksheet) -> Task[Source]:
    """Serialize `sheet` as rows of text, with numeric values keyed by line number and cell text."""
    lines = []
    values: dict[tuple[int, str], float | datetime] = {}
    line_number = 1
    for row in sheet.rows:
        lines.append(write_cell_row(cell.text for cell in row))
        values |= {
            (line_number, cell.text.strip()): cell.value for cell in row if cell.value is not None
        }
        line_number += lines[-1].count("\n") + 1
        yield 1
    return Source(sheet.name, join_cell_rows(lines), sheet.notices, values=values)


def read_sheets(data: bytes) -> Task[list[Worksheet]]:
    """Return the visible worksheets, except a Read me sheet beside others.

    A sheet that is too large or has a formula without a cached result is skipped with a notice. Its
    PuzzleError is raised only if no other sheet has rows.
    """
    sheets = []
    skip_notices = []
    errors = []
    with convert_parse_errors():
        reader = _WorkbookReader(data)
        for entry in (yield from reader.read_sheet_entries()):
            if entry.is_hidden:
                skip_notices.append(Notice("sheet_hidden", {"sheet": truncate_text(entry.name)}))
                continue
            try:
                sheets.append((yield from _read_sheet(reader, entry)))
            except PuzzleError as error:
                if error.code not in ("sheet_too_large", "formula_unsaved"):
                    raise
                errors.append(error)
                skip_notices.append(Notice("sheet_unread", {"sheet": truncate_text(entry.name)}))
    if errors and not any(sheet.rows for sheet in sheets):
        raise errors[0]
    readme_sheets = [sheet for sheet in sheets if _README_SHEET_NAME.fullmatch(sheet.name)]
    list_sheets = [sheet for sheet in sheets if not _README_SHEET_NAME.fullmatch(sheet.name)]
    if any(sheet.rows for sheet in list_sheets):
        sheets = list_sheets
        skip_notices += (
            Notice("sheet_readme", {"sheet": truncate_text(sheet.name)}) for sheet in readme_sheets
        )
    return [sheet._replace(notices=(*sheet.notices, *skip_notices)) for sheet in sheets]


def read_text(data: bytes) -> Task[str]:
    """Return the text of all cells, one per line, including hidden cells and oversized sheets."""
    lines: list[str] = []
    with convert_parse_errors():
        reader = _WorkbookReader(data)
        for entry in (yield from reader.read_sheet_entries()):
            yield from reader.package.parse_part(
                entry.part, {"row/c": lambda element: lines.append(reader.read_cell(element).text)}
            )
    return "\n".join(filter(None, lines))


class _SheetEntry(NamedTuple):
    name: str
    part: str
    is_hidden: bool


class _WorkbookReader:
    """Reads the archive's parts, and holds the strings and formats that all sheets share."""

    def __init__(self, data: bytes) -> None:
        self.package = OfficePackage(data)
        self._size_budget = MAX_UNPACKED_BYTES
        self._strings: list[Cell] = []
        self._formats: list[str] = []  # format codes by style index
        self._epoch = WINDOWS_EPOCH

    def read_sheet_entries(self) -> Task[list[_SheetEntry]]:
        """Load the shared strings, formats and epoch, and return the list of worksheets."""
        workbook_part = yield from self.package.find_main_part()
        relationships = yield from self.package.read_relationships(workbook_part)
        for part_type, part in relationships.values():
            if part_type == "sharedStrings":
                yield from self.package.parse_part(
                    part, {"sst/si": lambda element: self._strings.append(_parse_string(element))}
                )
            elif part_type == "styles":
                yield from self._read_formats(part)
        entries: list[_SheetEntry] = []

        def add_sheet_entry(sheet: Element) -> None:
            relationship = next(value for key, value in sheet.items() if key.endswith(":id"))
            part_type, part = relationships[relationship] if relationship else ("macros", "")
            if part_type == "worksheet":
                is_hidden = sheet.get("state", "visible") != "visible"
                entries.append(_SheetEntry(sheet.attrib["name"], part, is_hidden))

        def set_epoch(settings: Element) -> None:
            self._epoch = MAC_EPOCH if settings.get("date1904") in _TRUE_VALUES else WINDOWS_EPOCH

        yield from self.package.parse_part(
            workbook_part, {"sheets/sheet": add_sheet_entry, "workbook/workbookPr": set_epoch}
        )
        return entries

    def _read_formats(self, part: str) -> Task[None]:
        codes = dict(BUILT_IN_FORMATS)

        def add_code(entry: Element) -> None:
            codes[int(entry.attrib["numFmtId"])] = entry.attrib["formatCode"]

        def add_style(style: Element) -> None:
            self._formats.append(codes.get(int(style.get("numFmtId", 0)), "General"))

        yield from self.package.parse_part(
            part, {}, {"numFmts/numFmt": add_code, "cellXfs/xf": add_style}
        )

    def read_cell(self, element: Element) -> Cell:
        cell = self._parse_cell(element) if len(element) else _EMPTY_CELL
        self.consume_budget(len(cell.text))  # Many cells can reference one long shared string.
        return cell

    def _parse_cell(self, element: Element) -> Cell:
        cell_type = element.get("t", "n")
        value = element.findtext("v")
        inline = element.find("is")
        if inline is not None:
            return _parse_string(inline)
        if not value:
            return _EMPTY_CELL
        if cell_type == "s":
            return self._strings[int(value)]
        if cell_type == "b":
            return Cell(str(value in _TRUE_VALUES).upper())
        if cell_type not in ("n", "d"):
            return Cell(unescape(value).strip())
        is_iso_date = cell_type == "d"
        number = to_excel(from_ISO8601(value), self._epoch) if is_iso_date else float(value)  # type: ignore[no-untyped-call]
        style = int(element.get("s") or 0)
        code = self._formats[style] if style < len(self._formats) else "General"
        return create_number_cell(number, code, self._epoch)

    def consume_budget(self, size: int) -> None:
        """Subtract `size` from the output budget. Raises PuzzleError when it is exhausted."""
        self._size_budget -= size
        if self._size_budget < 0:
            raise create_size_error()


def _parse_string(element: Element) -> Cell:
    """Join plain or rich text runs. The furigana in `rPh` elements is omitted."""
    runs = (
        *element.findall("t"),
        *(text_element for run in element.findall("r") for text_element in run.findall("t")),
    )
    return Cell(unescape("".join(run.text or "" for run in runs)).strip())


def _read_sheet(reader: _WorkbookReader, entry: _SheetEntry) -> Task[Worksheet]:
    grid = _SheetGrid(truncate_text(entry.name), reader.read_cell)
    on_start = {"cols/col": grid.on_column_range, "sheetData/row": grid.on_row_start}
    yield from reader.package.parse_part(entry.part, {"row/c": grid.on_cell}, on_start)
    # Hidden rows are not displayed as gaps, so they must not become empty rows.
    rows = _build_rows(grid.cells_by_row, sorted(grid.columns), omit_gaps=grid.has_hidden_cells)
    reader.consume_budget(sum(len(row) or _EMPTY_ROW_SIZE for row in rows))
    return Worksheet(entry.name, rows, (Notice("cells_hidden"),) if grid.has_hidden_cells else ())


class _SheetGrid:
    """Collects visible cells. A row or cell without an address follows the previous one."""

    def __init__(self, name: str, read_cell: Callable[[Element], Cell]) -> None:
        self._name = name
        self._read_cell = read_cell
        self.cells_by_row: dict[int, dict[int, Cell]] = {}
        self.columns: set[int] = set()
        self.has_hidden_cells = False
        self._row = 0
        self._column = 0
        self._row_is_hidden = False
        self._hidden_column_mask = 0  # bit n is set if column n is hidden

    def on_column_range(self, span: Element) -> None:
        if span.get("hidden") in _TRUE_VALUES:
            first, last = (min(int(span.attrib[end]), _LAST_COLUMN) for end in ("min", "max"))
            self._hidden_column_mask |= (2 << last) - (1 << min(first, last))

    def on_row_start(self, row: Element) -> None:
        self._row = int(row.get("r", self._row + 1))
        self._column = 0
        self._row_is_hidden = row.get("hidden") in _TRUE_VALUES

    def on_cell(self, element: Element) -> None:
        if address := element.get("r"):
            self._column = column_index_from_string(address.rstrip("0123456789"))
        else:
            self._column += 1
        if not len(element):
            return
        cell = self._read_cell(element)
        # An empty string is a valid formula result, identified by the cell type.
        has_result = element.findtext("v") or element.get("t") in ("str", "inlineStr")
        is_unsaved = not has_result and element.find("f") is not None
        if not (cell.text or is_unsaved):
            return
        if self._row_is_hidden or self._hidden_column_mask >> self._column & 1:
            self.has_hidden_cells = True
            return
        if is_unsaved:
            address = f"{get_column_letter(self._column)}{self._row}"
            raise PuzzleError("formula_unsaved", sheet=self._name, cell=address)
        if self._row not in self.cells_by_row or self._column not in self.columns:
            self._extend_grid()
        self.cells_by_row[self._row][self._column] = cell

    def _extend_grid(self) -> None:
        """Add the current row and column. Raises PuzzleError if the sheet becomes too large."""
        self.cells_by_row.setdefault(self._row, {})
        self.columns.add(self._column)
        # A list is vertical or horizontal, so only one dimension may be large.
        shorter, longer = sorted((len(self.cells_by_row), len(self.columns)))
        if shorter > MAX_COLUMNS or longer > MAX_ROWS:
            raise PuzzleError("sheet_too_large", sheet=self._name, maximum=limits.MAX_ITEMS)


def _build_rows(
    cells_by_row: Mapping[int, Mapping[int, Cell]], columns: list[int], omit_gaps: bool
) -> list[list[Cell]]:
    """Return dense rows with the given `columns`.

    Unless `omit_gaps` is set, up to `_MAX_EMPTY_ROWS` consecutive empty rows are preserved, so that
    line numbers equal row numbers and a title stays separate from the list.
    """
    rows: list[list[Cell]] = []
    previous_row_number = 0
    for row_number in sorted(cells_by_row):
        gap = 0 if omit_gaps else min(row_number - previous_row_number - 1, _MAX_EMPTY_ROWS)
        rows += [[] for _ in range(gap)]
        rows.append([cells_by_row[row_number].get(column, _EMPTY_CELL) for column in columns])
        previous_row_number = row_number
    return rows
