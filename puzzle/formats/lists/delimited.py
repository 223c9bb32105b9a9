"""CSV and TSV files. The delimiter is detected, since it depends on the spreadsheet's locale."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from puzzle import limits
from puzzle.errors import PuzzleError

_DELIMITERS = "\t;,|"
_EXCEL_DELIMITER_HINT = re.compile(r'"?sep=([^\w\n"])"?[,;\t]*+\n')
# Exporters write ="007" to stop Excel from converting 007 to 7.
_TEXT_FORMULA = re.compile(r'\A="([^"]*+)"\Z')
_DECIMAL_COMMAS = re.compile(r"[^,\d]*+(?:\d++(?:,\d\d?)?[^,\d]?\s++-?)++")
# Chatbots wrap CSV in a code fence. Stricter than `is_fence`, which would match a row like ```a,b.
_WRAPPER_LINE = re.compile(r"^```\w*+$", re.MULTILINE)

Record = tuple[int, list[str]]  # the number of a row's first line, and its cells

csv.field_size_limit(4 * limits.MAX_TEXT_BYTES)  # A cell may hold a picture as a data URL.


def read_rows(text: str, default_delimiter: str) -> list[list[str]]:
    """Return the rows of `text`, including blank ones so that line numbers match the file."""
    text = _WRAPPER_LINE.sub("", text) if "```" in text else text
    if hint := _EXCEL_DELIMITER_HINT.match(text):
        delimiter = hint[1]
        text = text[hint.end() - 1 :]
    else:
        delimiter = _detect_delimiter(text[:20_000], default_delimiter)
    records = list(read_records(text, delimiter))
    _check_widths(records, delimiter)
    if '="' not in text:
        return [cells for _, cells in records]
    return [[_TEXT_FORMULA.sub(r"\1", cell) for cell in cells] for _, cells in records]


def _detect_delimiter(sample: str, default: str) -> str:
    """Return the delimiter that gives most rows one width. A title row misleads `csv.Sniffer`."""
    scores = {delimiter: _score_delimiter(sample, delimiter) for delimiter in _DELIMITERS}
    best = max(_DELIMITERS, key=scores.__getitem__)
    if scores[best] >= 0.5:
        return "\t" if best == "," and _DECIMAL_COMMAS.fullmatch(sample + "\n") else best
    # Falling back to a tab leaves lines of prose unsplit.
    return default if scores[default] or default not in sample else "\t"


def _score_delimiter(sample: str, delimiter: str) -> float:
    """Return the fraction of non-blank rows that have the most common width above 1."""
    reader = csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True)
    rows = [row for row in reader if len(row) > 1 or any(row)]
    widths = [len(row) for row in rows if len(row) > 1]
    # A delimiter that is always followed by a space, and is only on some lines, is punctuation.
    is_spaced = delimiter != "\t" and sample.count(delimiter) == sample.count(f"{delimiter} ")
    if not widths or (is_spaced and len(widths) < 0.75 * len(rows)):
        return 0
    return max(Counter(widths).values()) / len(rows)


def read_records(text: str, delimiter: str) -> Iterator[Record]:
    """Yield the records of `text`. Raises PuzzleError for malformed quoting."""
    # Spaces after a closing quote are padding, which `csv` rejects in strict mode.
    text = re.sub(rf'" ++(?={re.escape(delimiter)}|\n|\Z)', '"', text)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line_number = 1
    try:
        for cells in reader:
            yield line_number, cells
            line_number = reader.line_num + 1
    except csv.Error as error:
        raise PuzzleError("csv_quote", line_number) from error


def split_fields(line: str, delimiter: str) -> list[str]:
    """Split `line` as one CSV record, or at every `delimiter` if it is not a valid record."""
    try:
        [(_, cells)] = read_records(line, delimiter)
    except PuzzleError, ValueError:
        cells = line.split(delimiter)
    return cells


def _check_widths(records: Sequence[Record], delimiter: str) -> None:
    """Raise PuzzleError for a row wider than the others, which has a `delimiter` inside a cell."""
    widths = [len(cells) for _, cells in records if len(cells) > 1]
    if len(widths) < 3:
        return
    counts = Counter(widths)
    expected_width = max(widths[0], max(counts, key=counts.__getitem__))
    for line_number, cells in records:
        if any(cells[expected_width:]) and delimiter != "\t":
            raise PuzzleError(
                "csv_ragged", line_number, cells=len(cells), expected=expected_width, sign=delimiter
            )
