"""Tab-separated cells, in the format that spreadsheets write to the clipboard."""

import re
from collections.abc import Iterable, Iterator, Sequence

from puzzle.formats.lists import delimited
from puzzle.formats.text.lexer import normalize_newlines

_CELL_WITH_QUOTE = re.compile(r'(?<![^\t\n]) *+(?:"((?:[^"]++|"")*+)" *+(?![^\t\n])|"[^\t\n]*+)')
_SYNTAX_PREFIX = re.compile(r'"|[>=]\s|[＞＝]|\\(?![A-Za-z])')


def read_cells(text: str) -> Iterator[delimited.Record]:
    """Yield the records of `text`, unquoting only the cells that needed quotes.

    A spreadsheet copies the cell "Hello" unchanged, so those quotes are content.
    """

    def to_csv(cell: re.Match[str]) -> str:
        is_quoted = cell[1] and ('"' in cell[1] or _needs_quotes(cell[1]))
        return cell[0] if is_quoted else _quote_cell(cell[0])

    return delimited.read_records(_CELL_WITH_QUOTE.sub(to_csv, text) if '"' in text else text, "\t")


def write_cell_row(row: Iterable[str]) -> str:
    cells = (normalize_newlines(cell).strip() for cell in row)
    quoted = (_quote_cell(cell) if _needs_quotes(cell) else cell for cell in cells)
    return "\t".join(quoted).rstrip("\t")


def join_cell_rows(lines: Sequence[str]) -> str:
    """Join `lines`, appending tabs if they have none, since the importer detects cells by tabs."""
    has_tab = any("\t" in line.lstrip("\t") for line in lines)
    rows = (line if has_tab or line[:1] in "#@" else f"{line}\t" for line in lines)
    return "\n".join(rows).rstrip("\n")


def _needs_quotes(cell: str) -> bool:
    return "\t" in cell or "\n" in cell or bool(_SYNTAX_PREFIX.match(cell))


def _quote_cell(cell: str) -> str:
    return '"{}"'.format(cell.replace('"', '""'))
