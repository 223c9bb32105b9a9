"""Timelines: moves the years in items to notes, and checks that the years are in order."""

import re
from collections.abc import Sequence

from puzzle.core.tasks import Task, map_in_steps
from puzzle.errors import PuzzleError
from puzzle.formats.lists.diagnostics import ImportDiagnostics
from puzzle.formats.lists.rows import Row, Sheet
from puzzle.formats.lists.values import (
    JAPANESE_ERAS,
    compute_sort_keys,
    find_odd_dates,
    report_odd_dates,
    sort_rows,
    tie_equal_rows,
)

_PREFIX = rf"(?:紀元前|西暦|前|{JAPANESE_ERAS}|B\.?C\.?|A\.?D\.?)\s?"
_SUFFIX = r"\s?(?:年(?:代|頃|ごろ)?|世紀|(?:B\.?C\.?E?|A\.?D|C\.?E)\b\.?)"
_ONE_YEAR = rf"(?:ca?\.\s?)?(?:(?:{_PREFIX})?[\d元]{{1,4}}{_SUFFIX}|{_PREFIX}\d{{1,4}}|\d{{3,4}}s?)"
_DAY = r"(?:\d{1,2}月(?:\d{1,2}日)?|[-/]\d{1,2}[-/]\d{1,2})?"
_YEAR = rf"(?P<year>{_ONE_YEAR}{_DAY}(?:\s?[-–~〜～]\s?(?:{_ONE_YEAR}|\d\d))?)"
# The year may precede the item, follow it in parentheses, or follow it after punctuation.
_DATED_ITEM_PATTERNS = (
    rf"[(（\[]?(?P<note>{_YEAR})(?:[)）\]]|\s?[:：、]|[,.]\s|\s?[-–—…]\s|\s"
    r"|(?<=[年月日])(?:には?、?|(?![\d間前後生代頃ご])))\s*+(?P<item>.+)",
    rf"(?P<item>.+)[(（](?P<note>{_YEAR}(?:,?\s[^()（）]{{1,30}})?)[)）]",
    rf"(?P<item>.+)(?:[,:]\s|\s[-–—]\s|[、，：\u3000])(?P<note>{_YEAR}(?:\s?[(（][^()（）]*+[)）])?)",
)
_MENTIONED_YEAR = re.compile(r"(?:\b(?:of|in) |[^\W\d](?=\d{4}年))(1\d{3}|20\d\d)(?!\d)")


def _match_dated_item(text: str) -> re.Match[str] | None:
    if not re.search(r"[\d元]", text):
        return None
    for pattern in _DATED_ITEM_PATTERNS:
        match = re.fullmatch(pattern, text, re.DOTALL)
        if match and any(map(str.isalpha, match["item"])):
            return match
    return None


def _is_unambiguous_year(match: re.Match[str]) -> bool:
    """Return False if the number may be an amount, as in "250 g flour" or "Mont Blanc (4808 m)"."""
    if not match["year"].isdecimal():
        return not re.fullmatch(r"\d\d?年", match["year"])
    year = int(match["year"])
    has_unit = re.match(r"\s[a-z]{1,3}\b", match.string[match.end("year") :])
    is_amount = has_unit or (year < 1000 and match["item"].islower())
    return not (is_amount or year > 2100 or year % 50 == 0)


def move_years_to_notes(sheet: Sheet, diagnostics: ImportDiagnostics, may_sort: bool) -> Task[None]:
    """If at least half of the items contain a year, move it to a note, where it reveals no order.

    `may_sort` allows sorting the rows by those years.
    """
    choices = diagnostics.choices
    if sheet.has_sentences:
        return
    row_matches = yield from map_in_steps(_match_dated_item, (row.text for row in sheet.rows))
    matches = {row: match for row, match in zip(sheet.rows, row_matches, strict=True) if match}
    if len(matches) < 2 or 2 * len(matches) < len(sheet.rows):
        yield from _report_revealing_years(sheet.rows, diagnostics)
        return
    is_varied = 2 * len({match["item"] for match in matches.values()}) > len(matches)
    year_count = sum(map(_is_unambiguous_year, matches.values()))
    is_timeline = is_varied and 3 * year_count > 2 * len(matches)
    as_notes = is_timeline if choices.years_as_notes is None else choices.years_as_notes
    diagnostics.record_choices(years_as_notes=as_notes)
    diagnostics.add_offer("years_back" if as_notes else "years_hidden", years_as_notes=not as_notes)
    if as_notes:
        for row, match in matches.items():
            row.cells = [match["item"].rstrip()]
            row.notes = [match["note"], *row.notes]
        diagnostics.add_notice("years")
    years = {row: matches[row]["year"] if row in matches else "" for row in sheet.rows}
    if may_sort and choices.sort_by == 0 and not choices.keep_order:
        first_year = next(iter(matches.values()))["year"]
        sort_rows(sheet, years, first_year, diagnostics)
    elif is_timeline:
        check_year_order(years, 0 if may_sort else None, diagnostics)


def _report_revealing_years(rows: Sequence[Row], diagnostics: ImportDiagnostics) -> Task[None]:
    """Add a notice if most items mention a year, as "Great Fire of 1666" does, in sorted order."""
    matches = yield from map_in_steps(_MENTIONED_YEAR.search, (row.text[:500] for row in rows))
    years = [match[1] for match in matches if match]
    is_sorted = years in (sorted(years), sorted(years, reverse=True))
    if len(set(years)) > 1 and 2 * len(years) > len(rows) and is_sorted:
        diagnostics.add_notice("years_revealed", year=years[0])


def check_year_order(
    years: dict[Row, str], column: int | None, diagnostics: ImportDiagnostics
) -> None:
    """Tie equal `years` if they are sorted, in either direction.

    Otherwise add an ambiguity that offers to sort by `column`, unless `column` is None.
    """
    choices = diagnostics.choices
    odd_rows = find_odd_dates(years, diagnostics.source)
    report_odd_dates(odd_rows, years, diagnostics)
    skipped_rows = set(odd_rows)
    known_years = {row: year for row, year in years.items() if year and row not in skipped_rows}
    try:
        keys = compute_sort_keys(known_years, diagnostics.source)
    except PuzzleError:
        return
    key_list = list(keys.values())
    if key_list in (sorted(key_list), sorted(key_list, reverse=True)):
        # The text is compared too, since ranges that only start in the same year are not equal.
        tie_keys = {row: (keys.get(row, row.line), year) for row, year in years.items()}
        if choices.tie_years and len(set(key_list)) > 1 and tie_equal_rows(tie_keys, diagnostics):
            diagnostics.add_offer("untie", tie_years=False)
    elif column is not None and not (choices.keep_order or choices.keep_numbering):
        table = diagnostics.table
        name = table.names[column] if table else next(iter(known_years.values()))
        keep_offer = diagnostics.create_offer("keep_order", keep_order=True)
        sort_offer = diagnostics.create_offer("sort", name, sort_by=column)
        diagnostics.add_ambiguity("sort", name, keep_offer, sort_offer)
