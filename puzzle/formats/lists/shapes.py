"""Converts other layouts of lists and tables to one row per item."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from puzzle.core.tasks import Task
from puzzle.errors import PuzzleError, truncate_text
from puzzle.formats.lists.boilerplate import is_form_field, is_part_heading
from puzzle.formats.lists.delimited import split_fields
from puzzle.formats.lists.diagnostics import ImportDiagnostics
from puzzle.formats.lists.formulas import mask_formulas, split_outside_formulas
from puzzle.formats.lists.headers import drop_empty_columns, is_header_word
from puzzle.formats.lists.labels import find_numbering, is_bullet, is_complete, parse_serial_numbers
from puzzle.formats.lists.rows import MAX_ROWS, Sheet, strip_padding
from puzzle.formats.lists.sentences import ends_sentence, pair_lines
from puzzle.formats.text.fences import is_fence
from puzzle.formats.text.lexer import Line

_MARKDOWN_DELIMITER_ROW = re.compile(r"\|?(?:\s*+:?-++:?\s*+\|)++(?:\s*+:?-++:?)?")
# Ordered from least to most likely to occur inside an item, so "1/2, 1/3" splits at the comma.
_SEPARATORS = (
    *("→", "⇒", "➡\ufe0f", "➡", "➔", "⟶", "-->", "->", "=>", " > ", "＞", " < ", "＜", " / "),
    *("／", " | ", ";", "；", "、", "，", "،", ", ", ",", "/", "|", "・", " - ", "\u3000"),
)
_ARROWS = ("↓", "⇓", "⬇\ufe0f", "⬇", "▼", "→", "⇒", "->")
_BEFORE_NUMBER = re.compile(r"(?=[①-⑳])|(?<=\s)(?=[(（]?(?:\d{1,3}|[a-zア-コ])[.．)）](?!\d))")
_LITERAL_ITEM = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|-?[0-9][0-9.]*+)"""
_ARRAY_LITERAL = rf"(?:[\w ]{{1,40}}= ?)?\[\s*+((?:{_LITERAL_ITEM}\s*+(?:,\s*+|(?=\])))++)\];?"
_LITERAL_ESCAPE = re.compile(r"""\\(?:u([0-9a-fA-F]{4})|(["'\\/n]))""")


def normalize_layout(sheet: Sheet, diagnostics: ImportDiagnostics) -> Task[None]:
    sheet.remove([row for row in sheet.rows if is_fence(row.text)])
    _split_markdown_table(sheet)
    _drop_boilerplate(sheet, diagnostics)
    yield 0
    _unquote_cells(sheet)
    _join_labels(sheet)
    if not sheet.has_cells:
        _split_csv(sheet, diagnostics)
    if not sheet.rows or sheet.has_line("\\"):
        return
    _transpose_horizontal_list(sheet, diagnostics)
    if drop_empty_columns(sheet.rows) > 1:
        return
    if not sheet.has_line("="):
        _drop_arrows(sheet, diagnostics)
        _split_array_literal(sheet, diagnostics)
        _split_at_numbers(sheet, diagnostics)
    yield 0
    if len(sheet.rows) > 1 or diagnostics.choices.shape == "sentences":
        if not sheet.is_list:
            pair_lines(sheet, diagnostics)
    elif not sheet.has_line("="):
        _split_at_separator(sheet, diagnostics)


def _drop_boilerplate(sheet: Sheet, diagnostics: ImportDiagnostics) -> None:
    """Remove a few name lines and score boxes, and the part headings among sentences."""
    if diagnostics.choices.keep_numbering:
        return
    fields = [row for row in sheet.rows if is_form_field(" ".join(row.filled_cells))]
    if 2 * len(fields) < len(sheet.rows):
        sheet.remove_with_notice(fields, diagnostics)
    parts = [row for row in sheet.rows if len(row.filled_cells) == 1 and is_part_heading(row.text)]
    if not parts or parts == sheet.rows[:1]:
        return
    sentence_count = sum(any(map(ends_sentence, row.cells)) for row in sheet.rows)
    if sentence_count >= 2 * len(parts) and 2 * sentence_count > len(sheet.rows):
        sheet.remove_with_notice(parts, diagnostics)
        sheet.has_parts = True


def _split_markdown_table(sheet: Sheet) -> None:
    """If there is a Markdown delimiter row, remove it and split rows without tabs at `|`."""
    delimiter_rows = [row for row in sheet.rows[1:5] if _MARKDOWN_DELIMITER_ROW.fullmatch(row.text)]
    if not delimiter_rows:
        return
    if not sheet.has_cells:
        for row in sheet.rows:
            cells = re.split(r"(?<!\\)\|", row.text.removeprefix("|"))
            row.cells = [strip_padding(cell).replace("\\|", "|") for cell in cells]
    sheet.remove([*delimiter_rows, *(row for row in sheet.rows if not row.filled_cells)])
    sheet.has_cells = True
    sheet.has_header = True


def _unquote_cells(sheet: Sheet) -> None:
    """Unquote a table in which every cell is quoted, as some programs export it."""
    is_table = any(len(row.filled_cells) > 1 for row in sheet.rows[1:])
    cells = (cell for row in sheet.rows for cell in row.filled_cells)
    if is_table and all(re.fullmatch('"[^"]*+"', cell) for cell in cells):
        for row in sheet.rows:
            row.cells = [strip_padding(cell[1:-1]) for cell in row.cells]
        sheet.remove([row for row in sheet.rows if not row.filled_cells])


def _join_labels(sheet: Sheet) -> None:
    """Merge a column of numbers or bullets into the items, since Word puts a tab after each."""
    split_rows = [cells for row in sheet.rows if len(cells := row.filled_cells) > 1]
    labels = [cells[0] for cells in split_rows]
    # Numbers without punctuation come from a spreadsheet, where they may be the items.
    is_numbered = not any(map(str.isalnum, labels)) and parse_serial_numbers(labels)
    if set(map(len, split_rows)) == {2} and (is_numbered or all(map(is_bullet, labels))):
        for row in sheet.rows:
            # Word's second-level bullet "o" is recognised only before a tab, so it is replaced.
            text = re.sub("^o\t", "◦\t", "\t".join(row.filled_cells))
            row.cells = [text.replace("\t", " ", 1)]
        sheet.has_cells = False


def _split_csv(sheet: Sheet, diagnostics: ImportDiagnostics) -> None:
    """Split rows at commas or semicolons, but only if a header shows that the lines are CSV."""
    if len(sheet.rows) <= 2:
        return
    for delimiter in ",;":
        header = split_fields(sheet.rows[0].text, delimiter)
        if len(header) < 2 or not any(map(is_header_word, header)):
            continue
        table = [list(map(strip_padding, split_fields(row.text, delimiter))) for row in sheet.rows]
        is_prose = f"{delimiter} " in sheet.rows[0].text and not all(map(is_header_word, header))
        if not is_prose and all(len(cells) == len(header) and any(cells) for cells in table):
            for row, cells in zip(sheet.rows, table, strict=True):
                row.cells = cells
            sheet.has_cells = True
            diagnostics.add_notice("split_columns", separator=delimiter)
            return


def _transpose_horizontal_list(sheet: Sheet, diagnostics: ImportDiagnostics) -> None:
    """Transpose a list that is in one row, optionally below titles and a row of serial numbers."""
    *upper_rows, item_row = sheet.rows
    items = item_row.filled_cells
    if len(items) < (3 if upper_rows else 2) or len(upper_rows) > 2:
        return
    title_count = sum(len(row.filled_cells) == 1 for row in upper_rows)
    if title_count == len(upper_rows):
        if all(map(is_header_word, items)):
            raise PuzzleError("header_only", item_row.line)
        sheet.extract_headings(title_count, diagnostics)
        sheet.replace_rows([Line(item_row.line, item) for item in items])
        diagnostics.add_notice("across")
    elif title_count == len(upper_rows) - 1 and len(items) < MAX_ROWS:
        label_row = upper_rows[-1]
        labels = label_row.filled_cells
        if len(labels) != len(items):
            return
        if parse_serial_numbers(labels[1:] if is_header_word(labels[0]) else labels):
            sheet.extract_headings(title_count, diagnostics)
            sheet.rows = [
                replace(item_row, cells=[label, item], notes=[], trailing_lines=[])
                for label, item in zip(labels, items, strict=True)
            ]
            sheet.rows[-1].trailing_lines = label_row.trailing_lines + item_row.trailing_lines
            diagnostics.add_notice("across")


def _drop_arrows(sheet: Sheet, diagnostics: ImportDiagnostics) -> None:
    """Remove an arrow that separates all consecutive items, since it would reveal the last one."""
    texts = [row.text for row in sheet.rows]
    if len(texts) < 3 or diagnostics.choices.keep_numbering:
        return
    arrow = next((candidate for candidate in _ARROWS if _is_separated_by(texts, candidate)), "")
    if not arrow:
        return
    for row in sheet.rows:
        row.cells = [_strip_arrow(row.text, arrow)]
    sheet.remove([row for row in sheet.rows if not row.text])
    diagnostics.add_notice("arrows")
    diagnostics.add_offer("keep_arrows", keep_numbering=True)


def _is_separated_by(texts: Sequence[str], arrow: str) -> bool:
    """Return True if one `arrow` separates every two items, on its own line or on either item's."""
    if texts[0].startswith(arrow) or texts[-1].endswith(arrow):
        return False
    if all(text == arrow for text in texts[1::2]):
        items = texts[::2]
    elif all(upper.endswith(arrow) != lower.startswith(arrow) for upper, lower in pairwise(texts)):
        items = texts
    else:
        return False
    return all(_strip_arrow(item, arrow) for item in items)


def _strip_arrow(text: str, arrow: str) -> str:
    return strip_padding(text.removeprefix(arrow).removesuffix(arrow))


def _split_array_literal(sheet: Sheet, diagnostics: ImportDiagnostics) -> None:
    """Split a JSON, Python or JavaScript array of strings and numbers into its elements."""
    literal = re.fullmatch(_ARRAY_LITERAL, "\n".join(row.text for row in sheet.rows))
    if not literal:
        return
    tokens = re.findall(_LITERAL_ITEM, literal[1])[: MAX_ROWS + 1]
    texts = (strip_padding(_decode_literal(token)) for token in tokens)
    items = [Line(sheet.rows[0].line, text) for text in texts if text]
    if items:
        diagnostics.line_roles.update({row.line: "item" for row in sheet.rows})
        sheet.replace_rows(items)
        diagnostics.add_notice("literal")


def _decode_literal(token: str) -> str:
    """Return the value of the string literal `token`. A number is returned unchanged."""

    def decode_escape(escape: re.Match[str]) -> str:
        return chr(int(escape[1], 16)) if escape[1] else escape[2].replace("n", "\n")

    if token[0] not in "'\"":
        return token
    text = _LITERAL_ESCAPE.sub(decode_escape, token[1:-1]).replace("\r", "")
    # JSON escapes an emoji as a surrogate pair, which a UTF-16 round trip combines.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _split_at_numbers(sheet: Sheet, diagnostics: ImportDiagnostics) -> None:
    """Split lines that hold several numbered items, such as "①egg ②larva" above "③pupa"."""
    is_table = sheet.has_cells and len(sheet.rows) > 1
    if is_table or not any(_BEFORE_NUMBER.search(row.text, 1) for row in sheet.rows[:2]):
        return
    items = []
    for row in sheet.rows:
        for part in split_outside_formulas(
            row.text, partial(_BEFORE_NUMBER.split, maxsplit=MAX_ROWS)
        ):
            if text := strip_padding(part).rstrip(" 　,、，;→"):
                items.append(Line(row.line, text))
    numbering = find_numbering([item.text for item in items[: MAX_ROWS + 1]])
    if numbering and all(numbering.lines[1:]) and is_complete(numbering.numbered_lines):
        sheet.replace_rows(items)
        diagnostics.add_notice("split_numbers")


def _split_at_separator(sheet: Sheet, diagnostics: ImportDiagnostics) -> None:
    """Split a sheet's only row at a separator. With several rows, separators are content."""
    [row] = sheet.rows
    has_url = "://" in row.text or "![" in row.text
    masked_text = mask_formulas(row.text)
    for separator in ("/",) if diagnostics.choices.cut_slashes else _SEPARATORS:
        if separator not in masked_text or (has_url and separator in "/,;|"):
            continue
        parts = split_outside_formulas(row.text, partial(_split_text, separator=separator))
        items = [Line(row.line, text) for text in map(strip_padding, parts) if text]
        if len(items) > 1:
            sheet.replace_rows(items)
            diagnostics.add_notice("split", separator=separator.strip(" "))
            if " " in row.text or "/" in row.text:
                diagnostics.add_offer("as_sentences", shape="sentences")
            if separator == " / " and not has_url:
                _report_unspaced_slash(items, diagnostics)
            return


def _split_text(text: str, separator: str) -> list[str]:
    if separator == "," or (separator in (", ", ";") and text.startswith('"')):
        return split_fields(text, separator[0])
    return re.split("/ | /" if separator == " / " else re.escape(separator), text)


def _report_unspaced_slash(items: Sequence[Line], diagnostics: ImportDiagnostics) -> None:
    """Add an ambiguity if one of `items`, which were split at spaced slashes, is like `a/b`."""
    slashed = [text for _, text in items if re.search(r"[^\W\d]/[^\W\d]", mask_formulas(text))]
    if slashed and diagnostics.choices.cut_slashes is None:
        diagnostics.add_ambiguity(
            "slash",
            truncate_text(slashed[0]),
            diagnostics.create_offer("keep_slashes", cut_slashes=False),
            diagnostics.create_offer("cut_slashes", cut_slashes=True),
        )
