"""Parses cells as numbers, dates or words, and sorts rows by those values."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import pairwise, takewhile
from math import inf

from puzzle.errors import PuzzleError, truncate_text
from puzzle.formats.lists.diagnostics import ImportDiagnostics
from puzzle.formats.lists.labels import find_numbering, parse_serial_numbers
from puzzle.formats.lists.models import Source
from puzzle.formats.lists.rows import MAX_ROWS, Row, Sheet

type SortKey = tuple[tuple[float, ...], str]  # (magnitude, unit), or ((), word)

_MONTH = re.compile(
    r"\b(?:(jan(?:uary)?)|(feb(?:ruary)?)|(mar(?:ch)?)|(apr(?:il)?)|(may)|(june?)|(july?)"
    r"|(aug(?:ust)?)|(sep(?:t|tember)?)|(oct(?:ober)?)|(nov(?:ember)?)|(dec(?:ember)?))\b\.?"
)
_AROUND_MONTH = re.compile(r"[ -]*+(?:(\d\d?)(?:st|nd|rd|th)?\b)?[ ,-]*+(\d{3,4})?")
# Only year-month-day order is accepted, since other numeric date formats are ambiguous.
_DATE = re.compile(
    r"\d{3,4}(?:[-/.]\d\d?[-/.]\d\d?|[-/]\d\d?|年\d\d?月(?:\d\d?日)?)(?:[ t]\d\d?(?::\d\d){1,2})?"
)
_YEAR_LAST_DATE = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})")
_CENTURY = re.compile(r"(\d\d?)(?:世紀|(?:st|nd|rd|th)[ -]c)")
_DAY_OR_TIME = re.compile(r"\d\d?(?:(月)(?:\d\d?日)?|(?::\d\d){1,2})")
_YEAR_DOT_MONTH = re.compile(r"[12]\d{3}\.(?:0?[1-9]|1[0-2])")
_FACTORS = {"千": 1e3, "万": 1e4, "億": 1e8, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_AMOUNT = re.compile(
    r"(?:ca?\.|約|about)? ?(?P<before>\D{0,8}?) ?(?P<minus>[-−]?)"
    r"(?P<number>(?:\d{1,3}(?:,\d{3}){1,6}|\d{1,20})(?:\.\d{1,20})?)(?:st|nd|rd|th)?"
    rf"(?:年? ?[-–~〜] ?\d{{1,4}})? ?(?P<factor>{'|'.join(_FACTORS)})?(?P<after>\D{{0,20}})"
)
_BCE = re.compile(r"紀元前|^前|\bb\.?c\.?e?\b\.?")
_YEAR_WORDS = re.compile(r"\b(?:a\.?d|c\.?e)\b\.?|西暦|年代?|頃|ごろ|^ s$|[ –~〜-]")
_AGO_UNITS = ("yearsago", "yearago", "前", "mya")
_YEAR_BEFORE_ERA = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018}
JAPANESE_ERAS = "|".join(_YEAR_BEFORE_ERA)
_ERA_YEAR = re.compile(rf"({JAPANESE_ERAS}) ?(?:(\d\d?)|元)(?!\d)年?")


def _extract_numbers(text: str) -> tuple[float, ...]:
    return tuple(map(float, re.findall(r"\d+", text)))


def _convert_era_year(match: re.Match[str]) -> str:
    return f"{_YEAR_BEFORE_ERA[match[1]] + int(match[2] or 1)}年"


@lru_cache(maxsize=2 * MAX_ROWS)  # Checking the order of a column parses each cell three times.
def _parse_quantity(cell: str) -> SortKey | None:
    """Parse `cell` as a number, year, date or time, or return None.

    The unit is "" for years and full dates, "月" for dates without a year, and ":" for times.
    """
    if cell.isdecimal() and len(cell) <= 20:
        return (float(cell),), ""
    text = unicodedata.normalize("NFKC", cell).casefold() if len(cell) < 60 else ""
    text = _ERA_YEAR.sub(_convert_era_year, text)
    if day_or_time := _DAY_OR_TIME.fullmatch(text):
        return _extract_numbers(text), day_or_time[1] or ":"
    if _DATE.fullmatch(text):
        return _extract_numbers(text), ""
    if month := _MONTH.search(text):
        day_and_year = _AROUND_MONTH.fullmatch(_MONTH.sub("", text, count=1))
        if not day_and_year:
            return None
        day, year = day_and_year.groups()
        month_and_day = (month.lastindex or 0, *_extract_numbers(day or ""))
        return ((float(year), *month_and_day), "") if year else (month_and_day, "月")
    amount = _AMOUNT.fullmatch(text)
    if not amount:
        return None
    unit, bce_count = _BCE.subn("", f"{amount['before']} {amount['after']}")
    unit = _YEAR_WORDS.sub("", unit)
    magnitude = float(amount["number"].replace(",", "")) * _FACTORS.get(amount["factor"], 1)
    if amount["minus"] or bce_count or unit in _AGO_UNITS:
        magnitude = -magnitude
    return (magnitude,), unit


def is_full_date(cell: str) -> bool:
    """Return True if `cell` is a date with a year and a month, such as "3 March 1990"."""
    key = _parse_quantity(cell)
    return key is not None and len(key[0]) > 1 and not key[1]


def join_date_parts(year: str, parts: Sequence[str]) -> str:
    """Return `year` with the month and day in `parts` as one date, if it is a plain year."""
    year_key = _parse_quantity(year) if parts else None
    if not year_key or year_key[1] or len(year_key[0]) > 1 or not 100 <= year_key[0][0] <= 9999:
        return year
    keys = takewhile(bool, map(_parse_quantity, parts))
    numbers = [number for key in keys if key for number in key[0]]
    if not numbers or max(numbers) > 31:
        return year
    return "-".join(str(int(number)) for number in (*year_key[0], *numbers[:2]))


def _parse_year_last_dates(texts: Sequence[str]) -> list[SortKey | None]:
    """Parse dates such as 16/10/1962. Return [] unless a value over 12 shows which is the day."""
    matches = list(map(_YEAR_LAST_DATE.fullmatch, texts))
    day_groups = {group for match in matches if match for group in (1, 2) if int(match[group]) > 12}
    if len(day_groups) != 1:
        return []
    [day] = day_groups
    return [
        ((int(match[3]), int(match[3 - day]), int(match[day])), "") if match else None
        for match in matches
    ]


def find_odd_dates(cells: Mapping[Row, str], source: Source) -> list[Row]:
    """Return the rows whose cell is empty or not a date, if most filled `cells` are dates."""
    if any((key := _parse_quantity(cell)) and key[1] == "月" for cell in cells.values()):
        return []  # Among months, another word is more likely a typo.
    odd_rows = [row for row, cell in cells.items() if not is_date(row, cell, source)]
    odd_count = sum(bool(cells[row]) for row in odd_rows)
    date_count = len(cells) - len(odd_rows)
    if date_count < 2 or date_count <= odd_count:
        return []
    # A plain number, such as the year 57, is comparable though it is not evidently a date.
    keys = {row: _parse_quantity(cells[row]) for row in odd_rows}
    return [row for row, key in keys.items() if not key or key[1]]


def _estimate_year(cell: str) -> SortKey | None:
    """Return the middle of the century in `cell`, or else its first year, or None."""
    text = unicodedata.normalize("NFKC", cell[:60]).casefold()
    sign = -1 if _BCE.search(text) else 1
    if century := _CENTURY.search(text):
        return (sign * (100 * int(century[1]) - 50),), ""
    year = re.search(r"(?<!\d)\d{3,4}(?!\d)", text)
    return ((sign * int(year[0]),), "") if year else None


def report_odd_dates(
    rows: Sequence[Row], cells: Mapping[Row, str], diagnostics: ImportDiagnostics
) -> None:
    for cell in [cells[row] for row in rows if cells[row]][:3]:
        diagnostics.add_notice("date_odd", text=truncate_text(cell))


def is_date(row: Row, cell: str, source: Source) -> bool:
    """Return True if `cell` of `row` is a year, a range of years or a date."""
    if isinstance(source.values.get((row.line, cell)), datetime):
        return True
    if _YEAR_LAST_DATE.fullmatch(cell):
        return True
    key = _parse_quantity(cell)
    if not key:
        return False
    numbers, unit = key
    if unit:
        return unit in ("月", *_AGO_UNITS)
    has_year_word = bool(re.search("(?i)b\\.?c|前|年", cell))
    is_in_year_range = numbers[0] in range(100, 2101) and "," not in cell
    return len(numbers) > 1 or has_year_word or is_in_year_range


def compute_sort_keys(cells: dict[Row, str], source: Source) -> dict[Row, SortKey]:
    """Return a sort key for each row's cell. Raises PuzzleError if they are not comparable."""
    texts = list(cells.values())
    stored_values = [source.values.get((row.line, cell)) for row, cell in cells.items()]
    numbering = find_numbering(texts)
    label_values = parse_serial_numbers(texts) or (numbering.values if numbering else [])
    keys = list(map(_parse_quantity, texts))
    if all(map(_YEAR_DOT_MONTH.fullmatch, texts)):
        keys = [(_extract_numbers(text), "") for text in texts]
    elif None not in stored_values and len(set(map(type, stored_values))) == 1:
        keys = [
            (value.timetuple()[:6] if isinstance(value, datetime) else (value or 0,), "")
            for value in stored_values
        ]
    elif year_last_dates := _parse_year_last_dates(texts):
        keys = year_last_dates
    elif len(label_values) == len(texts):
        keys = [((number,), "") for number in label_values]
    elif all(texts) and not any(keys) and not any(map(str.isdecimal, "".join(texts))):
        return {
            row: ((), unicodedata.normalize("NFKC", text[:500]).casefold())
            for row, text in cells.items()
        }
    for (row, cell), key in zip(cells.items(), keys, strict=True):
        # Units are not converted, so 900 m and 1 km are not comparable.
        if not key or not keys[0] or key[1] != keys[0][1]:
            raise PuzzleError(
                "sort_value" if cell else "sort_empty", row.line, value=truncate_text(cell)
            )
    return dict(zip(cells, filter(None, keys), strict=True))


def sort_rows(
    sheet: Sheet, cells: dict[Row, str], column_name: str, diagnostics: ImportDiagnostics
) -> None:
    """Sort `sheet` by `cells` and tie equal values.

    A tied row moves with the row above it, as does a row with no year in a column of dates.
    """
    descending = diagnostics.choices.descending
    diagnostics.add_offer("unsorted", sort_by=None, descending=False, keep_order=True)
    odd_rows = find_odd_dates(cells, diagnostics.source)
    report_odd_dates(odd_rows, cells, diagnostics)
    estimates = {row: _estimate_year(cells[row]) for row in odd_rows}
    starts = [
        index
        for index, row in enumerate(sheet.rows)
        if index == 0 or not (row.tied or (row in estimates and not estimates[row]))
    ]
    groups = [sheet.rows[start:end] for start, end in pairwise([*starts, len(sheet.rows)])]
    exact_cells = {group[0]: cells[group[0]] for group in groups if group[0] not in estimates}
    keys = compute_sort_keys(exact_cells, diagnostics.source)
    first_key: SortKey = ((inf if descending else -inf,), "")
    sort_keys = {row: estimate or first_key for row, estimate in estimates.items()} | keys
    groups.sort(key=lambda group: sort_keys[group[0]], reverse=descending)
    sheet.rows = [row for group in groups for row in group]
    tie_keys = {row: keys.get(row, row) for row in sheet.rows if not row.tied}
    tie_equal_rows(tie_keys, diagnostics)
    magnitude, _ = sort_keys[sheet.rows[0]]
    diagnostics.add_notice("sorted" if magnitude else "sorted_words", column=column_name)
    diagnostics.add_offer("reverse", descending=not descending)


def tie_equal_rows(keys: Mapping[Row, object], diagnostics: ImportDiagnostics) -> bool:
    """Tie each row whose key equals the previous row's. Return True if any row was tied.

    Nothing is tied if all keys are equal, since Markdown may number any list 1, 1, 1.
    """
    equal_rows = [row for previous, row in pairwise(keys) if keys[previous] == keys[row]]
    if not 0 < len(equal_rows) < len(keys) - 1:
        return False
    for row in equal_rows:
        row.tied = True
    diagnostics.add_notice("equal_tied")
    return True
