"""The roles of source lines: those that an import gave them, and those that the author chose."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from puzzle.formats.lists.models import Choices, ImportResult, LineRole, Source
from puzzle.formats.lists.rows import get_mark, strip_padding
from puzzle.formats.lists.sentences import ends_sentence, get_script_id
from puzzle.formats.lists.worksheet.lines import split_label
from puzzle.formats.text.fences import FenceScanner
from puzzle.formats.text.lexer import Line, normalize_newlines

# If one source line became several lines of puzzle text, it has the first of their roles here.
_PRECEDENCE: Sequence[LineRole] = (
    "question",
    "item",
    "answer",
    "title",
    "instruction",
    "note",
    "setting",
)
_MARKS: Mapping[LineRole, str] = {
    "title": "# ",
    "instruction": "@prompt ",
    "question": "## ",
    "note": "> ",
    "item": "\\ ",
}
_LEADING_MARK = re.compile(r"\A(?:#{1,6}|[>=\\]|@prompt)\s++")
_LEADING_SIGN = re.compile(r"[^\s:：]{1,12}[:：]|[^\w\s]")
_MAX_COMPARED_LENGTH = 200


class SourceLine(NamedTuple):
    number: int
    text: str
    role: LineRole


def derive_roles(lines: Sequence[Line]) -> dict[int, LineRole]:
    """Return the role of each source line that `lines`, which are puzzle text, came from."""
    roles: dict[int, LineRole] = {}
    for number, role in _classify_lines(lines):
        roles[number] = min(role, roles.get(number, role), key=_PRECEDENCE.index)
    return roles


def _classify_lines(lines: Sequence[Line]) -> Iterator[tuple[int, LineRole]]:
    scanner = FenceScanner()
    classified: list[tuple[int, LineRole]] = []
    is_sentence = False
    for number, raw_text in lines:
        if classified and classified[-1] == (number, "note") and raw_text.startswith("> "):
            continue  # Each further cell of a table's row is another note.
        text = raw_text.strip()
        fence_role = scanner.scan_line(text)
        mark = get_mark(text) if fence_role == "text" else ""
        if mark == "#":
            is_sentence = False
            classified.append((number, "question" if text.strip("#") else "setting"))
        elif mark == "@" or fence_role in ("opening", "closing"):
            is_sentence = is_sentence or text == "@kind sentence"
            classified.append((number, "instruction" if text.startswith("@prompt") else "setting"))
        elif mark == ">":
            classified.append((number, "note"))
        elif text:
            classified.append((number, "answer" if is_sentence else "item"))
    # The first heading is the title if it is the only one, or if no item precedes the second.
    outline = [entry for entry in classified if entry[1] in ("question", "item", "answer")]
    heading_count = sum(role == "question" for _, role in outline)
    starts_with_two_headings = [role for _, role in outline[:2]] == ["question", "question"]
    starts_with_only_heading = (
        heading_count == 1 and outline[0][1] == "question" and outline[0][0] != outline[-1][0]
    )
    has_title = starts_with_two_headings or starts_with_only_heading
    for entry in classified:
        yield (entry[0], "title") if has_title and entry == outline[0] else entry


def mark_roles(lines: Sequence[Line], roles: Mapping[int, LineRole]) -> list[Line]:
    """Return `lines` with the puzzle text mark of each of `roles`, and the title first."""
    titles: list[Line] = []
    marked: list[Line] = []
    for line in lines:
        role = roles.get(line.number)
        is_table_row = role == "item" and "\t" in line.text.strip()
        if role is None or role in ("answer", "setting") or is_table_row:
            marked.append(line)
            continue
        text = " ".join(_LEADING_MARK.sub("", strip_padding(line.text)).split("\t"))
        if role in ("question", "item"):
            text = split_label(text)[1] or text
        target = titles if role == "title" else marked
        if role == "left_out":
            continue
        if role in ("title", "instruction") and target and roles.get(target[-1].number) == role:
            target[-1] = Line(target[-1].number, f"{target[-1].text} {text}")
        else:
            target.append(Line(line.number, _MARKS[role] + text))
    return [*titles, *marked] or [Line(1, "")]


def list_source_lines(source: Source, result: ImportResult) -> list[SourceLine]:
    """Return the lines of `source` that are not blank, each with its role in `result`."""
    texts = normalize_newlines(source.text.removeprefix("\ufeff")).split("\n")
    default: LineRole = "left_out" if result.roles else "item"
    return [
        SourceLine(number, text, result.roles.get(number, default))
        for number, text in enumerate(texts, start=1)
        if strip_padding(text)
    ]


def _get_signature(line: SourceLine) -> tuple[object, ...]:
    text = strip_padding(line.text[:_MAX_COMPARED_LENGTH])
    label, content = split_label(text)
    sign = _LEADING_SIGN.match(content)
    return (
        line.role,
        label and label.style,
        sign and sign[0],
        line.text[0].isspace(),
        "\t" in content,
        get_script_id(content),
        ends_sentence(content) and content[-1] in "?？",
        ends_sentence(content),
    )


def find_similar_lines(lines: Sequence[SourceLine], model: SourceLine) -> list[SourceLine]:
    """Return the `lines` with the role, label style, indentation, script and ending of `model`."""
    signature = _get_signature(model)
    return [line for line in lines if line.role == model.role and _get_signature(line) == signature]


def with_roles(choices: Choices, lines: Sequence[SourceLine], role: LineRole) -> Choices:
    """Return `choices` with `role` given to `lines`."""
    roles = dict(choices.roles) | {line.number: role for line in lines}
    return replace(choices, roles=tuple(sorted(roles.items())))
