"""Chooses the layout of a text, and converts the text to strict puzzle text by that layout.

Code and worksheets are layouts of the whole text. Lists, tables and sentence pairs are layouts of
one section.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from puzzle import limits
from puzzle.core.tasks import Task, map_in_steps, scale_progress
from puzzle.errors import PuzzleError
from puzzle.formats.detection import detect_file_suffix
from puzzle.formats.lists import sections, sentences
from puzzle.formats.lists.diagnostics import ImportDiagnostics
from puzzle.formats.lists.headers import drop_empty_columns
from puzzle.formats.lists.models import LineRole
from puzzle.formats.lists.plain import normalize_list
from puzzle.formats.lists.roles import derive_roles, mark_roles
from puzzle.formats.lists.rows import get_mark, normalize_marks, split_rows, strip_padding
from puzzle.formats.lists.shapes import normalize_layout
from puzzle.formats.lists.table import normalize_table
from puzzle.formats.lists.worksheet.layouts import WorksheetLayout, find_worksheet
from puzzle.formats.lists.worksheet.lines import WorksheetLine, parse_line
from puzzle.formats.lists.worksheet.questions import group_questions
from puzzle.formats.lists.worksheet.writer import write_outline
from puzzle.formats.text.fences import is_fence
from puzzle.formats.text.lexer import Line, normalize_newlines

_MAX_WORKSHEET_LINES = 30 * limits.MAX_QUESTIONS
_MAX_BLANK_RUN = 50
_STRICT_PREFIXES = ("@kind", "@depends", "@prefix", "@suffix")


def split_lines(text: str) -> list[Line]:
    """Return the numbered lines of `text`, with at most `_MAX_BLANK_RUN` blank ones in a row."""
    lines = []
    blank_count = 0
    texts = normalize_newlines(text.removeprefix("\ufeff")).split("\n")
    for number, line in enumerate(texts, start=1):
        blank_count = 0 if line.strip() else blank_count + 1
        if blank_count <= _MAX_BLANK_RUN:
            lines.append(Line(number, line))
    return lines


def is_worksheet(text: str) -> Task[bool]:
    """Return True if a worksheet layout accepts `text`, in which case every line has a role."""
    lines = yield from _parse_worksheet_lines(split_lines(text))
    worksheet = find_worksheet(lines, {})
    return bool(worksheet and worksheet.is_exclusive)


def normalize_lines(
    lines: Sequence[Line], default_kind: str, diagnostics: ImportDiagnostics
) -> Task[list[Line]]:
    """Return `lines` as strict puzzle text. Each output line has the number of its input line."""
    choices = diagnostics.choices
    fixed_roles = dict(choices.roles)
    lines = sections.convert_tilde_fences(lines)
    shape = choices.shape or diagnostics.source.shape
    allows_worksheet = choices.sections and not default_kind and shape not in ("list", "code")
    worksheet_lines = (yield from _parse_worksheet_lines(lines)) if allows_worksheet else []
    worksheet = find_worksheet(worksheet_lines, fixed_roles)
    yield 0
    texts = [text for number, text in lines if fixed_roles.get(number, "item") == "item"] or [""]
    has_code_syntax = sections.is_like_code(texts) and not sections.find_declared_kind(lines)
    may_be_code = shape == "code" or (has_code_syntax and not default_kind)
    if may_be_code and diagnostics.choose_shape("code", sections.has_code_structure(texts)):
        diagnostics.add_notice("code")
        return _record_roles(sections.wrap_in_fence(lines, fixed_roles), diagnostics)
    if worksheet and (worksheet.is_exclusive or shape == "worksheet"):
        return (yield from _write_worksheet(worksheet_lines, worksheet, diagnostics))
    marked_lines = mark_roles(lines, fixed_roles)
    if "answer" in fixed_roles.values():
        return (yield from _import_by_roles(lines, marked_lines, fixed_roles, diagnostics))
    try:
        normalized = yield from _normalize_sections(marked_lines, default_kind, diagnostics)
    except PuzzleError:
        if worksheet:
            diagnostics.add_offer("as_worksheet", shape="worksheet")
        raise
    has_sentences = diagnostics.resolved_choices.shape == "sentences"
    if worksheet and not shape and not (has_sentences and worksheet.yields_to_sentences):
        diagnostics.add_layout_ambiguity("worksheet")
    elif may_be_code and not shape and sections.is_flat_code(texts):
        diagnostics.add_layout_ambiguity("code")
    return _record_roles(normalized, diagnostics)


def _record_roles(normalized: list[Line], diagnostics: ImportDiagnostics) -> list[Line]:
    merged_roles: dict[int, LineRole] = {
        number: role
        for number, role in diagnostics.choices.roles
        if role in ("title", "instruction")
    }
    diagnostics.roles = derive_roles(normalized) | diagnostics.line_roles | merged_roles
    return normalized


def _parse_worksheet_lines(lines: Sequence[Line]) -> Task[list[WorksheetLine]]:
    """Tokenize the lines that are not blank. Return [] for puzzle text and for too many lines."""
    filled = [line for line in lines if strip_padding(line.text)]
    if len(filled) > _MAX_WORKSHEET_LINES or any(_is_strict(line.text) for line in filled):
        return []
    return (yield from map_in_steps(parse_line, filled))


def _is_strict(text: str) -> bool:
    """Return True if `text` is syntax that only the author of puzzle text writes."""
    text = text.strip()
    return text.startswith((*_STRICT_PREFIXES, "\\ ")) or is_fence(text)


def _write_worksheet(
    lines: Sequence[WorksheetLine], worksheet: WorksheetLayout, diagnostics: ImportDiagnostics
) -> Task[list[Line]]:
    diagnostics.roles = worksheet.roles
    diagnostics.record_choices(shape="worksheet")
    diagnostics.add_offer("as_list", shape="list")
    outline = group_questions(lines, worksheet.roles)
    diagnostics.add_notice("worksheet", count=len(outline.questions))
    if left_out_count := sum(role == "left_out" for role in worksheet.roles.values()):
        diagnostics.add_notice("lines_left_out", count=left_out_count)
    return (yield from write_outline(outline, worksheet.is_scrambled, diagnostics))


def _import_by_roles(
    lines: Sequence[Line],
    marked_lines: Sequence[Line],
    fixed_roles: Mapping[int, LineRole],
    diagnostics: ImportDiagnostics,
) -> Task[list[Line]]:
    """Import a text that no worksheet layout accepts, but in which the author marked answers."""
    filled = (line for line in lines if strip_padding(line.text))
    parsed = yield from map_in_steps(parse_line, filled)
    probe = ImportDiagnostics(diagnostics.source, diagnostics.choices)
    with suppress(PuzzleError):
        _record_roles((yield from _normalize_sections(marked_lines, "", probe)), probe)
    default: LineRole = "left_out" if probe.roles else "item"
    roles = {line.number: probe.roles.get(line.number, default) for line in parsed}
    worksheet = WorksheetLayout({**roles, **fixed_roles})
    return (yield from _write_worksheet(parsed, worksheet, diagnostics))


def _normalize_sections(
    lines: Sequence[Line], default_kind: str, diagnostics: ImportDiagnostics
) -> Task[list[Line]]:
    parts = sections.split_sections(lines, diagnostics)
    has_preface = len(parts) > 1 and not sections.get_body_lines(parts[0])
    shared_kind = sections.find_declared_kind(parts[0]) if has_preface else ""
    normalized: list[Line] = []
    yield 0
    # One question past the limit is enough for the parser to report it.
    for index, part in enumerate(parts[: limits.MAX_QUESTIONS + 2]):
        try:
            kind = (
                sections.find_declared_kind(part)
                or default_kind
                or sections.detect_section_kind(part, diagnostics)
                or shared_kind
            )
            task = _normalize_question(part, kind, len(parts) == 1, diagnostics)
            normalized += yield from scale_progress(
                task, index / len(parts), (index + 1) / len(parts)
            )
        except PuzzleError as error:
            question_number = index if has_preface else index + 1
            error.question_number = question_number if question_number and len(parts) > 1 else None
            raise
        yield (index + 1) / len(parts)
    return normalized


def _normalize_question(
    lines: list[Line], kind: str, is_only_section: bool, diagnostics: ImportDiagnostics
) -> Task[list[Line]]:
    if kind == "code":
        return lines
    is_unmarked = (not get_mark(line.text) for line in sections.get_body_lines(lines))
    if kind == "sentence" and is_only_section and sum(is_unmarked) > 1:
        diagnostics.choices = replace(diagnostics.choices, shape="sentences")
    elif kind not in ("", "order"):
        return [Line(number, normalize_marks(text, True, diagnostics)) for number, text in lines]
    yield 0
    sheet = split_rows(lines, diagnostics)
    yield 0
    sheet.is_list = kind == "order" or sheet.has_line("@depends")
    row_text = "\n".join(" ".join(row.cells) for row in sheet.rows)
    if detect_file_suffix(row_text) in (".xml", ".gift"):
        raise PuzzleError("moodle_pasted")
    yield 0
    yield from normalize_layout(sheet, diagnostics)
    yield 0
    if not is_only_section and len(sheet.rows) == 1 and not sheet.leading_lines:
        sheet.extract_headings(1, diagnostics)
    elif drop_empty_columns(sheet.rows) > 1:
        yield from normalize_table(sheet, diagnostics)
    else:
        yield from normalize_list(sheet, diagnostics)
    if sheet.has_sentences and sheet.rows:
        return sentences.format_questions(sheet, is_only_section, diagnostics)
    return (yield from sheet.to_lines())
