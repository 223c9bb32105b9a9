"""Splits input into one section per question, and distinguishes lists from boards and code."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise, takewhile
from textwrap import dedent

from puzzle.core.body import Entry
from puzzle.core.settings import normalize_keyword
from puzzle.errors import PuzzleError
from puzzle.formats.lists.diagnostics import ImportDiagnostics
from puzzle.formats.lists.models import LineRole
from puzzle.formats.lists.roles import mark_roles
from puzzle.formats.lists.rows import MAX_ROWS, get_mark, has_cells, is_setting, strip_padding
from puzzle.formats.text import detect_kind
from puzzle.formats.text.fences import FenceScanner, create_fence, is_fence
from puzzle.formats.text.lexer import HEADING, SETTING, Lexer, Line

_NONSTANDARD_HEADING = re.compile(r"(＃(?![\d\t＃])|#{3,6}(?=[ \u3000]))\s*+(.+)", re.DOTALL)
_BOARD_ROW = re.compile(r"(?:(?:[1-9]?[0-9]|x) ++){1,15}(?:[1-9]?[0-9]|x)")
_LETTER_BOARD_ROW = re.compile(r"[A-Za-z.#_]{3,16}|(?:[A-Za-z.#_] ){2,15}[A-Za-z.#_]")
_TILDE_FENCE = re.compile(r"(~{3,}+)\s*+([\w+#-]*+)")
_CODE_SYNTAX = re.compile(
    r"[:;{}]$|^[})\]]|\w[(\[]|^[\w.]++ ?(?:[-+*/:]?=|<-|←)|^</?\w.*>$"
    r"|^(?:return|import|from|if|else|for|while|def|end|break|continue|pass|print|let|var)\b"
    r"|^(?:SELECT|FROM|WHERE|JOIN|GROUP BY|ORDER BY) "
)


def truncate_oversized_question(text: str) -> str:
    """Return `text` up to where one question exceeds five times the row limit, or all of it."""
    if text.count("\n") < 5 * MAX_ROWS:
        return text
    row_count = 0
    for line_start in re.finditer(r"(?m)^[^\w\n#＃>＞@＠]{0,9}(?:([#＃])|\w)", text):
        row_count = 0 if line_start[1] else row_count + 1
        if row_count > 5 * MAX_ROWS:
            return text[: line_start.start()]
    return text


def split_sections(lines: Sequence[Line], diagnostics: ImportDiagnostics) -> list[list[Line]]:
    """Split `lines` at each heading outside a code fence, normalizing nonstandard headings."""
    allows_sections = diagnostics.choices.sections
    if allows_sections and any(find_declared_kind([line]) == "code" for line in lines):
        return _split_with_lexer(lines)
    texts = [strip_padding(line.text) for line in lines]
    # If at least half of the lines start with ＃ or ###, those characters belong to the items.
    nonstandard_count = sum(text.startswith(("＃", "###")) for text in texts)
    allows_nonstandard = 2 * nonstandard_count < sum(map(bool, texts))
    is_table = has_cells(lines)
    scanner = FenceScanner()
    sections: list[list[Line]] = [[]]
    has_content = False
    for line, text in zip(lines, texts, strict=True):
        is_outside_fence = scanner.scan_line(text) == "text"
        is_table_row = is_table and "\t" in text
        if is_outside_fence and not is_table_row and (allows_sections or not has_content):
            if allows_nonstandard and (heading := _NONSTANDARD_HEADING.fullmatch(text)):
                diagnostics.add_notice("mark", typed=heading[1], mark="#")
                line = Line(line.number, f"## {heading[2]}")
            if has_content and HEADING.fullmatch(line.text.strip()):
                sections.append([])
        if text and text[0] not in "@＠":
            has_content = True
        sections[-1].append(line)
    # A few `#` lines above a table are comments, not questions.
    if is_table and len(sections) < 20 and not any(map(get_body_lines, sections[:-1])):
        return [[line for section in sections for line in section]]
    return sections


def _split_with_lexer(lines: Sequence[Line]) -> list[list[Line]]:
    """Split as the lexer does, since only it distinguishes a heading from an unfenced comment."""
    lexer = Lexer()
    try:
        lexer.read("\n".join(line.text for line in lines))
    except PuzzleError:
        return [list(lines)]
    starts = [section.line - 1 for section in lexer.sections]
    return [list(lines[start:end]) for start, end in pairwise([*starts, len(lines)])]


def get_body_lines(section: Sequence[Line]) -> list[Line]:
    """Return the stripped lines of `section` that are not blank, headings, settings or notes."""
    lines = (Line(number, strip_padding(text)) for number, text in section)
    return [line for line in lines if line.text and get_mark(line.text) not in ("#", "@", ">")]


def find_declared_kind(section: Sequence[Line]) -> str:
    """Return the value of the first `@kind` line in `section`, or ""."""
    for _, text in section:
        if "@" in text or "＠" in text:
            setting = SETTING.fullmatch(normalize_keyword(strip_padding(text)))
            if setting and setting[1] == "kind":
                return setting[2].strip()
    return ""


def detect_section_kind(section: Sequence[Line], diagnostics: ImportDiagnostics) -> str:
    """Return the kind evident from the body, or "". Raises PuzzleError for a goalless board."""
    body = get_body_lines(section)
    texts = [line.text for line in body]
    if diagnostics.choices.sections and any(map(is_fence, texts)):
        return "code"
    if diagnostics.choices.shape is None and _is_board_without_goal(texts):
        diagnostics.add_offer("as_list", shape="list")
        raise PuzzleError("goal_missing", body[0].number)
    if not (diagnostics.choices.shape or diagnostics.source.shape) and _is_letter_board(texts):
        diagnostics.add_offer("as_list", shape="list")
        raise PuzzleError("letter_board", body[0].number)
    kind = detect_kind([Entry(text.lstrip("\\=")) for text in texts])
    return kind.KIND if kind else ""


def _is_board_without_goal(texts: Sequence[str]) -> bool:
    if len(texts) < 2 or not all(map(_BOARD_ROW.fullmatch, texts)):
        return False
    rows = [text.split() for text in texts]
    cells = {cell for row in rows for cell in row}
    return len(set(map(len, rows))) == 1 and "0" in cells and len(cells) > 2


def _is_letter_board(texts: Sequence[str]) -> bool:
    """Return True for a rectangle of letters and dots, as Rush Hour boards are written."""
    if len(texts) < 3 or len(set(map(len, texts))) > 1:
        return False
    cells = "".join(texts).replace(" ", "")
    has_empty_cells = ".." in cells and any(map(str.isalpha, cells))
    return has_empty_cells and all(map(_LETTER_BOARD_ROW.fullmatch, texts))


def convert_tilde_fences(lines: Sequence[Line]) -> list[Line]:
    """Replace each pair of Markdown's `~~~` fences with backtick fences."""
    converted = list(lines)
    scanner = FenceScanner()
    start = None
    tildes = ""
    for index, line in enumerate(lines):
        text = line.text.strip()
        if start is None:
            if scanner.scan_line(text) == "text" and (opening := _TILDE_FENCE.fullmatch(text)):
                start = index
                tildes = opening[1]
        elif text.startswith(tildes) and not text.strip("~"):
            fence = create_fence("\n".join(code.text for code in lines[start:index]))
            converted[start] = Line(lines[start].number, fence)
            converted[index] = Line(line.number, fence)
            start = None
    return converted


def is_flat_code(texts: Sequence[str]) -> bool:
    """Return True if every line has code syntax and one has a call or ends a statement."""
    lines = [text[:200] for text in map(str.strip, texts) if text]
    has_statement = any(re.search(r"\w{3}\(.*\)$|[;{]$", text) for text in lines)
    return has_statement and len(lines) > 1 and all(map(_CODE_SYNTAX.search, lines))


def is_like_code(texts: Sequence[str]) -> bool:
    """Return True if `texts` has no fence and most of its first 100 lines have code syntax."""
    lines = [text for text in map(str.strip, texts) if text and not text.startswith(("#", "//"))]
    sample = lines[:100]
    code_line_count = sum(bool(_CODE_SYNTAX.search(text[:200])) for text in sample)
    return 2 * code_line_count > len(sample) and not any(map(is_fence, lines))


def has_code_structure(texts: Sequence[str]) -> bool:
    """Return True if importing `texts` as a list would lose indentation or split at comments."""
    if texts[0][:1] not in "#@" and any(text.startswith("# ") for text in texts):
        return True
    lines = [(len(text) - len(text.lstrip()), text.strip()) for text in texts if text.strip()]
    return any(
        indent < next_indent and _CODE_SYNTAX.search(text[:200])
        for (indent, text), (next_indent, _) in pairwise(lines)
    )


def wrap_in_fence(lines: Sequence[Line], roles: Mapping[int, LineRole]) -> list[Line]:
    """Enclose `lines` in code fences, except for a leading title, settings and other `roles`.

    A leading `#` line is a title only if a setting follows it. Otherwise it is a comment.
    """
    leading = takewhile(lambda line: line.text[:2] in ("", "# ") or is_setting(line.text), lines)
    header_length = max((number for number, text in leading if is_setting(text)), default=0)
    prose_roles = {number: role for number, role in roles.items() if role not in ("item", "answer")}
    code_lines = [
        line for line in lines if line.number > header_length and line.number not in prose_roles
    ]
    code = dedent("\n".join(line.text for line in code_lines))
    texts = dict(zip((line.number for line in code_lines), code.split("\n"), strict=False))
    fence = create_fence(code)
    wrapped: list[Line] = []
    for is_code, group in groupby(
        mark_roles(lines, prose_roles), lambda line: line.number in texts
    ):
        run = [Line(number, texts.get(number, text)) for number, text in group]
        wrapped += (
            [Line(run[0].number, fence), *run, Line(run[0].number, fence)] if is_code else run
        )
    return wrapped
